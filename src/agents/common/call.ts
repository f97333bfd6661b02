import path from "node:path";
import { findTool, namesFor, readAction, type ToolTable } from "../../dialects/tools/table.js";
import { asString, objectOr } from "../../model/json.js";
import type { Shell, ToolAction, ToolCall } from "../../model/tool-call.js";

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
  /** Gives the plain path for one in a form of the agent's own, such as `~/notes`. */
  readonly locate?: (file: string) => string;
}

export function readCall(table: ToolTable, raw: RawCall, usualShell: Shell): ToolCall {
  const { otherwise, locate = (file) => file, ...call } = raw;
  // A tool that takes free text has no arguments by name.
  const input = typeof call.input === "string" ? { input: call.input } : objectOr(call.input);
  const tool = findTool(table, call.name, input);
  if (!tool) return { ...(otherwise ?? { kind: "other" }), ...call, input };
  const action = readAction(tool, input, usualShell);
  const workdir = namesFor(tool, "workdir").map((name) => asString(input[name]));
  const cwd = path.resolve(call.cwd, locate(workdir.find(Boolean) ?? ""));
  return { ...action, ...("path" in action && { path: locate(action.path) }), ...call, input, cwd };
}
