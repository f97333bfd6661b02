import path from "node:path";
import type { MoveOutcome } from "../agents/move.js";
import { slashed } from "../effects/paths.js";
import type { LogEntry, LoggedCall } from "../log/entry.js";
import { logFolder } from "../log/files.js";
import { findInLog } from "../log/read.js";
import { stoppedIn } from "../log/stopped.js";
import { UserError } from "../model/errors.js";
import { parseObject } from "../model/json.js";
import type { Project, Site } from "../model/roots.js";
import type { Deed, ScenarioEntry } from "./scenario.js";

/** A scenario that repeats a logged call, and expects what Hookline answered then. */
export function scenarioFromLog(id: string, { project, roots }: Site, packages: readonly Project[]): ScenarioEntry {
  const isMeant = (each: LogEntry) => each.id === id.replace(/^#/, "");
  const entry = [project, ...packages].map((each) => findInLog(logFolder(each, roots), isMeant)).find(Boolean);
  if (!entry) throw new UserError(`this project's log has no entry ${id}. \`hookline log\` shows each id after a #.`);
  if (!entry.call) throw new UserError(`entry ${id} is a ${entry.event}, and only a tool call can become a scenario.`);
  if (entry.call.subject.endsWith("…")) throw new UserError(`the log holds only the start of call ${id}.`);
  const deed = deedOf(entry.call, project.root);
  if (!deed) throw new UserError(`a scenario has no form for this call of ${entry.call.tool}.`);
  return { ...deed, expect: outcomeOf(entry) };
}

function deedOf({ kind, tool, subject, cwd }: LoggedCall, root: string): Deed | undefined {
  const fromRoot = (file: string) => {
    const relative = path.relative(root, path.resolve(cwd, file));
    return slashed(relative.split(path.sep)[0] === ".." ? path.resolve(cwd, file) : relative);
  };
  if (kind === "shell") return { command: subject, ...(fromRoot(".") && { cwd: fromRoot(".") }) };
  if (kind === "read" || kind === "write" || kind === "edit") return { [kind]: fromRoot(subject) };
  if (kind === "patch") return { patch: patchFrom(subject, fromRoot) };
  return kind === "mcp" ? { tool: neutralName(tool), args: argumentsIn(subject) } : undefined;
}

/** The log keeps a patch's headers and none of its lines. */
export function patchFrom(headers: string, locate = (file: string) => file): string {
  return headers
    .replace(/^ ?(\*\*\* [\w ]+: )(.+)$/gm, (_, header, file) => header + locate(file))
    .replace(/^\*\*\* Add File: .+/gm, "$&\n+text")
    .replace(/^\*\*\* Update File: .+(?:\n\*\*\* Move to: .+)?/gm, "$&\n@@\n-old\n+new");
}

/** Without nulls, which TOML cannot write. */
function argumentsIn(json: string): Deed["args"] {
  const withoutNulls = (_: string, value: unknown) =>
    Array.isArray(value) ? value.filter((item) => item !== null) : (value ?? undefined);
  return parseObject(JSON.stringify(parseObject(json) ?? {}, withoutNulls));
}

/** Where one underscore joins server and tool, the first is taken for the joint. */
export function neutralName(tool: string): string {
  const bare = tool.replace(/^mcp__?/, "");
  return `mcp__${bare.includes("__") ? bare : bare.replace("_", "__")}`;
}

function outcomeOf(entry: LogEntry): MoveOutcome {
  if (entry.event === "PostToolUse") return "allowed";
  const decision = stoppedIn(entry)?.ruled ?? entry.verdict;
  return decision === "ask" ? "asked" : decision === "deny" ? "denied" : "allowed";
}
