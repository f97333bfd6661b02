import { requireString } from "../../dialects/tools/fields.js";
import type { ToolTable } from "../../dialects/tools/table.js";
import { asString, type JsonObject, objectOr } from "../../model/json.js";
import type { ToolAction, ToolCall } from "../../model/tool-call.js";
import { PLATFORM_SHELL, readCall } from "../common/call.js";
import { fromFileUrl, withoutMention } from "../common/path-forms.js";
import { editedFile } from "./edited-file.js";

const folder = ["dir_path", "path"];
const search = { path: folder, pattern: "pattern", glob: ["include_pattern", "include"] };

export const GEMINI_TOOLS: ToolTable = [
  { name: "run_shell_command", kind: "shell", args: { command: "command", workdir: "dir_path" } },
  { name: "read_file", kind: "read", args: { path: "file_path" } },
  { name: "write_file", kind: "write", args: { path: "file_path", content: "content" } },
  { name: "replace", kind: "edit", args: { path: "file_path", oldText: "old_string", newText: "new_string" } },
  { name: "grep_search", kind: "search", args: search },
  { name: "search_file_content", kind: "search", args: search },
  { name: "glob", kind: "list", args: { path: folder, glob: "pattern" } },
  { name: "list_directory", kind: "list", args: { path: folder } },
];

export function callOf(payload: JsonObject, cwd: string): ToolCall {
  const name = requireString(payload, "tool_name");
  const locate = (file: string) => percentDecoded(fromFileUrl(withoutMention(file.replace(/^@[\\/]+/, ""), cwd)));
  const otherwise = name === "read_many_files" ? readingMany(objectOr(payload.tool_input)) : mcpActionOf(payload);
  const call = readCall(GEMINI_TOOLS, { name, input: payload.tool_input, cwd, otherwise, locate }, PLATFORM_SHELL);
  // With no old text, `replace` creates the file.
  return call.kind === "edit" && call.edits[0]?.oldText ? { ...call, path: editedFile(call.path, cwd) } : call;
}

function readingMany({ include }: JsonObject): ToolAction {
  const globs = [include].flat().flatMap((glob) => asString(glob) ?? []);
  return { kind: "search", path: ".", pattern: "", glob: globs.length > 1 ? `{${globs.join(",")}}` : globs[0] };
}

/** The name `mcp_server_tool` cannot be split, since either part may hold underscores. */
function mcpActionOf(payload: JsonObject): ToolAction | undefined {
  const { server_name: server, tool_name: tool } = objectOr(payload.mcp_context);
  return typeof server === "string" && typeof tool === "string" ? { kind: "mcp", server, tool } : undefined;
}

/** Gemini CLI decodes every path, and keeps one that does not decode. */
function percentDecoded(file: string): string {
  try {
    return decodeURIComponent(file);
  } catch {
    return file;
  }
}
