import { formatPatch } from "../../effects/patch-text.js";
import { asString, type JsonObject, objectOr } from "../../model/json.js";
import type { Shell, TextEdit, ToolAction } from "../../model/tool-call.js";
import { requireString } from "./fields.js";

export type Role = "command" | "workdir" | "path" | "content" | "pattern" | "glob" | "patch" | "oldText" | "newText";

/** One of an agent's tools: what it does, and which of its arguments plays which role. */
export interface Tool {
  readonly name: string;
  readonly kind: Exclude<ToolAction["kind"], "mcp" | "other">;
  /** The argument's name. Of several, the first is the usual one, and the first that a call has counts. */
  readonly args: Readonly<Partial<Record<Role, string | readonly string[]>>>;
  /** The argument that holds a list of edits, each with `oldText` and `newText`. */
  readonly editList?: string;
  /** It deletes the file at its `path`, which a patch does too. */
  readonly deletes?: boolean;
  /** Set where it is not the agent's usual shell. */
  readonly shell?: Shell;
  /** For a search: the flags of ripgrep that its other arguments amount to. */
  searchFlags?(input: JsonObject): string[];
  /** The row holds only for calls with these arguments. `true` stands for any text. */
  readonly when?: JsonObject;
}

/** The first row that fits a call counts, and the first of a kind is the tool that a model would choose. */
export type ToolTable = readonly Tool[];

export function findTool(table: ToolTable, name: string, input: JsonObject): Tool | undefined {
  const holds = ([key, wanted]: [string, unknown]) =>
    wanted === true ? typeof input[key] === "string" : input[key] === wanted;
  return table.find((tool) => tool.name === name && Object.entries(tool.when ?? {}).every(holds));
}

export function namesFor(tool: Tool, role: Role): readonly string[] {
  return [tool.args[role] ?? []].flat();
}

export function argumentOf(tool: Tool, role: Role, input: JsonObject): string | undefined {
  return asString(
    namesFor(tool, role)
      .map((name) => input[name])
      .find((value) => typeof value === "string"),
  );
}

/** Throws a `UserError` if the call lacks the argument that says what it is aimed at. */
export function readAction(tool: Tool, input: JsonObject, usualShell: Shell): ToolAction {
  const required = (role: Role) => requireString(input, ...namesFor(tool, role));
  const optional = (role: Role) => argumentOf(tool, role, input);
  const { kind } = tool;
  switch (kind) {
    case "shell":
      return { kind, shell: tool.shell ?? usualShell, command: required("command") };
    case "patch":
      return {
        kind,
        patch: tool.deletes ? formatPatch({ kind: "delete", path: required("path") }) : required("patch"),
      };
    case "read":
      return { kind, path: required("path") };
    case "search": {
      const flags = tool.searchFlags?.(input);
      return {
        kind,
        path: optional("path") ?? ".",
        pattern: optional("pattern") ?? "",
        glob: optional("glob"),
        ...(flags && { flags }),
      };
    }
    case "list":
      return { kind, path: optional("path") ?? ".", glob: optional("glob") };
    case "write":
      return { kind, path: required("path"), content: optional("content") ?? "" };
    case "edit":
      return { kind, path: required("path"), edits: editsOf(tool, input) };
  }
}

function editsOf(tool: Tool, input: JsonObject): TextEdit[] {
  const edits = (tool.editList && input[tool.editList]) || input;
  return [edits].flat().map((edit) => ({
    oldText: argumentOf(tool, "oldText", objectOr(edit)) ?? "",
    newText: argumentOf(tool, "newText", objectOr(edit)) ?? "",
  }));
}
