import { type JsonObject, objectOr } from "../../model/json.js";
import type { ToolAction } from "../../model/tool-call.js";
import { findTool, namesFor, type Role, type Tool, type ToolTable } from "./table.js";

/**
 * The arguments with which the tool `name` does `action`, the others staying as in `input`.
 * Undefined where that tool cannot do it: an edit tool runs no command, and most make one edit a call.
 */
export function inputFor(
  table: ToolTable,
  name: string,
  input: JsonObject,
  action: ToolAction,
): JsonObject | undefined {
  const tool = findTool(table, name, input);
  if (tool?.kind !== action.kind) return undefined;
  if (action.kind !== "edit") {
    const { kind: _kind, shell: _shell, ...roles } = { shell: undefined, ...action };
    return withRoles(tool, input, roles);
  }
  const { path, edits } = action;
  if (!tool.editList) return edits.length === 1 ? withRoles(tool, input, { path, ...edits[0] }) : undefined;
  const before = [input[tool.editList]].flat();
  const list = edits.map((edit, index) => withRoles(tool, objectOr(before[index]), edit));
  return withRoles(tool, { ...input, [tool.editList]: list }, { path });
}

function withRoles(tool: Tool, input: JsonObject, roles: Partial<Record<Role, string>>): JsonObject | undefined {
  const result = { ...input };
  for (const [role, value] of Object.entries(roles) as [Role, string | undefined][]) {
    const names = namesFor(tool, role);
    const name = names.find((each) => each in input) ?? names[0];
    if (name === undefined && value) return undefined;
    if (name !== undefined && value !== undefined) result[name] = value;
  }
  return result;
}
