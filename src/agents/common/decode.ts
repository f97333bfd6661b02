import path from "node:path";
import { requireString } from "../../dialects/tools/fields.js";
import type { EventOf, EventSource, Occurrence, Stopping } from "../../model/event.js";
import { asString, type JsonObject, objectOr } from "../../model/json.js";
import type { ToolCall } from "../../model/tool-call.js";
import type { PromptMarks } from "../facts.js";
import { readPrompt } from "./prompt.js";

const START_SOURCES: readonly EventOf<"SessionStart">["source"][] = ["startup", "resume", "clear", "compact", "fork"];
/** The background tasks that need never end. */
const COMMAND_TASKS = ["shell", "monitor"];
/** Notifications that mean the agent cannot go on alone. The idle prompt only repeats Stop. */
const WAITING_NOTIFICATIONS = ["permission_prompt", "elicitation_dialog"];

/** The fields that Codex and Claude Code put in every payload. */
export function sourceOf(payload: JsonObject, processFolder: string): Omit<EventSource, "agent" | "origin"> {
  const subagentId = asString(payload.agent_id);
  return {
    name: requireString(payload, "hook_event_name"),
    payload,
    sessionId: asString(payload.session_id ?? payload.conversation_id) ?? "",
    cwd: path.resolve(processFolder, asString(payload.cwd) ?? ""),
    transcriptPath: asString(payload.transcript_path),
    subagent: subagentId ? { id: subagentId, type: asString(payload.agent_type) ?? "" } : undefined,
  };
}

/** The events of the agents that follow Claude Code. */
export function occurrenceOf(
  type: string,
  payload: JsonObject,
  callOf: () => ToolCall,
  marks?: PromptMarks,
): Occurrence {
  const trigger = payload.trigger === "manual" ? "manual" : "auto";
  switch (type) {
    case "SessionStart":
      return { type, source: START_SOURCES.find((source) => source === payload.source) ?? "startup" };
    case "UserPromptSubmit":
      return { type, ...readPrompt(asString(payload.prompt) ?? "", marks) };
    case "PreToolUse":
    case "PermissionRequest":
      return { type, call: callOf() };
    case "PostToolUse":
      return { type, call: callOf(), response: payload.tool_response };
    case "PostToolUseFailure":
      return { type: "PostToolUse", call: callOf(), response: payload.error, failed: true };
    case "PreCompact":
      return { type, trigger };
    case "PostCompact":
      return { type, trigger, summary: asString(payload.compact_summary) };
    case "SubagentStart":
      return { type };
    case "SubagentStop":
    case "Stop":
      return { type, ...stoppingOf(payload) };
    case "StopFailure":
      return { type, error: asString(payload.last_assistant_message) || asString(payload.error) || "" };
    case "Notification": {
      const needsPerson = WAITING_NOTIFICATIONS.includes(asString(payload.notification_type) ?? "");
      return { type, message: asString(payload.message) ?? "", needsPerson };
    }
    case "SessionEnd":
      return { type, reason: asString(payload.reason) ?? "other" };
    default:
      return { type: "Other" };
  }
}

function stoppingOf(payload: JsonObject): Stopping {
  const tasks = Array.isArray(payload.background_tasks) ? payload.background_tasks : [];
  const running = tasks
    .map(objectOr)
    .filter(({ status }) => ["running", "pending", undefined].includes(asString(status)));
  const commands = running.filter(({ type }) => COMMAND_TASKS.includes(asString(type) ?? ""));
  return {
    lastMessage: asString(payload.last_assistant_message) ?? "",
    continued: payload.stop_hook_active === true,
    backgroundWork: running.length > commands.length,
    ...(commands.length > 0 && { backgroundCommands: true }),
  };
}
