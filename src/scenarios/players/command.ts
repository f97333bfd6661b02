import { MISSING_REFUSAL } from "../../agents/common/entries.js";
import { handlersIn } from "../../agents/common/handlers.js";
import type { AgentFacts } from "../../agents/facts.js";
import { hooksPartsOf } from "../../agents/installed.js";
import { type Announcer, EVENT_OF, type NativeMove, type Reception } from "../../agents/move.js";
import type { AgentSetup, InstallFlags, InstallScope } from "../../agents/setup.js";
import { valueAt } from "../../documents/values.js";
import { dataIn } from "../../install/editors/json.js";
import { asString, type JsonObject, parseObject } from "../../model/json.js";
import type { Environment, WorkingSite } from "../../model/roots.js";
import { runInShell } from "../../system/process/shell.js";
import { edited, failureOf, missedFromSubfolder, missing, readConfig, takes } from "./entry.js";
import type { EntryPlayer, Unanswered } from "./player.js";

/** How an agent that lists commands in a JSON file runs one. Where its entries stand is read from its set-up. */
export interface CommandRules extends Pick<EntryPlayer, "needsRoot" | "unusedTools"> {
  readonly facts: AgentFacts;
  readonly setup: AgentSetup;
  readonly announce: Announcer;
  /** Throws for a matcher that is not valid. */
  compileMatcher(matcher: string): (name: string) => boolean;
  runOf(handler: JsonObject): { readonly command: unknown; readonly timeoutMs: number };
  /** What it adds to a hook's environment. */
  variablesAt(site: WorkingSite): Environment;
  /** Reads the JSON objects that a hook printed, of which most agents take only one. */
  read(type: NativeMove["type"], answer: JsonObject, before: readonly JsonObject[]): Reception;
}

interface FoundEntry {
  readonly scope: InstallScope;
  readonly file: string;
  readonly handler: JsonObject;
}

/** Plays a move through Hookline's entry, started as the agent would start it. */
export function commandPlayer(rules: CommandRules): EntryPlayer {
  const play: EntryPlayer["play"] = async (move, site, { sessionId, bypassTrust, signal }) => {
    const entry = findEntry(rules, move, site, bypassTrust);
    if ("why" in entry) return entry;
    const { file, scope, handler } = entry;
    const obstacle = rules.setup.obstacle?.({ ...site, scope, events: [], flags: {} });
    if (obstacle) return { kind: "disabled", why: obstacle };

    const { command, timeoutMs } = rules.runOf(handler);
    const options = {
      cwd: site.cwd,
      env: { ...site.env, ...rules.variablesAt(site) },
      signal,
      timeoutMs,
      endsWithUs: true,
    };
    const stdin = JSON.stringify(rules.announce(move, { sessionId, cwd: site.cwd }));
    const shell = process.platform === "win32" ? (rules.setup.windowsShell?.(site.env) ?? "cmd.exe") : "bash";
    const result = await runInShell(shell, String(command), { ...options, stdin });
    const printed = result.stdout.trim();
    const failure = failureOf(file, result);
    if (failure) return failure;
    // The entry is silent where Hookline is missing, which must not pass for approval.
    const isMissing = printed
      ? printed.includes(MISSING_REFUSAL)
      : failureOf(file, await runInShell(shell, "hookline hook --plugin", options));
    if (isMissing) return { kind: "broken", why: `The entry in ${file} does not find the hookline command on PATH.` };
    const reception = receptionOf(rules, move.type, printed);
    if (reception) return { kind: "answered", file, printed, durationMs: result.durationMs, ...reception };
    return { kind: "broken", why: `The entry in ${file} printed something other than JSON: ${printed}` };
  };
  return { kind: "entry", needsRoot: rules.needsRoot, unusedTools: rules.unusedTools, play };
}

/** Undefined if a line is not JSON. */
export function receptionOf({ read }: Pick<CommandRules, "read">, type: NativeMove["type"], printed: string) {
  const objects = (printed.trim() || "{}").split("\n").map(parseObject);
  return objects.every((each) => each !== undefined)
    ? read(type, objects.at(-1) ?? {}, objects.slice(0, -1))
    : undefined;
}

function findEntry(
  rules: CommandRules,
  move: NativeMove,
  site: WorkingSite,
  bypassTrust = false,
): FoundEntry | Unanswered {
  const { facts, setup, needsRoot, compileMatcher, runOf } = rules;
  const partsAt = (scope: InstallScope, flags: InstallFlags = {}) =>
    hooksPartsOf(setup.plan({ ...site, scope, flags, events: [EVENT_OF[move.type]] }));
  const entries = setup.scopes.flatMap((scope) =>
    partsAt(scope).flatMap(({ file, at, groups, isOurs, isFlat }) =>
      handlersIn(valueAt(readConfig(file, dataIn), at), isFlat)
        .filter(({ event, handler }) => event in groups && isOurs(handler))
        .filter(({ matcher }) => takes(asString(matcher)?.trim(), move, compileMatcher))
        .map(({ handler }) => ({ scope, file, handler })),
    ),
  );
  const entry = entries.find(({ scope }) => scope === "user" || !needsRoot || site.cwd === site.project.root);
  if (!entry && entries.length > 0) return missedFromSubfolder(facts);
  if (!entry) {
    const [{ file = "", groups = {} } = {}] = partsAt("project");
    return missing(facts.name, `No ${Object.keys(groups)[0]} entry of Hookline's in ${file} takes this`);
  }
  const installed = [{}, { require: true }]
    .flatMap((flags) => partsAt(entry.scope, flags))
    .flatMap(({ groups }) => Object.values(groups).map(({ hooks }) => runOf(hooks[0]).command));
  const mayRun = entry.scope === "user" || bypassTrust || installed.includes(runOf(entry.handler).command);
  return mayRun ? entry : edited(facts.name, entry.file);
}
