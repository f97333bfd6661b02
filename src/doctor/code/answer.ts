import type { Loss, Reading } from "../../dialects/dialect.js";
import { parseObject } from "../../model/json.js";
import type { HookEntry } from "../subjects.js";
import { type Ending, type Print, UNKNOWN } from "./code.js";

/** Whether the rules by which the agent reads an answer on this event are known here. */
export function hasAnswerRules({ agent, event }: HookEntry): boolean {
  return agent.dialect !== undefined && agent.events.names.includes(event);
}

/** What the agent would make of this output, if its rules are known. */
export function readAs(entry: HookEntry, stdout: string, exitCode = 0, stderr = ""): Reading | undefined {
  const { agent, event, source } = entry;
  if (!hasAnswerRules(entry)) return undefined;
  const hook = { event, source: source.file, path: "$", handler: { type: "command", command: "" } } as const;
  // An MCP tool's result may be replaced by anything, so no rewrite is held against the hook.
  return agent.dialect?.read(
    hook,
    { hook_event_name: event, tool_name: "mcp__any__tool" },
    { exitCode, stdout, stderr },
  );
}

export function exit2Blocks(entry: HookEntry): boolean {
  return readAs(entry, "", 2, "reason")?.blocks ?? entry.agent.answers.exit2BlocksOn?.includes(entry.event) ?? false;
}

export function stdoutOf({ prints }: Ending): Print[] {
  return prints.filter(({ stream, text }) => stream === "stdout" && text.trim());
}

export function mayUseStderr({ prints, others }: Ending): boolean {
  return [...prints, ...others].some(({ stream }) => stream === "stderr");
}

/** Whether the model hears `additionalContext` on this event. */
export function takesContext(entry: HookEntry): boolean {
  const hookSpecificOutput = { hookEventName: entry.event, additionalContext: "text" };
  return readAs(entry, JSON.stringify({ hookSpecificOutput }))?.context !== undefined;
}

export function isJson({ text }: Print): boolean {
  return text.trimStart().startsWith("{");
}

/** The parts of an answer that do nothing, leaving out those that turn on a value that is not known. */
export function lossesIn(entry: HookEntry, text: string, exitCode?: number): Loss[] {
  if (text.includes(UNKNOWN) && !parseObject(text.slice(text.indexOf("{")))) return [];
  const ignored = readAs(entry, text, exitCode, "reason")?.ignored ?? [];
  return ignored.filter(({ field, reason }) => field !== "exit code" && !(field + reason).includes(UNKNOWN));
}

export function isInvented({ field, cause }: Loss): boolean {
  return field !== "hookSpecificOutput" && (cause === "unknown-field" || cause === "misplaced-field");
}
