import type { Occurrence } from "../../model/event.js";
import { asString, type JsonObject, objectOr } from "../../model/json.js";
import type { Verdict } from "../../model/verdict.js";
import { responseText } from "../common/announce.js";
import { joined, withResultAsRefusal } from "../common/encode.js";
import { listOf } from "../common/handlers.js";
import { commonProtocol } from "../common/protocol.js";
import { isFeedback, withFeedbackMark, withoutHalt } from "../common/turn.js";
import type { Protocol } from "../protocol.js";
import { facts } from "./facts.js";
import { shellIn } from "./shell.js";

const common = commonProtocol(facts, {
  shell: shellIn(process.env),
  usualPayload,
  occurrenceOf,
  originOf: (_event, { env }) => env.QWEN_PROJECT_DIR || undefined,
});

export const qwen: Protocol = {
  ...common,
  encode: (event, verdict) =>
    common.encode(event, event.type === "PostToolUse" ? afterCall(verdict) : withFeedbackMark(event.type, verdict)),
  capabilitiesFor: ({ name }) => ({ ...facts.capabilities, replacesResult: name !== "PostToolUseFailure" }),
};

/** After a call, `continue: false` ends nothing: its reason takes the place of the result, and of any context. */
function afterCall(decided: Verdict): Verdict {
  const verdict = withoutHalt("PostToolUse", decided);
  if (verdict.updatedResult === undefined) return verdict;
  const { reason = "", context = [], notices } = withResultAsRefusal(verdict, responseText);
  return { halt: joined([reason, ...context]), notices };
}

/** A subagent that stops is still listed as running. */
function usualPayload(payload: JsonObject): JsonObject {
  const others = listOf(payload.background_tasks).filter((task) => objectOr(task).id !== payload.agent_id);
  return { ...payload, background_tasks: others };
}

function occurrenceOf(name: string, payload: JsonObject): Occurrence | undefined {
  switch (name) {
    // It is raised for all that goes to the model: with no text after each tool's result, and for a Stop's refusal.
    case "UserPromptSubmit": {
      const prompt = asString(payload.prompt) ?? "";
      return !prompt.trim() || isFeedback(prompt) ? { type: "Other" } : undefined;
    }
    case "StopFailure":
      return { type: name, error: asString(payload.error_details) || asString(payload.error) || "" };
    default:
      return undefined;
  }
}
