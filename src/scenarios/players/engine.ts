import { fieldsOf } from "../../agents/common/announce.js";
import { callsHookline } from "../../agents/common/entries.js";
import type { NativeMove, Reception } from "../../agents/move.js";
import { awaitsTrust, type ListedHook } from "../../dialects/config/listing.js";
import { lacksScript } from "../../dialects/missing-script.js";
import { type Trial, trial } from "../../install/inspect/trial.js";
import type { WorkingSite } from "../../model/roots.js";
import type { RehearsalOptions } from "../rehearsal.js";
import type { EnginePlayer, PlayOptions } from "./player.js";

export interface EnginePlay extends Reception {
  readonly trial: Trial;
  readonly durationMs: number;
  /** What is wrong with the hooks, whatever was expected of them. */
  readonly fault?: string;
  readonly awaitsTrust?: true;
}

/** Plays a move through all of an agent's hooks. The agent started in `site.cwd`, and has since moved to `folder`. */
export async function playInEngine(
  player: EnginePlayer,
  move: NativeMove,
  site: WorkingSite,
  folder: string,
  { guardOnly, bypassTrust, signal, sessionId }: RehearsalOptions & PlayOptions,
): Promise<EnginePlay> {
  const payload = { ...fieldsOf(move), ...(folder !== site.cwd && player.whereabouts(move, site.cwd, folder)) };
  const only = guardOnly ? ({ handler }: ListedHook) => callsHookline({ ...handler }) : undefined;
  const result = await trial(player.dialect, payload, site, { bypassTrust, signal, only, session: { id: sessionId } });
  const outcome = outcomeOf(move, result);
  const awaited = result.runs.filter(({ background }) => !background);
  return {
    outcome,
    reason: result.reasons?.join("\n") ?? result.reason ?? result.inputError ?? result.stopReason,
    context: result.context,
    notices: result.systemMessages,
    updatedInput: result.updatedInput,
    durationMs: Math.max(0, ...awaited.map(({ durationMs }) => durationMs)),
    ...faultIn(result, outcome === "allowed"),
    trial: result,
  };
}

function outcomeOf({ type }: NativeMove, result: Trial): Reception["outcome"] {
  if (type === "stop") return result.continued ? "continued" : "allowed";
  // A hook that ends the turn does not keep the call from being made.
  if (result.blocked || result.inputError || (type === "prompt" && result.stopped)) return "denied";
  return result.permission === "ask" ? "asked" : "allowed";
}

function faultIn({ runs, withheld }: Trial, wentAhead: boolean): Pick<EnginePlay, "fault" | "awaitsTrust"> {
  const failed = runs.find(({ error }) => error);
  if (failed) return { fault: `A hook failed: ${failed.error}` };
  if (runs.some(lacksScript)) return { fault: "A hook's script is missing, and its exit code passes for a refusal." };
  if (!wentAhead) return {};
  if (withheld.some(({ state }) => awaitsTrust(state))) {
    const fault = "A hook that matches is not trusted, so it did not run. Review it with `hookline trust`.";
    return { fault, awaitsTrust: true };
  }
  // A hook that was switched off on purpose is no fault while another does the work.
  const [idle] = runs.length === 0 ? withheld : withheld.filter(({ state }) => state === "skipped");
  return { fault: idle && `A hook that matches did not run: ${idle.reason}` };
}
