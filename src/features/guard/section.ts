import * as v from "valibot";
import { fits } from "../../effects/patterns/wildcard.js";
import { exactText, optional, pathPattern, required, text } from "../../policy/fields.js";
import { awaitsTrust } from "../../policy/load.js";
import type { FromLayer } from "../../policy/policy.js";
import type { Layered, ReportMistake, Section } from "../../policy/section.js";
import { type Mistake, nearestOf } from "../../policy/validate.js";
import { slipIn } from "./path-list.js";
import { RULES } from "./rules.js";
import { idleAudits } from "./switches.js";

const LONGEST_QUOTED = 80;

const rule = () =>
  v.pipe(
    v.strictObject({
      id: optional(text(), "Its name in refusals and in the log. `guard.rule` by default."),
      match: optional(text(), "A command, as in `git push`: a program, the words that follow it, and flags anywhere."),
      tool: optional(text(), "A tool's name; `*` stands for any text, and `|` parts alternatives."),
      args: optional(
        v.record(v.string(), v.union([v.string(), v.number(), v.boolean()])),
        "Patterns that the tool's arguments must fit, by name; `*` stands for any text, and case is ignored.",
      ),
      decision: required(
        v.picklist(["deny", "ask", "allow", "audit"]),
        "`allow` also answers the agent's permission prompt. `audit` logs a match and decides nothing.",
      ),
      reason: optional(text(), "What the model is told."),
    }),
    v.check(
      ({ match, tool }) => match !== undefined || tool !== undefined,
      "expected `match` or `tool`, found neither",
    ),
  );

const branchPattern = () =>
  v.pipe(
    exactText(),
    v.transform((name) => name.replace(/^refs\/heads\//, "")),
  );

const schema = () =>
  v.strictObject({
    read_only: optional(v.array(pathPattern()), "Paths that may be read, but not created, changed, moved or deleted."),
    secret: optional(v.array(pathPattern()), "Paths that are neither read nor written, besides the default ones."),
    not_secret: optional(v.array(pathPattern()), "Paths that only look secret, such as keys made for tests."),
    production: optional(
      v.array(text()),
      "Database hosts and names to which every write is refused; `*` stands for any text.",
    ),
    protected_branches: optional(
      v.array(branchPattern()),
      "Branches that are not pushed to, deleted or merged into by force; `*` stands for any text.",
    ),
    enable: optional(
      v.array(text()),
      "Built-in rules to switch on, by id. Lower layers cannot lift the administrator's.",
    ),
    disable: optional(v.array(text()), "Built-in rules to switch off, by id."),
    audit: optional(v.array(text()), "Built-in rules that are off, and whose matches are logged all the same."),
    rule: optional(v.array(rule()), "Your own rules."),
  });

export type GuardSettings = v.InferOutput<ReturnType<typeof schema>>;

export type GuardRule = v.InferOutput<ReturnType<typeof rule>>;

export const guardSection: Section<GuardSettings> = {
  name: "guard",
  description: "What the agent may not do.",
  schema,
  merge: (layers) => ({ guard: guardsIn(layers) }),
  isVital: true,
  review(written, unknownKeys, report) {
    const kept = withoutWidenedRules(written, unknownKeys, report);
    for (const mistake of [...unknownRuleIds(kept), ...idlePatterns(kept), ...idleBranches(kept), ...takenIds(kept)])
      report("warning", mistake);
    return kept;
  },
  beforeTrust: tighteningOf,
  // Before trust, the `disable` beside an `audit` is not in force.
  notices: (policy) => (awaitsTrust(policy.trust) ? [] : idleAudits(policy)),
};

declare module "../../policy/policy.js" {
  interface Policy {
    /** Kept apart, since a lower layer may not loosen the administrator's. */
    readonly guard: readonly FromLayer<GuardSettings>[];
  }
}

export function guardsIn(layers: readonly Layered<GuardSettings>[]): FromLayer<GuardSettings>[] {
  return layers.map(({ written, ...origin }) => ({ ...written, ...origin }));
}

/** The part of a section that can only refuse more, and so applies before the policy is trusted. */
function tighteningOf(section: GuardSettings): GuardSettings {
  return {
    read_only: section.read_only,
    secret: section.secret,
    production: section.production,
    protected_branches: section.protected_branches,
    enable: section.enable,
    audit: section.audit,
    rule: section.rule?.filter(({ decision }) => decision !== "allow"),
  };
}

/** Ignoring a misspelt `match` or `args` would make a rule allow more than its author meant. */
function withoutWidenedRules(
  guard: GuardSettings,
  unknownKeys: readonly Mistake[],
  report: ReportMistake,
): GuardSettings {
  const rule = guard.rule?.filter(({ decision }, at) => {
    const isWidened = decision === "allow" && unknownKeys.some(({ path }) => path[1] === "rule" && path[2] === at);
    if (isWidened)
      report("error", { path: ["guard", "rule", at], message: "left out, since it allows and has an unknown key" });
    return !isWidened;
  });
  return rule ? { ...guard, rule } : guard;
}

function idlePatterns(section: GuardSettings): Mistake[] {
  return (["read_only", "secret", "not_secret"] as const).flatMap((key) =>
    (section[key] ?? []).flatMap((entry, at, entries) => {
      const slip = slipIn(entries, at);
      return slip
        ? { path: ["guard", key, at], message: `"${entry.slice(0, LONGEST_QUOTED)}" may cover nothing, since ${slip}` }
        : [];
    }),
  );
}

function idleBranches({ protected_branches = [] }: GuardSettings): Mistake[] {
  return protected_branches.flatMap((entry, at) => {
    const slip = /^(?:origin|upstream|refs)\//.test(entry)
      ? "a branch is named without its remote"
      : /[\s,~^:\\]|^!/.test(entry) && "each entry is one branch's name, or a pattern with `*`";
    const message = `"${entry.slice(0, LONGEST_QUOTED)}" may protect nothing, since ${slip}`;
    return slip ? { path: ["guard", "protected_branches", at], message } : [];
  });
}

function takenIds({ rule = [] }: GuardSettings): Mistake[] {
  return rule.flatMap(({ id = "" }, at) =>
    Object.hasOwn(RULES, id)
      ? {
          path: ["guard", "rule", at, "id"],
          message: `"${id}" is a built-in rule, so the log cannot tell the two apart`,
        }
      : [],
  );
}

/** The entries of `enable`, `disable` and `audit` that name no built-in rule. */
function unknownRuleIds(section: GuardSettings): Mistake[] {
  const ids = Object.keys(RULES);
  return (["enable", "disable", "audit"] as const).flatMap((key) =>
    (section[key] ?? []).flatMap((pattern, at) =>
      ids.some((id) => fits(pattern, id))
        ? []
        : {
            path: ["guard", key, at],
            message: `no built-in rule is called "${pattern.slice(0, LONGEST_QUOTED)}"; the nearest is "${nearestOf(pattern, ids)}"`,
          },
    ),
  );
}
