import path from "node:path";
import type { Shell, ToolAction, ToolCall } from "../../model/tool-call.js";
import { objectOr } from "./fields.js";
import { argumentOf, findTool, readAction, type ToolTable } from "./tool-table.js";

/** The shell of an agent that uses PowerShell on Windows. */
export const PLATFORM_SHELL: Shell = process.platform === "win32" ? "powershell" : "posix";

export interface RawCall {
  readonly name: string;
  readonly input: unknown;
  /** The agent's folder, from which the tool's own working directory is reckoned. */
  readonly cwd: string;
  readonly id?: string;
  /** What the call does if the table does not know it. */
  readonly otherwise?: ToolAction;
}

export function readCall(table: ToolTable, { otherwise, ...call }: RawCall, usualShell: Shell): ToolCall {
  const input = objectOr(call.input);
  const tool = findTool(table, call.name, input);
  if (!tool) return { ...(otherwise ?? { kind: "other" }), ...call, input };
  const cwd = path.resolve(call.cwd, argumentOf(tool, "workdir", input) ?? "");
  return { ...readAction(tool, input, usualShell), ...call, input, cwd };
}
