import fs from "node:fs";
import { onlyReads, type Reach, reachOf } from "../../effects/reach.js";
import type { Event, EventOf } from "../../model/event.js";
import { isFileEdit } from "../../model/tool-call.js";
import type { Verdict } from "../../model/verdict.js";
import type { Feature, FeatureContext, ObserverContext } from "../feature.js";
import { historySection } from "./section.js";
import { callKey, callMarker } from "./store/layout.js";

/** This file only sorts the events, so that a call which only reads loads no more of the history. */
export const history: Feature = {
  section: historySection,
  events: (policy) =>
    policy.history?.enabled === false ? [] : ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"],
  overhears: ({ history }) => (history?.enabled === false ? [] : ["StopFailure"]),
  worseWithout: { PostToolUse: "the history cannot tell the agent's changes from yours within a turn" },
  protects: ({ history }) =>
    history?.enabled === false ? [] : ["Files are saved before they change: `hookline undo` takes a turn back."],
  load: () => ({
    run,
    observe,
    background: async (event, context) => (await import("./upkeep.js")).catchUp(event, context),
  }),
  underTest: "off",
  seesRefusals: true,
  observes: true,
};

/** Before the other features, which ask what has changed. */
async function run(event: Event, context: FeatureContext): Promise<Verdict> {
  if (event.type === "Stop") return (await import("./turn-events.js")).beforeStop(event, context);
  if (event.type === "PostToolUse" && (await mayHaveChangedFiles(event, context)))
    return (await import("./call-end.js")).afterCall(event, context);
  if (event.type !== "PreToolUse" || context.verdictSoFar.decision === "deny") return {};
  const reach = await reachIn(event, context);
  return reach.named.length > 0 ? (await import("./call-start.js")).judgeLoss(reach, context) : {};
}

/** After them, since they can refuse, rewrite, and change files themselves. */
async function observe(event: Event, context: ObserverContext): Promise<Verdict> {
  if (event.type === "UserPromptSubmit") return (await import("./turn-events.js")).onPrompt(event, context);
  if (event.type === "Stop") return (await import("./turn-events.js")).afterStop(event, context);
  if (event.type === "StopFailure") return (await import("./turn-events.js")).afterFailure(event, context);
  if (event.type === "PostToolUse" && (await mayHaveChangedFiles(event, context)))
    return (await import("./call-end.js")).closeCallOf(event, context);
  if (event.type !== "PreToolUse") return {};
  const { decision } = context.verdictSoFar;
  const reach = decision === "deny" ? undefined : await reachIn(event, context);
  if (reach && onlyReads(reach) && decision !== "ask") return {};
  return (await import("./call-start.js")).beforeCall(event, reach, context);
}

/** The guard has already made the analysis, which is kept with the call. */
async function reachIn({ call }: EventOf<"PreToolUse" | "PostToolUse">, context: FeatureContext): Promise<Reach> {
  const { analyse } = await import("../../agents/effects.js");
  return reachOf(call, analyse(call, context));
}

/** A command without a marker only reads, unless the history is off or the call has no id by which to find its start. */
export async function mayHaveChangedFiles(event: EventOf<"PostToolUse">, context: FeatureContext): Promise<boolean> {
  if (isFileEdit(event.call) || fs.existsSync(callMarker(context.session, callKey(event)))) return true;
  const isUnknown = event.call.id === undefined || context.policy.history?.enabled === false;
  return event.call.kind === "shell" && isUnknown && !onlyReads(await reachIn(event, context));
}
