// Tests of the payload that cannot hold, so that the hook runs and never acts.
import { groupBy } from "../../model/groups.js";
import { type Code, type Comparison, UNKNOWN } from "../code/code.js";
import { eachCode, hasOtherUses } from "../code/each-code.js";
import type { NameTest } from "../profile.js";
import type { Remark, Rule } from "../rule.js";
import { testOf, toolsOf } from "../sources/matching.js";
import { isRespelling } from "../spelling.js";
import type { HookEntry } from "../subjects.js";
import { listed, titleOf } from "../wording.js";

/** Jq prints these in quotes, unlike a number or a boolean. */
const TEXT_FIELDS = /^(?:tool_name|hook_event_name|prompt|tool_input\.(?:command|file_path))$/;
const FITS_QUOTED = /^["*?[].*["*?\]]$|^\*$/s;
/** A test for `..` or `~` is meant to hold only for an odd path. */
const RELATIVE_PATH = /^(?![A-Za-z]:)\.?[\w-]/;

const comparisonNeverHolds: Rule = {
  id: "comparison-never-holds",
  severity: "error",
  summary:
    "A field is compared with a value that it never has: a tool not sent, a relative path, or jq's quoted output.",
  together: eachCode(async (code, entry) => {
    if (hasOtherUses(code, entry)) return [];
    // A test for a missing value says nothing of the others.
    const tests = code.comparisons.filter(({ pattern }) => !/^(?:null|)$/.test(pattern));
    const matches = await testOf(entry);
    return [...groupBy(tests, ({ path }) => path.join("."))].flatMap(
      ([field, each]) =>
        quotedByJq(field, each) ??
        misspeltTool(field, each, entry) ??
        unmatchedTools(field, each, entry, matches) ??
        relativePath(field, each, entry, code) ??
        [],
    );
  }),
};

export const COMPARISON_RULES = [comparisonNeverHolds];

function quotedByJq(field: string, tests: readonly Comparison[]): Remark | undefined {
  const test = tests.find(
    ({ isQuoted, pattern }) => isQuoted && !pattern.includes(UNKNOWN) && !FITS_QUOTED.test(pattern),
  );
  if (!test || !TEXT_FIELDS.test(field)) return undefined;
  return { mark: test.mark, message: `jq prints ${field} in quotes, so this never matches.`, fix: "Use jq -r." };
}

function misspeltTool(field: string, tests: readonly Comparison[], entry: HookEntry): Remark | undefined {
  const tools = field === "tool_name" ? toolsOf(entry.agent) : [];
  if (tests.some(({ pattern }) => pattern.includes(UNKNOWN) || tools.includes(pattern))) return undefined;
  for (const { pattern, mark } of tests) {
    const meant = tools.find((tool) => isRespelling(pattern, tool));
    if (meant) return { mark, message: `${titleOf(entry)} calls no tool "${pattern}".`, fix: `Write "${meant}".` };
  }
  return undefined;
}

/** Each tool that the code asks for is one that the matcher keeps from it. */
function unmatchedTools(
  field: string,
  tests: readonly Comparison[],
  entry: HookEntry,
  matches?: NameTest,
): Remark | undefined {
  const [names, tools] = [tests.map(({ pattern }) => pattern), toolsOf(entry.agent)];
  if (field !== "tool_name" || !matches || names.some((name) => matches(name) || !tools.includes(name)))
    return undefined;
  const asked = listed([...new Set(names)], "or");
  return {
    mark: tests[0]?.mark,
    severity: "warning",
    message: `With this matcher, ${titleOf(entry)} never runs the hook for ${asked}.`,
    fix: "Widen the matcher, or remove the test.",
  };
}

/** A name that stands in the code a second time is probably tested for in another way too. */
function relativePath(
  field: string,
  tests: readonly Comparison[],
  entry: HookEntry,
  { text }: Code,
): Remark | undefined {
  if (field !== entry.agent.payload?.absolutePath) return undefined;
  const isOnlyTest = (pattern: string) => text.split(pattern.replace(/\/?[*?[].*/s, "")).length === 2;
  const test = tests.find(({ pattern }) => RELATIVE_PATH.test(pattern) && isOnlyTest(pattern));
  return (
    test && {
      mark: test.mark,
      severity: "warning",
      message: `${titleOf(entry)} sends ${field} as an absolute path, so this never matches.`,
      fix: "Take the project's folder off the path first.",
    }
  );
}
