// An agent's hook file also holds other people's hooks, which the agent may well be asked to work on.
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { objectOr } from "../../dialects/tools/fields.js";
import { parsePatch } from "../../effects/index.js";
import { slashed } from "../../effects/paths.js";
import { attempt } from "../../model/errors.js";
import { isObject, type JsonObject, parseObject } from "../../model/json.js";
import type { TextEdit, ToolCall } from "../../model/tool-call.js";
import { readText } from "../../system/store/read.js";
import type { PolicySite } from "../feature.js";
import type { GuardFinding } from "./finding.js";
import { hookFiles } from "./hook-files.js";

/** A hook on any other event might approve a call, or rewrite one that the guard has passed. */
const OPEN_EVENTS = "SessionStart SessionEnd UserPromptSubmit PostToolUse PreCompact SubagentStop Stop".split(" ");

/** `findings`, less the one about a hook file that only gains commands which the agent could run itself. */
export async function withoutOtherHooks(
  findings: GuardFinding[],
  call: ToolCall,
  site: PolicySite,
  passes: (hook: ToolCall) => Promise<boolean>,
): Promise<GuardFinding[]> {
  const finding = findings.find(({ rule }) => rule === "self.config");
  const file = hookFiles(site).find((each) => slashed(each) === finding?.touch?.path);
  const commands = file && hookCommandsAdded(call, path.normalize(file));
  if (!commands) return findings;
  const shell = { kind: "shell", shell: "posix", name: "Bash", cwd: site.project.root } as const;
  for (const command of commands) if (!(await passes({ ...shell, command, input: { command } }))) return findings;
  return findings.filter((each) => each !== finding);
}

/** Undefined unless the call plainly leaves Hookline's entries and all other settings alone. */
function hookCommandsAdded(call: ToolCall, file: string): string[] | undefined {
  const text = attempt(() => readText(file) ?? "{}")?.replaceAll("\r\n", "\n") ?? "";
  const [before, after] = [text, textAfter(call, file, text) ?? ""].map(plainJson);
  if (!before || !after || !isObject(after.hooks) || !isDeepStrictEqual(fixedIn(before), fixedIn(after)))
    return undefined;
  if (!OPEN_EVENTS.every((event) => Array.isArray(objectOr(after.hooks)[event] ?? []))) return undefined;
  const earlier = groupsIn(before);
  const added = groupsIn(after).filter((group) => !earlier.some((each) => isDeepStrictEqual(each, group)));
  const commands = added.flatMap(commandsOf);
  return commands.every((command) => command !== undefined) ? commands : undefined;
}

function textAfter(call: ToolCall, file: string, text: string): string | undefined {
  if (call.kind === "write") return call.content;
  if (call.kind === "edit") return call.edits.reduce(edited, text);
  const sections = call.kind === "patch" ? parsePatch(call.patch) : [];
  const [section, other] = sections.filter((each) => path.resolve(call.cwd, each.path) === file);
  if (other || sections.some((each) => each.kind === "update" && each.moveTo)) return undefined;
  return section?.kind === "add"
    ? section.content
    : section?.kind === "update"
      ? section.edits.reduce(edited, text)
      : undefined;
}

/** Agents differ on an edit that fits in no place or in several. */
function edited(text: string, { oldText, newText }: TextEdit): string {
  const parts = text.split(oldText);
  return oldText && parts.length === 2 ? parts.join(newText) : "";
}

/** An agent may drop a whole file for a key that stands twice. */
function plainJson(text: string): JsonObject | undefined {
  const data = parseObject(text);
  const keysIn = (json: string) => json.split(/"\s*:/).length;
  return data && keysIn(JSON.stringify(data)) === keysIn(text) ? data : undefined;
}

/** What must not change. An agent's trust in an entry can rest on its position. */
function fixedIn({ hooks, ...settings }: JsonObject) {
  const ours = (groups: unknown) =>
    [...[groups].flat().entries()].filter(([, group]) => /hookline/i.test(JSON.stringify(group)));
  const events = Object.entries(objectOr(hooks)).flatMap(([event, groups]) => {
    if (!OPEN_EVENTS.includes(event)) return [[event, groups]];
    return ours(groups).length > 0 ? [[event, ours(groups)]] : [];
  });
  return { settings, events: Object.fromEntries(events) };
}

function groupsIn({ hooks }: JsonObject): unknown[] {
  return OPEN_EVENTS.flatMap((event) => objectOr(hooks)[event] ?? []);
}

/** Undefined for what is not in the plainest form, since one faulty handler can cost the whole file too. */
function commandsOf(group: unknown): (string | undefined)[] {
  const { matcher = "", hooks, ...rest } = objectOr(group);
  if (typeof matcher !== "string" || !Array.isArray(hooks) || Object.keys(rest).length > 0) return [undefined];
  return hooks.map((handler) => {
    const { type, command, timeout = 1, ...more } = objectOr(handler);
    const isPlain = type === "command" && Number.isInteger(timeout) && Number(timeout) > 0;
    return isPlain && typeof command === "string" && command && Object.keys(more).length === 0 ? command : undefined;
  });
}
