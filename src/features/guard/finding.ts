import type { Run, Touch } from "../../effects/index.js";
import { parentOf, pathFrom, slashed } from "../../effects/paths.js";
import { shown } from "../../effects/unknown.js";
import { shortened } from "../../model/shorten.js";
import type { FromLayer } from "../../policy/policy.js";
import { maskCredentials } from "../../secrets/masker.js";
import type { PolicySite } from "../feature.js";
import type { RuleId } from "./rules.js";

const LONGEST_SUBJECT = 160;
/** More is masked than is shown, so that the cut leaves no half of a credential. */
const LONGEST_MASKED = 4 * LONGEST_SUBJECT;

/** One reason to stop a call. */
export interface GuardFinding {
  /** `guard.rule` is one of the policy's own. */
  readonly rule: RuleId | "guard.rule";
  /** The name that the policy gives to its own rule. */
  readonly id?: string;
  /** The command or path, as a message names it. */
  readonly subject: string;
  readonly run?: Run;
  readonly touch?: Touch;
  /** The entry of a policy from which it comes, if any. */
  readonly source?: FromLayer<{ readonly entry: string }>;
  /** For `guard.unsure`: what kept the guard from telling. */
  readonly doubt?: string;
  /** All that it could cost. If the history has saved that, a word to the user is enough. */
  readonly atStake?: string;
  /** It is about something in a folder that would go whole, so a finding about the folder says more. */
  readonly isIncidental?: boolean;
  /** These replace the rule's own decision and advice. */
  readonly decision?: "ask" | "deny";
  readonly reason?: string;
  /** Follows the rule's own advice. */
  readonly detail?: string;
  /** The commands that lead into the project's script in which it stands. An `allow` rule for one of them lifts it. */
  readonly starters?: readonly Run[];
}

export function idOf({ id, rule }: GuardFinding): string {
  return id ?? rule;
}

export function aboutRun(rule: GuardFinding["rule"], run: Run): GuardFinding {
  return { rule, run, subject: quoted([run.program, ...run.args].join(" ")) };
}

/** For a part of the call that could not be judged at all. */
export function unjudged(subject: string, doubt: string): GuardFinding {
  return { rule: "guard.unsure", subject, doubt, reason: "Try again, with one command in each call, or ask the user." };
}

export function aboutTouch(
  rule: GuardFinding["rule"],
  touch: Touch,
  { project, roots }: PolicySite,
  file = touch.path,
): GuardFinding {
  const local = pathFrom(slashed(project.root), file);
  const isHome = !touch.host && file === slashed(roots.home);
  return {
    rule,
    touch,
    run: touch.run,
    subject:
      (isHome ? "The home folder " : "") + quoted(touch.host ? `${touch.host}:${file.replace(/^\/~/, "~")}` : local),
  };
}

/** The folder before the first wildcard of a touch that `isUnseen`. */
export function searchedFolder({ real }: Touch): string {
  const at = real.search(/[\0*?[]/);
  return parentOf(at < 0 ? real : real.slice(0, at + 1));
}

export function quoted(text: string): string {
  const line = maskCredentials(shown(text.slice(0, LONGEST_MASKED))).replace(/\s+/g, " ");
  return `\`${shortened(line, LONGEST_SUBJECT)}\``;
}
