// Which built-in rules a policy has on.
import { fits } from "../../effects/patterns/wildcard.js";
import type { Origin, Policy } from "../../policy/policy.js";
import { outranks } from "../../policy/section.js";
import { RULES, type Rule, type RuleId } from "./rules.js";

/** The last layer that names a rule decides, unless an earlier one that outranks it has switched the rule on. */
export function isOn(id: RuleId, policy: Pick<Policy, "guard">): boolean {
  const rule: Rule = RULES[id];
  if (rule.isFixed || enablersOf(id, policy).length > 0) return true;
  return !rule.isStrict && !policy.guard.some(({ disable }) => names(disable, id));
}

/** The layers that switch a rule on, and that no later one overrules. */
export function enablersOf(id: string, { guard }: Pick<Policy, "guard">): Origin[] {
  return guard.filter(
    (section, at) =>
      names(section.enable, id) &&
      !guard
        .slice(at + 1)
        .some((later) => names(later.disable, id) && !names(later.enable, id) && !outranks(section, later)),
  );
}

export function names(list: readonly string[] | undefined, id: string): boolean {
  return list?.some((pattern) => fits(pattern, id)) ?? false;
}

/** An audit switches nothing off. It is no slip where another file has gone on to enforce the rule. */
export function idleAudits(policy: Policy): string[] {
  return policy.guard.flatMap(({ audit = [], policyFile }) =>
    audit.flatMap((pattern) => {
      const ids = (Object.keys(RULES) as RuleId[]).filter((id) => fits(pattern, id));
      const isIdle = (id: RuleId) =>
        isOn(id, policy) && enablersOf(id, policy).every((each) => each.policyFile === policyFile);
      if (ids.length === 0 || !ids.every(isIdle)) return [];
      const cure = ids.every((id) => "isFixed" in RULES[id])
        ? "It cannot be switched off."
        : "To only log them, switch it off with `disable`, and take it out of any `enable`.";
      return `Hookline: ${policyFile} audits "${pattern}", which is on, and so goes on stopping calls. ${cure}`;
    }),
  );
}
