import type { ToolTable } from "../../dialects/tools/table.js";
import type { ToolAction } from "../../model/tool-call.js";

const edit = { path: "filePath", oldText: "oldString", newText: "newString" };

export const OPENCODE_TOOLS: ToolTable = [
  { name: "bash", kind: "shell", args: { command: "command", workdir: "workdir" } },
  { name: "read", kind: "read", args: { path: "filePath" } },
  { name: "write", kind: "write", args: { path: "filePath", content: "content" } },
  { name: "edit", kind: "edit", args: edit },
  { name: "multiedit", kind: "edit", args: edit, editList: "edits" },
  { name: "apply_patch", kind: "patch", args: { patch: "patchText" } },
  { name: "grep", kind: "search", args: { path: "path", pattern: "pattern", glob: "include" } },
  { name: "glob", kind: "list", args: { path: "path", glob: "pattern" } },
  { name: "list", kind: "list", args: { path: "path" } },
];

/** An MCP tool is called `server_tool`, which only the names of the configured servers can split. */
export function mcpActionOf(name: string, servers: readonly string[]): ToolAction | undefined {
  const [server] = servers
    .filter((each) => name.startsWith(`${each.replace(/[^\w-]/g, "_")}_`))
    .sort((first, second) => second.length - first.length);
  return server === undefined ? undefined : { kind: "mcp", server, tool: name.slice(server.length + 1) };
}
