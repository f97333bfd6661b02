// What findings come to, and how that is worded.
import type { Verdict } from "../../model/verdict.js";
import type { Policy } from "../../policy/policy.js";
import { type GuardFinding, idOf } from "./finding.js";
import { RULES } from "./rules.js";
import { names } from "./switches.js";

export function decisionOf({ rule, decision }: GuardFinding): "ask" | "deny" {
  return decision ?? (rule !== "guard.rule" && "asks" in RULES[rule] ? "ask" : "deny");
}

export function isLiftable({ rule, source }: GuardFinding, { guard }: Policy): boolean {
  if (source || rule === "guard.rule") return source?.layer !== "admin";
  return !("isFixed" in RULES[rule]) && !guard.some(({ layer, enable }) => layer === "admin" && names(enable, rule));
}

export function verdictOf(finding: GuardFinding, all: readonly GuardFinding[], policy: Policy): Verdict {
  const { rule, subject, source } = finding;
  const decision = decisionOf(finding);
  const opening =
    decision === "deny" ? "Hookline refused this call" : "Hookline needs the user's approval for this call";
  const cause = finding.doubt ? `: ${causeOf(finding)}` : "";
  const explanation =
    rule === "guard.rule"
      ? `${subject} matches the policy's rule for "${source?.entry}".\n${finding.reason ?? "Ask the user how to go on."}`
      : [`${subject} ${RULES[rule].reason}${cause}.`, finding.reason ?? RULES[rule].instead, finding.detail]
          .filter(Boolean)
          .join("\n");
  // A question may show only the first line, and a yes lifts them all.
  const reason = `${opening} (${idOf(finding)}): ${explanation}`.replace(/$/m, () => otherRulesIn(all, finding));
  const liftable = all.every((each) => decisionOf(each) !== decision || isLiftable(each, policy));
  return { decision, rule: idOf(finding), reason, liftable };
}

function otherRulesIn(all: readonly GuardFinding[], first: GuardFinding): string {
  const subjects = new Map<string, string>();
  for (const each of all) if (!each.isIncidental && !subjects.has(idOf(each))) subjects.set(idOf(each), each.subject);
  subjects.delete(idOf(first));
  const named = [...subjects].map(([id, subject]) => (subject === first.subject ? id : `${id} (${subject})`));
  return named.length > 0 ? ` The call also breaks ${named.join(", ")}.` : "";
}

/** Git's further lines are advice, such as to mark a folder as safe, which is not the model's to follow. */
export function causeOf({ doubt = "" }: GuardFinding): string {
  return doubt.replace(/\.?(?:\n.*)?$/s, "");
}
