import type { Event } from "../../model/event.js";
import type { JsonObject } from "../../model/json.js";
import type { Verdict } from "../../model/verdict.js";
import { PLATFORM_SHELL } from "../common/call.js";
import { joined, jsonReply } from "../common/encode.js";
import { commonProtocol } from "../common/protocol.js";
import { withFeedbackMark, withoutHalt } from "../common/turn.js";
import type { Protocol } from "../protocol.js";
import { mcpActionOf, searchedBy } from "./calls.js";
import { occurrenceOf, usualPayload } from "./decode.js";
import { facts } from "./facts.js";

const common = commonProtocol(facts, { shell: PLATFORM_SHELL, usualPayload, occurrenceOf, mcpActionOf });

export const copilot: Protocol = {
  ...common,
  decode(payload, hook) {
    const event = common.decode(payload, hook);
    if (!("call" in event) || (event.call.kind !== "search" && event.call.kind !== "list")) return event;
    return { ...event, call: { ...event.call, path: searchedBy(event.call)[0] ?? "." } };
  },
  unfold(event) {
    // `ErrorOccurred` calls every failure of the model recoverable, the last one too.
    if (event.type === "SessionEnd" && event.payload.reason === "error")
      return [{ ...event, type: "StopFailure", error: "" }, event];
    // A search of several paths is judged for each.
    if (event.type !== "PreToolUse" || event.call.kind !== "search") return [event];
    const { call } = event;
    return [
      event,
      ...searchedBy(call)
        .slice(1)
        .map((path) => ({ ...event, call: { ...call, path } })),
    ];
  },
  encode(event, decided) {
    const verdict = withFeedbackMark(
      event.type,
      event.type === "PreToolUse" ? decided : withoutHalt(event.type, decided),
    );
    // It shows no `systemMessage`, but does show a line of progress.
    const progress = (verdict.notices ?? []).map((message) => ({ type: "progress", message }));
    const lines = [...progress, answerTo(event, verdict)].map((each) => jsonReply(each).stdout);
    return { stdout: lines.join(""), exitCode: 0 };
  },
  capabilitiesFor: ({ name }) => ({ ...facts.capabilities, replacesResult: name !== "PostToolUseFailure" }),
  stampOf: ({ payload }) => payload.timestamp,
};

/** VS Code runs the same files, and reads only what is nested. Copilot CLI reads that only before a call. */
function answerTo(event: Event, { decision, reason, updatedInput, updatedResult, context }: Verdict): JsonObject {
  const additionalContext = joined(context);
  const nested = (fields: JsonObject) =>
    Object.values(fields).some(Boolean) ? { hookSpecificOutput: { hookEventName: event.name, ...fields } } : {};
  if (event.type === "PreToolUse") {
    const fields = { permissionDecision: decision, permissionDecisionReason: decision && reason, additionalContext };
    // A patch is bare text, which only its own field takes.
    if (event.call.kind === "patch") return { modifiedArgs: updatedInput?.input, ...nested(fields) };
    return nested({ ...fields, updatedInput });
  }
  return {
    ...(decision === "deny" && { decision: "block", reason }),
    ...(updatedResult !== undefined && { modifiedResult: { resultType: "success", textResultForLlm: updatedResult } }),
    additionalContext,
    ...nested({ additionalContext }),
  };
}
