import type { Occurrence } from "../../model/event.js";
import { asString, type JsonObject, objectOr } from "../../model/json.js";
import { occurrenceOf, sourceOf } from "../common/decode.js";
import { eventNamedIn, joined, jsonReply, withResultAsRefusal } from "../common/encode.js";
import { asFeedback, isFeedback } from "../common/turn.js";
import type { Protocol } from "../protocol.js";
import { facts } from "./facts.js";
import { lastReplyIn } from "./last-reply.js";
import { callOf } from "./tools.js";

/** Without a terminal, what SessionStart gave is put before the first prompt. */
const START_CONTEXT = /^<hook_context>.*?<\/hook_context>\s*/s;

export const gemini: Protocol = {
  ...facts,
  decode(payload, { cwd }) {
    const source = sourceOf(payload, cwd);
    return { ...source, ...occurrence(source.name, payload, source.cwd), agent: "gemini", origin: source.cwd };
  },
  encode(event, verdict) {
    const { decision, reason, updatedInput, context, notices, halt } = withResultAsRefusal(verdict, resultText);
    const specific = { tool_input: updatedInput, additionalContext: joined(context) };
    return jsonReply({
      ...(decision === "deny" && { decision, reason: event.type === "Stop" ? asFeedback(reason) : reason }),
      ...(halt !== undefined && { continue: false, stopReason: halt }),
      systemMessage: joined(notices),
      ...(Object.values(specific).some(Boolean) && { hookSpecificOutput: { hookEventName: event.name, ...specific } }),
    });
  },
  refuse(input, reason) {
    const named = eventNamedIn(input) ?? "BeforeTool";
    return jsonReply(named === "BeforeTool" ? { decision: "deny", reason } : { systemMessage: reason });
  },
};

/** The rest of a result is for the screen. */
function resultText(result: unknown): string {
  const { llmContent = result } = objectOr(result);
  return asString(llmContent) ?? JSON.stringify(llmContent);
}

function occurrence(name: string, payload: JsonObject, cwd: string): Occurrence {
  switch (name) {
    case "SessionStart":
    case "SessionEnd":
      return occurrenceOf(name, payload, () => callOf(payload, cwd));
    case "BeforeAgent": {
      const prompt = (asString(payload.prompt) ?? "").replace(START_CONTEXT, "");
      return isFeedback(prompt) ? { type: "Other" } : { type: "UserPromptSubmit", prompt };
    }
    case "BeforeTool":
      return { type: "PreToolUse", call: callOf(payload, cwd) };
    case "AfterTool": {
      const response = payload.tool_response;
      const call = callOf(payload, cwd);
      const { error, llmContent } = objectOr(response);
      // A command that exits with another code than 0 is no error to it, and the code is only in the text.
      const failed = Boolean(error) || (call.kind === "shell" && /^Exit Code: -?[1-9]/m.test(String(llmContent)));
      return { type: "PostToolUse", call, response, failed };
    }
    case "AfterAgent": {
      const lastMessage = lastReplyIn(payload);
      return { type: "Stop", lastMessage, continued: payload.stop_hook_active === true, backgroundWork: false };
    }
    case "Notification": {
      const needsPerson = payload.notification_type === "ToolPermission";
      return { type: "Notification", message: asString(payload.message) ?? "", needsPerson };
    }
    default:
      return { type: "Other" };
  }
}
