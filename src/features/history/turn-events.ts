import fs from "node:fs";
import { isFeedback } from "../../agents/common/turn.js";
import { fitToStore } from "../../log/entry.js";
import type { EventOf, Prompt } from "../../model/event.js";
import { combine, type Verdict } from "../../model/verdict.js";
import { digest } from "../../system/store/digest.js";
import type { FeatureContext, ObserverContext } from "../feature.js";
import { knownSecrets, maskerFor } from "../masking/known-secrets.js";
import { checksOn, recordAnswers } from "./answers.js";
import { reportBreaches } from "./breaches.js";
import { type Look, look } from "./look.js";
import { callMarker } from "./store/layout.js";
import type { Store } from "./store/store.js";
import {
  type CurrentTurn,
  conversationOf,
  currentTurn,
  enter,
  newTurnId,
  setCurrentTurn,
  storesOf,
} from "./turns/conversation.js";
import { append } from "./turns/journal.js";
import { closeCall, keepCall, markRunning, markStopped, type OpenCall, openCalls } from "./turns/open.js";
import { needsUpkeep } from "./upkeep.js";

/** A prompt waits this long for the differences, since they are the user's and later they could be anyone's. */
const PROMPT_WAIT_MS = 10_000;
/** And this long for their copies. A first, large save then goes on in the background, while the model thinks. */
const PROMPT_COPYING_MS = 1000;
const KEPT_OF_REFUSAL = 200;

/** Begins a turn, or takes one up again. What has changed since the last is nobody's. */
export async function onPrompt(event: EventOf<"UserPromptSubmit">, context: ObserverContext): Promise<Verdict> {
  if (event.subagent || context.verdictSoFar.decision === "deny") return {};
  const previous = currentTurn(event, context);
  const continues = continuesTurn(event, previous);
  const left = continues ? [] : storesOf(previous, context).map((store) => ({ store, calls: leave(store, context) }));
  const turn = continues
    ? { ...previous, sentBack: undefined }
    : {
        id: newTurnId(),
        startedAt: Date.now(),
        request: fitToStore(event.typed ?? event.prompt, maskerFor(context).mask),
        prompt: digest(event.prompt),
      };
  setCurrentTurn(turn, context);
  const store = enter(event, turn, context);
  try {
    for (const other of left.filter((each) => each.store.root !== store.root && each.calls.length > 0))
      await look(other.store, { project: true, named: other.calls.flatMap(({ named }) => named) });
    const named = left.flatMap((each) =>
      each.store.root === store.root ? each.calls.flatMap((call) => call.named) : [],
    );
    const { gaps, sightingOf } = await lookBriefly(store, named);
    noteSecretFiles(store, turn.id, sightingOf, context);
    if (gaps.some(({ cause }) => cause === "late") || needsUpkeep(store, context.now())) await context.defer(undefined);
  } finally {
    for (const each of left) close(each.store, each.calls, context);
    markRunning(store, conversationOf(context), { turn: turn.id, startedAt: turn.startedAt });
  }
  return {};
}

/** Brings the turn up to date for the gate. Calls whose end was never reported end here. */
export async function beforeStop(event: EventOf<"Stop">, context: FeatureContext): Promise<Verdict> {
  const turn = currentTurn(event, context);
  let verdict: Verdict = {};
  for (const store of storesOf(turn, context)) {
    const calls = callsIn(store, context);
    const ending = calls.filter(
      ({ phase, isInSubagent }) => phase === "running" && !(isInSubagent && event.backgroundWork),
    );
    await look(store, { project: true, ending, named: calls.flatMap(({ named }) => named) });
    for (const call of ending) {
      // A subagent may be at work still, in an agent that does not say so.
      if (call.startsBackgroundWork || call.isInSubagent)
        keepCall(store, { ...call, held: undefined, phase: "background" });
      else close(store, [call], context);
    }
    verdict = combine(verdict, reportBreaches(store, turn.id, context));
  }
  return verdict;
}

export async function afterStop(event: EventOf<"Stop">, context: ObserverContext): Promise<Verdict> {
  const turn = currentTurn(event, context);
  const { decision, reason = "" } = context.verdictSoFar;
  if (decision === "deny") setCurrentTurn({ ...turn, sentBack: reason.trim().slice(0, KEPT_OF_REFUSAL) }, context);
  else if (turn.sentBack !== undefined) setCurrentTurn({ ...turn, sentBack: undefined }, context);
  for (const store of storesOf(turn, context)) {
    const checks = recordAnswers(store, turn.id, context) ? checksOn(store, turn, context) : [];
    if (checks.length > 0) await look(store, { ending: checks });
    if (decision === "deny") continue;
    append(store, turn.id, { type: "ended" });
    if (event.backgroundWork) continue;
    markStopped(store, conversationOf(context));
    const phase = event.backgroundCommands ? "lingering" : "outlived";
    for (const call of callsIn(store, context)) keepCall(store, { ...call, phase });
  }
  return {};
}

/** A turn that has died of an error is over, and later changes are not its own. */
export async function afterFailure(event: EventOf<"StopFailure">, context: ObserverContext): Promise<Verdict> {
  if (event.subagent) return {};
  const stop = { ...event, type: "Stop", lastMessage: "", continued: false, backgroundWork: false } as const;
  return combine(await beforeStop(stop, context), await afterStop(stop, context));
}

function continuesTurn({ prompt, wakeUp }: Prompt, { sentBack, prompt: first }: CurrentTurn): boolean {
  if (first === undefined) return false;
  return wakeUp === true || isFeedback(prompt, sentBack === undefined ? undefined : { words: sentBack, prompt: first });
}

/** Ends the conversation's turn in one worktree, and gives the calls that end with it. A subagent's may go on. */
function leave(store: Store, context: FeatureContext): OpenCall[] {
  markStopped(store, conversationOf(context));
  const calls = callsIn(store, context).filter(({ phase, isInSubagent }) => !(isInSubagent && phase === "running"));
  for (const call of calls) if (call.phase === "running") keepCall(store, { ...call, phase: "abandoned" });
  return calls;
}

function lookBriefly(store: Store, named: OpenCall["named"]): Promise<Look> {
  const deadline = Date.now() + PROMPT_WAIT_MS;
  return look(store, { project: true, named, forgetsOutside: true, deadline, copyingMs: PROMPT_COPYING_MS });
}

/** So that the turn's diffs can still be masked once the user has changed or removed such a file. */
function noteSecretFiles(store: Store, turn: string, sightingOf: Look["sightingOf"], context: FeatureContext): void {
  const files = knownSecrets(context)
    .files.map(({ path }) => [path, sightingOf(path).state] as const)
    .filter(([, { kind }]) => kind === "file");
  if (files.length > 0) append(store, turn, { type: "secrets", files });
}

function callsIn(store: Store, context: FeatureContext): OpenCall[] {
  return openCalls(store).filter(({ conversation }) => conversation === conversationOf(context));
}

function close(store: Store, calls: readonly OpenCall[], { session }: FeatureContext): void {
  for (const { key } of calls) {
    closeCall(store, key);
    fs.rmSync(callMarker(session, key), { force: true });
  }
}
