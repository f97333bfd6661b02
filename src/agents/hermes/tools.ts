import type { ToolTable } from "../../dialects/tools/table.js";
import type { ToolCall } from "../../model/tool-call.js";

export const HERMES_TOOLS: ToolTable = [
  { name: "terminal", kind: "shell", args: { command: "command", workdir: "workdir" } },
  { name: "read_file", kind: "read", args: { path: "path" } },
  { name: "write_file", kind: "write", args: { path: "path", content: "content" } },
  { name: "patch", kind: "patch", args: { patch: "patch" }, when: { mode: "patch" } },
  { name: "patch", kind: "edit", args: { path: "path", oldText: "old_string", newText: "new_string" } },
  { name: "search_files", kind: "list", args: { path: "path", glob: "pattern" }, when: { target: "files" } },
  { name: "search_files", kind: "search", args: { path: "path", pattern: "pattern", glob: "file_glob" } },
];

/** Hermes's patches differ from the common format: a header's spaces are free, and a move has a header of its own. */
export function withCommonPatch(call: ToolCall): ToolCall {
  if (call.kind !== "patch") return call;
  const patch = call.patch
    .replace(/^\*\*\*[ \t]*(Add|Update|Delete|Move)[ \t]+File:[ \t]*/gm, "*** $1 File: ")
    .replace(/^\*\*\* Move File: (.+?)->(.+)/gm, (_, from: string, to: string) =>
      [`*** Update File: ${from.trim()}`, `*** Move to: ${to.trim()}`].join("\n"),
    );
  return { ...call, patch };
}
