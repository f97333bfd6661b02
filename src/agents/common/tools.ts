import { asString, type JsonObject } from "../../model/json.js";
import type { Shell, TextEdit, ToolAction } from "../../model/tool-call.js";
import { objectOr, requireString } from "./fields.js";

/** What a Codex or Claude Code tool does. Their names do not clash. `bash` is the shell behind the tool of that name. */
export function actionOf(name: string, input: JsonObject, bash: Shell): ToolAction {
  const path = () => requireString(input, "file_path", "notebook_path", "path");
  switch (name) {
    case "Bash":
    case "Shell":
      return { kind: "shell", shell: bash, command: requireString(input, "command") };
    case "Monitor":
      return typeof input.command === "string"
        ? { kind: "shell", shell: bash, command: input.command }
        : { kind: "other" };
    case "PowerShell":
      return { kind: "shell", shell: "powershell", command: requireString(input, "command") };
    case "apply_patch":
      return { kind: "patch", patch: requireString(input, "command", "input") };
    case "Read":
    case "view_image":
      return { kind: "read", path: path() };
    case "Grep":
      return {
        kind: "search",
        path: asString(input.path) ?? ".",
        pattern: asString(input.pattern) ?? "",
        glob: asString(input.glob),
      };
    case "Glob":
      return { kind: "list", path: asString(input.path) ?? ".", glob: asString(input.pattern) };
    case "Write":
      return { kind: "write", path: path(), content: asString(input.content) ?? "" };
    case "Edit":
    case "NotebookEdit":
      return { kind: "edit", path: path(), edits: [editOf(input)] };
    case "MultiEdit":
      return { kind: "edit", path: path(), edits: [input.edits].flat().map((edit) => editOf(objectOr(edit))) };
    default:
      return mcpActionOf(name) ?? { kind: "other" };
  }
}

/** For a name like `mcp__server__tool`. */
export function mcpActionOf(name: string): ToolAction | undefined {
  const [prefix, server, ...tool] = name.split("__");
  return prefix === "mcp" && server && tool.length > 0 ? { kind: "mcp", server, tool: tool.join("__") } : undefined;
}

function editOf(input: JsonObject): TextEdit {
  return { oldText: asString(input.old_string) ?? "", newText: asString(input.new_string ?? input.new_source) ?? "" };
}
