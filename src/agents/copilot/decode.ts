// Under Claude Code's names for events, Copilot CLI sends most of Claude Code's fields, in its own files too.
import type { Occurrence } from "../../model/event.js";
import { asString, type JsonObject, objectOr } from "../../model/json.js";
import type { ToolCall } from "../../model/tool-call.js";
import { isFeedback } from "../common/turn.js";
import { lastReplyIn } from "./last-reply.js";

const FAILED_EXIT = /with exit code -?[1-9]\d*>\s*$/;

export function usualPayload(payload: JsonObject): JsonObject {
  const { hook_event_name: name, tool_name: tool, tool_input: input } = payload;
  return {
    ...payload,
    // Two events keep its own spelling, and one of those has no name at all.
    hook_event_name: name ?? payload.hookName ?? ("agentName" in payload ? "SubagentStart" : undefined),
    // A subagent has a session of its own.
    session_id: payload.parent_agent_id ?? payload.session_id ?? payload.sessionId,
    transcript_path: payload.transcript_path ?? payload.transcriptPath,
    tool_name: tool === "Edit" && typeof input === "string" ? "apply_patch" : tool,
    tool_response: payload.tool_response ?? objectOr(payload.tool_result).text_result_for_llm,
    last_assistant_message: payload.last_assistant_message ?? (name === "Stop" ? lastReplyIn(payload) : undefined),
  };
}

export function occurrenceOf(name: string, payload: JsonObject, callOf: () => ToolCall): Occurrence | undefined {
  const inSubagent = payload.agent_id !== undefined;
  switch (name) {
    // A subagent's task and its end raise these too, and so does a Stop's refusal.
    case "UserPromptSubmit":
      return inSubagent || isFeedback(asString(payload.prompt) ?? "") ? { type: "Other" } : undefined;
    case "Stop":
      return inSubagent ? { type: "Other" } : undefined;
    // A command that exits with another code than 0 is a success to it, and the code is only in the text.
    case "PostToolUse": {
      const [call, response] = [callOf(), payload.tool_response];
      return { type: name, call, response, failed: call.kind === "shell" && FAILED_EXIT.test(String(response)) };
    }
    default:
      return undefined;
  }
}
