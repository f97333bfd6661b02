import { parsePermissionRule } from "../../dialects/permission-rule.js";
import { rowOf } from "../../dialects/shape.js";
import { keysOf } from "../../documents/key-path.js";
import { asString } from "../../model/json.js";
import { AGENTS_TOOLS } from "../agents.js";
import { takesOption } from "../code/command.js";
import type { Edit, Remark, Rule } from "../rule.js";
import { diagnosed } from "../sources/diagnostics.js";
import { matchesTools } from "../sources/events.js";
import { alternativesOf, testOf, toolsOf } from "../sources/matching.js";
import { valueIn } from "../sources/source.js";
import { isRespelling, nameMeant } from "../spelling.js";
import type { Group } from "../subjects.js";
import { listed, titleOf } from "../wording.js";

/** A part of a matcher that matches nothing. */
interface DeadPart {
  readonly part: string;
  readonly why: string;
  /** What the author must have meant, where the matcher does not have that already. */
  readonly meant?: string;
}

/** Those of editors whose hooks `doctor` does not read, and from which people copy matchers. */
const EDITORS_TOOLS =
  "run_command execute_command run_terminal_cmd run_in_terminal view_file write_to_file create_file edit_file replace_in_file replace_file_content multi_replace_file_content";
const EVERY_TOOL = [...AGENTS_TOOLS, ...EDITORS_TOOLS.split(" ")];
/** Common MCP servers have these too, and a pattern may be meant for them. */
const MCP_TOOLS = /^(?:read|write|edit)_file$|^list_directory$|^[a-z]+$/;

const permissionRuleInMatcher: Rule = {
  id: "permission-rule-in-matcher",
  severity: "error",
  summary: "`Bash(git push*)` is a permission rule. As a matcher, it matches nothing.",
  async group(group) {
    const rule = await permissionRuleIn(group);
    if (!rule) return undefined;
    const { tool = "", pattern = "" } = parsePermissionRule(rule) ?? {};
    const { agent, keys, matcher, handlers } = group;
    const narrowed: Edit = { kind: "set", keys: [...keys, "matcher"], value: tool };
    const conditions = handlers.map(({ keys }): Edit => ({ kind: "add", keys, name: "if", value: rule }));
    const canMove =
      takesOption(agent, "if") && !/\.\*|[|\\^$]/.test(pattern) && handlers.every(({ handler }) => !("if" in handler));
    const canMend = matcher === rule && toolsOf(agent).includes(tool) && (canMove || !pattern);
    return {
      mark: { text: rule },
      message: `A matcher sees only the tool's name, so ${titleOf(group)} never runs these hooks for ${rule}.`,
      fix: canMove
        ? `Match "${tool}", and give each handler "if": "${rule}".`
        : `Match "${tool}", and look at the arguments inside the hook.`,
      edits: canMend ? [narrowed, ...(pattern ? conditions : [])] : [],
    };
  },
};

const matcherNeverMatches: Rule = {
  id: "matcher-never-matches",
  severity: "error",
  summary: "The matcher, or a part of it, is misspelt, is no valid regular expression, or names what the agent lacks.",
  async group(group) {
    const { matcher = "", keys } = group;
    if (!matcher || (await permissionRuleIn(group))) return undefined;
    if (!(await testOf(group))) return invalidMatcher(group);
    const { dead, isAllDead } = await deadPartsOf(group);
    const shown = isAllDead ? dead : dead.filter(({ meant }) => meant);
    const [first] = shown;
    if (!first) return undefined;
    const mended = alternativesOf(group)
      .map((part) => dead.find((each) => each.part === part)?.meant ?? part)
      .join("|");
    const isSure = shown.every(({ part, meant }) => meant && isRespelling(part, meant)) && /^[\w\-,| ]+$/.test(matcher);
    return {
      mark: { text: first.part },
      message: `${first.why}, so ${titleOf(group)} never runs these hooks${isAllDead ? "" : " for it"}.`,
      fix: first.meant
        ? `Write "${mended}".`
        : `Match one of ${listed(subjectsOf(group) ?? mainToolsOf(group), "or")}.`,
      edits: isSure ? [{ kind: "set", keys: [...keys, "matcher"], value: mended }] : [],
    };
  },
};

const deadToolName: Rule = {
  id: "dead-tool-name",
  severity: "note",
  summary: "A matcher names a tool that the agent does not offer, beside one that it does.",
  async group(group) {
    const { dead, isAllDead } = await deadPartsOf(group);
    const names = dead.flatMap(({ part, meant }) => (meant ? [] : part));
    if (isAllDead || !names[0] || !matchesTools(group)) return undefined;
    const message = `${titleOf(group)} has no tool named ${listed(names, "or")}. The rest of the matcher works.`;
    return { mark: { text: names[0] }, message, fix: `Remove ${listed(names)}.` };
  },
};

const matcherIgnored: Rule = {
  id: "matcher-ignored",
  severity: "warning",
  summary: "The event takes no matcher, so the hook runs every time.",
  file: (source) =>
    diagnosed(source, "ignored-matcher").flatMap(({ path, message }): Remark[] => {
      const keys = keysOf(path);
      if (/^\^?\.[*+]\$?$/.test(String(valueIn(source, keys)))) return [];
      return [
        {
          keys,
          message: `${message}, so ${titleOf(source)} runs these hooks every time.`,
          fix: "Remove it, and filter inside the hook.",
        },
      ];
    }),
};

const ifNeverMatches: Rule = {
  id: "if-never-matches",
  severity: "error",
  summary: "`if` takes one permission rule, and this joins several.",
  hook({ agent, keys, handler }) {
    const { pattern = "" } = (takesOption(agent, "if") && parsePermissionRule(asString(handler.if) ?? "")) || {};
    if (!/^[^(]*\)\s*(?:\|\|?|,|&&| or | )\s*\w+\(/.test(pattern)) return undefined;
    const message = `${agent.title} takes all of this for one rule, which matches no call, so it never runs the hook.`;
    return { keys: [...keys, "if"], message, fix: "Write one handler for each rule." };
  },
};

export const MATCHER_RULES = [
  permissionRuleInMatcher,
  ifNeverMatches,
  matcherNeverMatches,
  deadToolName,
  matcherIgnored,
];

/** `Task(Create|Update)` has the same form, but is a regular expression that matches. */
async function permissionRuleIn(group: Group): Promise<string | undefined> {
  if (!matchesTools(group)) return undefined;
  for (const part of alternativesOf(group)) {
    if (!part.includes("(") || !EVERY_TOOL.includes(parsePermissionRule(part)?.tool ?? "")) continue;
    const test = await testOf({ ...group, matcher: part });
    if (!test || !toolsOf(group.agent).some(test)) return part;
  }
  return undefined;
}

function invalidMatcher(group: Group): Remark | undefined {
  const isCompiled = !group.agent.files.parse || diagnosed(group.source, "invalid-matcher").length > 0;
  if (!isCompiled && !matchesTools(group)) return undefined;
  const flavour = group.agent.matchers.flavour ?? "not globs";
  return {
    message: `This is not a valid regular expression, so ${titleOf(group)} never runs these hooks.`,
    fix: `Correct it. Matchers see only a name, and are regular expressions (${flavour}).`,
  };
}

async function deadPartsOf(group: Group): Promise<{ dead: DeadPart[]; isAllDead: boolean }> {
  const known = matchesTools(group) ? toolsOf(group.agent) : subjectsOf(group);
  const whole = group.matcher && group.matcher !== "*" ? await testOf(group) : undefined;
  if (!known || !whole) return { dead: [], isAllDead: false };
  const parts = alternativesOf(group).filter(Boolean);
  const dead: DeadPart[] = [];
  for (const part of parts) {
    const test = await testOf({ ...group, matcher: part });
    const found = known.some((name) => test?.(name) && whole(name)) ? undefined : whyDead(part, group, known, whole);
    if (found) dead.push(found.meant && whole(toolBehind(found.meant, group)) ? { ...found, meant: undefined } : found);
  }
  return { dead, isAllDead: dead.length > 0 && dead.length === parts.length };
}

function toolBehind(name: string, { agent }: Group): string {
  return Object.entries(agent.matchers.aliases ?? {}).find(([, aliases]) => aliases.includes(name))?.[0] ?? name;
}

function whyDead(
  part: string,
  group: Group,
  known: readonly string[],
  test: (name: string) => boolean,
): DeadPart | undefined {
  const pieces = part
    .normalize("NFKC")
    .split(/[,|、]/)
    .map((piece) => known.find((name) => name.toLowerCase() === piece.trim().toLowerCase()));
  if (pieces.every(Boolean)) {
    const why = /\W/.test(part)
      ? "Only a plain bar, |, with no space around it separates names"
      : `Matchers are case-sensitive, and "${part}" is not "${pieces[0]}"`;
    return { part, why, meant: pieces.join("|") };
  }
  const near = /^\w+$/.test(part) ? nameMeant(part, known) : undefined;
  if (!matchesTools(group)) return { part, why: `${group.event} has no "${part}" to match`, meant: near };
  if (/^mcp__(?:(?!__)[\w-])+$/.test(part) && !test(`${part}__tool`)) {
    return { part, why: `"${part}" is a server, and a plain name must be a tool's whole name`, meant: `${part}__.*` };
  }
  if (EVERY_TOOL.includes(part)) return { part, why: `There is no tool named ${part}` };
  const wrapped = /^\^?(?:\.\*)?\(?([\w|]+)\)?(?:\.\*)?\$?$/.exec(part)?.[1]?.split("|");
  if (wrapped?.every((name) => EVERY_TOOL.includes(name)) && !wrapped.some((name) => MCP_TOOLS.test(name)))
    return { part, why: `There is no tool named ${listed(wrapped, "or")}` };
  if (near) return { part, why: `No tool is named "${part}"`, meant: near };
  const outsideGroups = part.replace(/\(.*\)|\[.*\]|.[*?]/g, (piece) => (piece === ":*" ? ":" : ""));
  const isExpression = /[\s"'=:/]|\\\.|\P{ASCII}/u.test(outsideGroups) && !part.startsWith("(?");
  return isExpression ? { part, why: "A matcher sees only the tool's name, and no name looks like this" } : undefined;
}

function subjectsOf({ agent, event }: Group): readonly string[] | undefined {
  return rowOf(agent.matchers.subjects ?? {}, event);
}

function mainToolsOf({ agent: { matchers } }: Group): string[] {
  return [matchers.shellTool, ...matchers.writeTools];
}
