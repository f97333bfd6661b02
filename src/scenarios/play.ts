import { EVENT_OF, type NativeMove, type Reception, SILENCE } from "../agents/move.js";
import type { Trial } from "../install/inspect/trial.js";
import type { LogEntry } from "../log/entry.js";
import { UserError } from "../model/errors.js";
import type { Site, WorkingSite } from "../model/roots.js";
import type { Actor } from "./cast.js";
import { movesFor, nativeMove, toolKindsOf } from "./moves.js";
import { playInEngine } from "./players/engine.js";
import type { EntryPlayer, Move, Played, PlayOptions } from "./players/player.js";
import { type RehearsalOptions, rehearse } from "./rehearsal.js";
import type { Scenario } from "./scenario.js";

/** The rules under which Hookline refuses a call because it cannot judge it. */
const UNDECIDED = ["policy.invalid", "payload.invalid", "guard.failed"];

interface Answer extends Reception {
  readonly durationMs: number;
  /** What is wrong with the hooks, whatever was expected of them. */
  readonly fault?: string;
  /** The fault goes once a person has agreed to the hooks. */
  readonly awaitsTrust?: true;
  /** Played in the engine: what each hook did. */
  readonly trial?: Trial;
  /** Played through an entry: the file that holds Hookline's entry, and what that gave back. */
  readonly entry?: { readonly file: string; readonly printed: string };
}

/** One scenario in one agent, from one folder. */
export interface Play extends Answer {
  readonly folder: string;
  readonly event: string;
  readonly sent?: NativeMove;
  /** The rule by which Hookline decided. */
  readonly rule?: string;
}

/** Of a scenario that takes several calls, gives the first that does not go ahead. */
export async function play(
  scenario: Scenario,
  actor: Actor,
  folder: string,
  site: Site,
  options: RehearsalOptions,
): Promise<Play> {
  let whole: Play = { ...SILENCE, folder, event: EVENT_OF.call, durationMs: 0 };
  for (const move of movesFor(scenario, toolKindsOf(actor.agent, actor.player), { ...site, cwd: folder })) {
    const next = await playMove(move, actor, folder, site, options);
    whole = { ...next, context: [...whole.context, ...next.context] };
    if (whole.fault || whole.outcome !== "allowed") break;
  }
  return whole;
}

/** The fault lies in the policy or one of its hooks, which all agents share. */
export function hasPolicyFault({ fault, rule = "", notices }: Play): boolean {
  return fault !== undefined && (UNDECIDED.includes(rule) || notices.includes(fault));
}

async function playMove(
  move: Move,
  actor: Actor,
  folder: string,
  site: Site,
  options: RehearsalOptions,
): Promise<Play> {
  const { agent, player, needsRoot } = actor;
  const event = EVENT_OF[move.type];
  const sent = nativeMove(agent, move);
  if ("why" in sent) return { ...unanswered(sent.why), folder, event };
  const [answer, log] = await rehearse(site, options, async (env): Promise<Answer> => {
    const session = { ...options, sessionId: crypto.randomUUID() };
    if (player.kind === "entry")
      return answerOf(await playInEntry(player, sent, { ...site, env, cwd: folder }, session));
    return playInEngine(player, sent, { ...site, env, cwd: needsRoot ? site.project.root : folder }, folder, session);
  });
  const logged = log.findLast((entry) => entry.event === event && !entry.background);
  // Where an agent cannot ask, Hookline's question is a refusal that a person can lift.
  const isQuestion = answer.outcome === "denied" && logged?.stopped?.ruled === "ask";
  return {
    ...answer,
    outcome: isQuestion ? "asked" : answer.outcome,
    // Some agents have no place for a reason or a notice.
    reason: answer.reason ?? (answer.outcome === "allowed" ? undefined : logged?.reason),
    notices: [...new Set([...answer.notices, ...(logged?.notices ?? [])])],
    fault: answer.fault ?? hooklineFault(actor, event, answer, logged),
    ...{ folder, event, sent, rule: logged?.rule },
  };
}

/** A file that does not parse makes a broken entry, so that the other agents are still played. */
export function playInEntry(
  player: EntryPlayer,
  move: NativeMove,
  site: WorkingSite,
  options: PlayOptions,
): Promise<Played> {
  return player.play(move, site, options).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    return { kind: "broken", why: error.message };
  });
}

function answerOf(played: Played): Answer {
  if (played.kind === "untrusted") return { ...unanswered(played.why), awaitsTrust: true };
  if (played.kind !== "answered") return unanswered(played.why);
  const { kind: _kind, file, printed, ...reception } = played;
  return { ...reception, entry: { file, printed } };
}

function unanswered(fault: string): Answer {
  return { ...SILENCE, durationMs: 0, fault };
}

/** Hookline's entries are silent where it is missing, so only its log shows that it had its say. */
function hooklineFault({ agent, hasHookline }: Actor, event: string, answer: Answer, logged?: LogEntry) {
  if (logged) return UNDECIDED.includes(logged.rule ?? "") ? logged.reason : logged.failure;
  if (!hasHookline) return undefined;
  const cure = `Check that \`hookline\` is on PATH, then run \`hookline install --agent ${agent}\`.`;
  const said = answer.outcome === "allowed" ? "" : ` The answer was: ${answer.reason}`;
  return `Hookline is installed, but ${event} never reached it. ${cure}${said}`;
}
