// The fields that a hook expects on stdin.
import { rowOf } from "../../dialects/shape.js";
import { AGENTS_TOOLS } from "../agents.js";
import type { Code, FieldRead } from "../code/code.js";
import { eachCode, hasOtherUses, servesOtherAgents } from "../code/each-code.js";
import { fieldsOn, type PayloadFields } from "../profile.js";
import type { Remark, Rule } from "../rule.js";
import { matchesTools } from "../sources/events.js";
import { alternativesOf, testOf } from "../sources/matching.js";
import { nameMeant } from "../spelling.js";
import type { HookEntry } from "../subjects.js";
import { listed, titleOf } from "../wording.js";

/** For each field, the names under which authors look for it. */
const GUESSES: Readonly<Record<string, string>> = {
  tool_name: "tool name",
  tool_input: "input params parameters args arguments toolArgs tool_args tool_params",
  tool_response: "tool_output tool_result toolResult output result response",
  prompt: "user_prompt userPrompt user_message user_input message content text",
  transcript_path: "transcript messages conversation history",
  last_assistant_message: "assistant_message response message output result content",
  hook_event_name: "event event_name event_type hook_event hook_type type",
  agent_type: "agent_name subagent_type subagent_name agent",
  cwd: "working_directory project_dir workspace",
  trigger: "source",
  file_path: "path file filename notebook_path",
  command: "cmd",
  stdout: "output",
  new_string: "new_content new_str",
};

/** A read of a field that is not there. */
interface Miss {
  readonly read: FieldRead;
  /** How far along the read's path the missing name stands. */
  readonly depth: number;
  /** The fields that are there in its place. */
  readonly present: readonly string[];
}

const readsFieldEventLacks: Rule = {
  id: "reads-field-event-lacks",
  severity: "error",
  summary:
    "The hook reads a field that this agent, event or tool never sends. A warning if it also reads one that is sent.",
  together: eachCode(async (code, entry) => {
    const { payload } = entry.agent;
    const top = fieldsOn(entry.event, entry.agent);
    if (!payload || !top || code.fields.length === 0) return [];
    const tools = matchesTools(entry) ? await matchedTools(entry) : undefined;
    const inner = { tool_input: fieldsOf(tools, payload.inputs), tool_response: fieldsOf(tools, payload.results) };
    const misses = code.fields.flatMap((read): Miss[] => {
      const [first = "", second] = read.path;
      if (!top.includes(first)) return [{ read, depth: 0, present: top }];
      const present = rowOf(inner, first);
      return present && second && !present.includes(second) ? [{ read, depth: 1, present }] : [];
    });
    const missed = new Set(misses.map(({ read }) => read));
    const sound = code.fields.filter((read) => !missed.has(read));
    return misses
      .filter((miss) => !isCovered(miss, sound, code, payload))
      .map((miss): Remark => {
        const remark = { mark: miss.read.mark, ...wordsFor(miss, entry, payload, tools ?? []) };
        // A read that misses only narrowly is meant for this event, whichever subcommand makes it.
        const isNarrow = (miss.depth > 0 || isToolArgument(miss, entry, payload)) && !servesOtherAgents(code, entry);
        if (hasOtherUses(code, entry)) return { ...remark, severity: isNarrow ? "warning" : "note" };
        return sound.some(({ path }) => path.length > miss.depth) ? { ...remark, severity: "warning" } : remark;
      });
  }),
};

export const PAYLOAD_RULES = [readsFieldEventLacks];

/** The tools that a matcher takes. Undefined if it may take one that is not known here. */
async function matchedTools(entry: HookEntry): Promise<string[] | undefined> {
  const { tools } = entry.agent.matchers;
  const test = await testOf(entry);
  return test && alternativesOf(entry).every((part) => AGENTS_TOOLS.includes(part)) ? tools.filter(test) : undefined;
}

/** Undefined if one of the tools may have any field. */
function fieldsOf(tools: readonly string[] | undefined, table: PayloadFields["inputs"]): string[] | undefined {
  const rows = tools?.map((tool) => rowOf(table, tool));
  return rows?.length && !rows.includes(undefined) ? rows.join(" ").split(" ") : undefined;
}

function isIn(table: PayloadFields["inputs"], name: string): boolean {
  return Object.values(table).some((row) => row.split(" ").includes(name));
}

/** It is looked for at the top of the payload, and stands in `tool_input`. */
function isToolArgument({ read, depth }: Miss, entry: HookEntry, payload: PayloadFields): boolean {
  return depth === 0 && matchesTools(entry) && isIn(payload.inputs, read.path[0] ?? "");
}

function meantBy({ read, depth, present }: Miss): string | undefined {
  const name = read.path[depth] ?? "";
  return nameMeant(name, present) ?? present.find((field) => rowOf(GUESSES, field)?.split(" ").includes(name));
}

/** The code also looks in the right place, or this read is for a tool or a shape that it tests for. */
function isCovered(miss: Miss, sound: readonly FieldRead[], code: Code, payload: PayloadFields): boolean {
  const { path, choice } = miss.read;
  const [name = "", meant] = [path[miss.depth], meantBy(miss)];
  const isOnTheWay = (read: FieldRead) => read.path.every((key, at) => key === path[at]);
  const others = sound.filter((read) => !isOnTheWay(read));
  if (others.some((read) => (choice && read.choice === choice) || read.path.some((key) => key === meant))) return true;
  if (miss.depth === 0) return others.some((read) => read.path.at(-1) === path.at(-1));
  if (path[0] !== "tool_input") return payload.patchTool !== undefined && /isinstance|typeof|\btype\b/.test(code.text);
  const readsInput = others.some((read) => read.path[0] === "tool_input" && read.path.length > 1);
  return payload.patchTool
    ? readsInput || /Begin Patch|(?:Add|Update)\W.{0,24}File/.test(code.text)
    : readsInput && isIn(payload.inputs, name);
}

function wordsFor(miss: Miss, entry: HookEntry, payload: PayloadFields, tools: readonly string[]): Remark {
  const { path } = miss.read;
  const [name = "", meant] = [path[miss.depth], meantBy(miss)];
  if (miss.depth > 0 && path[0] === "tool_input" && payload.patchTool && tools.includes(payload.patchTool)) {
    return {
      message: `${titleOf(entry)} changes files with ${payload.patchTool}, whose payload has no ${name}. The hook sees nothing, and lets every edit pass.`,
      fix: "Read the patch in tool_input.command.",
    };
  }
  const isElsewhere = miss.depth === 0 && isIn(payload.byEvent, name);
  const there = miss.present.filter((field) => field && !payload.common.split(" ").includes(field));
  const otherwise = isElsewhere
    ? "Move the hook to an event that has it."
    : there.length > 0
      ? `Read one of ${listed([...new Set(there)], "or")}.`
      : "Do without it.";
  const where = miss.depth > 0 ? `in ${path[0]} of ${listed(tools, "or")}` : `on ${entry.event}`;
  const right = isToolArgument(miss, entry, payload)
    ? `tool_input.${name}`
    : meant && [...path.slice(0, miss.depth), meant].join(".");
  return {
    message: `${titleOf(entry)} sends no ${name} ${where}, so the hook sees nothing there.`,
    fix: right ? `Read ${right}.` : (rowOf(payload.cures ?? {}, name) ?? otherwise),
  };
}
