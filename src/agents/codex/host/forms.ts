import path from "node:path";
import { type CallPart, type Form, renamed } from "../../../dialects/form.js";
import { parsePatch } from "../../../effects/patch.js";
import { formatPatch } from "../../../effects/patch-text.js";
import type { ToolAction, ToolCall } from "../../../model/tool-call.js";
import { quotedWord } from "../../../shell/quote.js";
import { commonMcpName } from "../../common/tools.js";

/** The call with which Codex would have done the same. It changes files by patch, and reads them through the shell. */
export function codexParts(call: ToolCall): CallPart[] {
  if (call.kind === "other") return [];
  return [[call.kind === "mcp" ? renamed(commonMcpName(call.server, call.tool), call) : formOf(call)]];
}

function formOf(call: Exclude<ToolCall, { kind: "mcp" | "other" }>): Form {
  if (call.kind === "shell") {
    return commandForm("Bash", call.command, (command) => ({ kind: "shell", shell: call.shell, command }));
  }
  if (call.kind === "patch") return commandForm("apply_patch", call.patch, (patch) => ({ kind: "patch", patch }));
  const file = asCodexNamesIt(call.path, call.cwd);
  switch (call.kind) {
    case "write":
      return commandForm("apply_patch", formatPatch({ kind: "add", path: file, content: call.content }), (patch) =>
        asFileAction(patch, call),
      );
    case "edit":
      return commandForm("apply_patch", formatPatch({ kind: "update", path: file, edits: call.edits }), (patch) =>
        asFileAction(patch, call),
      );
    case "read":
      return reading("cat", file);
    case "search":
      return reading("rg", ...(call.glob ? ["-g", call.glob] : []), "-e", call.pattern, file);
    case "list":
      return call.glob ? reading("rg", "--files", "-g", call.glob, file) : reading("ls", file);
  }
}

function commandForm(tool: string, command: string, actionOf: (command: string) => ToolAction): Form {
  return { tool, input: { command }, back: (input) => ({ updatedAction: actionOf(String(input.command)) }) };
}

function reading(...words: string[]): Form {
  const line = words.map(quotedWord).join(" ");
  return commandForm("Bash", line, (command) => ({ kind: "shell", shell: "posix", command }));
}

/** Codex's models name a file from the current folder wherever they can, and scripts count on that. */
function asCodexNamesIt(file: string, cwd: string): string {
  const absolute = path.resolve(cwd, file);
  const relative = path.relative(cwd, absolute).replaceAll(path.sep, "/");
  return relative.startsWith("../") || path.isAbsolute(relative) ? absolute : relative || ".";
}

/** A patch has only whole lines, so a line end that the call did not have is taken off again. */
function asFileAction(patch: string, call: Extract<ToolCall, { kind: "write" | "edit" }>): ToolAction {
  const [file, ...more] = parsePatch(patch);
  if (!file || more.length > 0) return { kind: "patch", patch };
  const like = (original = "", text: string) => (original.endsWith("\n") ? text : text.replace(/\n$/, ""));
  const target = path.resolve(call.cwd, file.path);
  if (file.kind === "add" && call.kind === "write") {
    return { kind: "write", path: target, content: like(call.content, file.content) };
  }
  if (file.kind !== "update" || file.moveTo || call.kind !== "edit") return { kind: "patch", patch };
  const edits = file.edits.map(({ oldText, newText }, at) => ({
    oldText: like(call.edits[at]?.oldText, oldText),
    newText: like(call.edits[at]?.newText, newText),
  }));
  return { kind: "edit", path: target, edits };
}
