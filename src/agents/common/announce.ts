import type { Payload } from "../../dialects/hook.js";
import type { Occurrence } from "../../model/event.js";
import { isObject, type JsonObject, objectOr } from "../../model/json.js";
import { type Announcer, EVENT_OF, type NativeMove } from "../move.js";

/** Where a tool's result keeps its text, in one agent or another. */
const TEXT_FIELDS = ["stdout", "output", "llmContent", "text", "content", "error", "message"];

/** For the agents whose payloads are shaped like Claude Code's. */
export const announce: Announcer = (move, { sessionId, cwd }) => ({ ...fieldsOf(move), session_id: sessionId, cwd });

/** The part of such a payload that tells of the move itself. */
export function fieldsOf(move: NativeMove): Payload {
  return { hook_event_name: EVENT_OF[move.type], ...commonInputOf(occurrenceFor(move)) };
}

function occurrenceFor(move: NativeMove): Occurrence {
  if (move.type === "prompt") return { ...move, type: "UserPromptSubmit" };
  if (move.type === "stop") return { ...move, type: "Stop", continued: false, backgroundWork: false };
  return { type: "PreToolUse", call: { ...move, kind: "other", cwd: "" } };
}

/** The inverse of `occurrenceOf`. */
export function commonInputOf(occurrence: Occurrence): JsonObject {
  if ("call" in occurrence) {
    const { name, input, id } = occurrence.call;
    return { tool_name: name, tool_input: input, ...(id !== undefined && { tool_use_id: id }) };
  }
  switch (occurrence.type) {
    case "SessionStart":
      return { source: occurrence.source };
    case "UserPromptSubmit":
      return { prompt: occurrence.prompt };
    case "PreCompact":
    case "PostCompact":
      return { trigger: occurrence.trigger };
    case "Stop":
    case "SubagentStop":
      return { last_assistant_message: occurrence.lastMessage };
    case "Notification":
      return {
        message: occurrence.message,
        notification_type: occurrence.needsPerson ? "permission_prompt" : "idle_prompt",
      };
    case "SessionEnd":
      return { reason: occurrence.reason };
    default:
      return {};
  }
}

export function responseText(response: unknown): string {
  if (typeof response === "string") return response;
  if (Array.isArray(response)) return response.map(responseText).join("\n");
  const fields = objectOr(response);
  const key = TEXT_FIELDS.find((each) => fields[each]);
  return key ? responseText(fields[key]) : "";
}

/** The response in its own shape, with `text` in place of all that it said. */
export function withResponseText(response: unknown, text: string): unknown {
  if (Array.isArray(response)) return [{ type: "text", text }];
  if (!isObject(response)) return text;
  const { structuredContent: _copy, ...fields } = response;
  const present = TEXT_FIELDS.filter((each) => fields[each] != null);
  const key = present.find((each) => fields[each]) ?? present[0] ?? "output";
  const replaced = present.map((each) => [each, withResponseText(fields[each], "")]);
  return { ...fields, ...Object.fromEntries(replaced), [key]: withResponseText(fields[key], text) };
}
