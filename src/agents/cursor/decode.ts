import path from "node:path";
import type { Occurrence } from "../../model/event.js";
import { asString, type JsonObject, objectOr, parseObject } from "../../model/json.js";
import { type ToolAction, type ToolCall, UNKNOWN_SERVER } from "../../model/tool-call.js";
import { listOf } from "../common/handlers.js";
import { isFeedback } from "../common/turn.js";
import type { HookProcess } from "../protocol.js";

export function usualPayload(payload: JsonObject, hook: HookProcess): JsonObject {
  const { hook_event_name: name, tool_input: input, tool_output: output } = payload;
  const capitalised = asString(name)?.replace(/^./, (first) => first.toUpperCase());
  return {
    ...payload,
    hook_event_name: name === "beforeSubmitPrompt" ? "UserPromptSubmit" : capitalised,
    session_id: payload.conversation_id ?? payload.session_id,
    cwd: plainPath(asString(payload.cwd) ?? "") || workspaceOf(payload, hook),
    // It sends a result, and the arguments of a server's tool, as JSON in a string.
    tool_input: (typeof input === "string" && parseObject(input)) || input,
    tool_response: (typeof output === "string" && parseObject(output)) || output,
    stop_hook_active: Number(payload.loop_count) > 0,
    last_assistant_message: payload.summary,
    agent_id: name === "subagentStop" ? (payload.subagent_id ?? payload.subagent_type) : undefined,
    agent_type: payload.subagent_type,
  };
}

/** Of a workspace's folders, the one that a call is aimed into, else the first. The user's hooks run in none of them. */
export function workspaceOf(payload: JsonObject, { cwd, env }: HookProcess): string {
  const roots = listOf(payload.workspace_roots).flatMap((root) => plainPath(asString(root) ?? "") || []);
  const input = objectOr(payload.tool_input);
  const aim = [input.file_path, input.path, input.cwd, input.working_directory, payload.cwd]
    .map(asString)
    .find(Boolean);
  const holdsAim = (root: string) => {
    const way = path.relative(root, path.resolve(roots[0] ?? cwd, plainPath(aim ?? "")));
    return way.split(path.sep)[0] !== ".." && !path.isAbsolute(way);
  };
  return (
    roots.find(holdsAim) ??
    roots[0] ??
    (env.CURSOR_PROJECT_DIR || env.CLAUDE_PROJECT_DIR || asString(payload.cwd) || cwd)
  );
}

/** On Windows, a folder may be given as `/C:/work`. */
function plainPath(file: string): string {
  return file.replace(/^\/(?=[a-z]:[\\/])/i, "");
}

export function mcpActionOf(name: string, payload: JsonObject): ToolAction | undefined {
  if (!name.startsWith("MCP:")) return undefined;
  return { kind: "mcp", server: asString(payload.mcp_server_name) ?? UNKNOWN_SERVER, tool: name.slice("MCP:".length) };
}

export function occurrenceOf(name: string, payload: JsonObject, callOf: () => ToolCall): Occurrence | undefined {
  switch (name) {
    case "UserPromptSubmit":
      return isFeedback(asString(payload.prompt) ?? "") ? { type: "Other" } : undefined;
    case "PostToolUse": {
      const [call, response] = [callOf(), payload.tool_response];
      return { type: name, call, response, failed: call.kind === "shell" && Boolean(objectOr(response).exitCode) };
    }
    // It is raised for a call that was refused, too.
    case "PostToolUseFailure":
      if (payload.failure_type === "permission_denied") return { type: "Other" };
      return { type: "PostToolUse", call: callOf(), response: payload.error_message, failed: true };
    case "Stop":
    case "SubagentStop":
      if (payload.status === "error" && name === "Stop") return { type: "StopFailure", error: "" };
      return payload.status === "error" || payload.status === "aborted" ? { type: "Other" } : undefined;
    default:
      return undefined;
  }
}
