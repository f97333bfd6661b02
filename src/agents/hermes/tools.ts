import type { ToolTable } from "../../dialects/tools/table.js";

export const HERMES_TOOLS: ToolTable = [
  { name: "terminal", kind: "shell", args: { command: "command", workdir: "workdir" } },
  { name: "read_file", kind: "read", args: { path: "path" } },
  { name: "write_file", kind: "write", args: { path: "path", content: "content" } },
  { name: "patch", kind: "patch", args: { patch: "patch" }, when: { mode: "patch" } },
  { name: "patch", kind: "edit", args: { path: "path", oldText: "old_string", newText: "new_string" } },
  { name: "search_files", kind: "list", args: { path: "path", glob: "pattern" }, when: { target: "files" } },
  { name: "search_files", kind: "search", args: { path: "path", pattern: "pattern", glob: "file_glob" } },
];
