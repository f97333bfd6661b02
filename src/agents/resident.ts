import { type JsonObject, parseObject } from "../model/json.js";

/** The names by which installed entries reach the resident server. */
export const RESIDENT_SERVER = "hookline";
export const HOOK_TOOL = "hook";

/** The key of a hook call's arguments that names the calling entry. The others are the payload's. */
export const SCOPE_ARGUMENT = "hookline_scope";

/** Claude Code writes every placeholder as text: an object as JSON, and a missing field as nothing. */
export function payloadFromText(args: JsonObject): JsonObject {
  const restore = (field: string, value: unknown) =>
    field.startsWith("tool_") && typeof value === "string" && value.startsWith("{")
      ? (parseObject(value) ?? value)
      : value;
  return Object.fromEntries(
    Object.entries(args).flatMap(([field, value]) => (value === "" ? [] : [[field, restore(field, value)]])),
  );
}

/** In Codex a placeholder for a missing field fails the hook, so a subagent is known by its thread instead. */
export function payloadFromThread(args: JsonObject, meta: JsonObject): JsonObject {
  const isSubagent = typeof meta.threadId === "string" && meta.threadId !== args.session_id;
  return isSubagent ? { ...args, agent_id: meta.threadId } : args;
}
