// A turn's calls and checks. Its journal has those that bear on files, and the log adds the rest while it lasts.
import { GATE, type GateResult } from "../../features/history/answers.js";
import type { TurnReport } from "../../features/history/report.js";
import { pathShown } from "../../features/history/tree/names.js";
import type { LogEntry } from "../../log/entry.js";
import { stoppedIn } from "../../log/stopped.js";
import { groupBy } from "../../model/groups.js";
import type { Outcome, Step } from "../../page/data.js";

type Call = TurnReport["calls"][number];
type Fact = TurnReport["facts"][number];

/** The journal keeps less of a subject than the log does. */
const COMPARED_OF_SUBJECT = 200;
const PATCH_FRAME = /^ ?\*\*\* (?:(?:Begin Patch|End Patch|End of File)\s*$\n?)?/gm;
const CHECK_FRAME = /^Hookline checked .* after your edit\. |:$/g;

const GATE_STEPS: Readonly<Record<GateResult, readonly [Outcome, string]>> = {
  "sent back": ["sent-back", "The work is not finished"],
  passed: ["passed", "Every condition is met"],
  "only old failures": ["passed", "Nothing new fails"],
  "the change was taken back": ["passed", "The change was taken back"],
  weakened: ["findings", "The checks now ask less"],
  "not checked": ["findings", "The work could not be checked"],
  unfinished: ["failed", "The agent stopped with the work unfinished"],
};

/** Oldest first. `logged` is the turn's part of the log. */
export function stepsOf({ calls, facts }: TurnReport, logged: readonly LogEntry[], root: string): Step[] {
  const unmatched = groupBy(calls, identityOf);
  const steps: Step[] = [];
  for (const entry of logged) {
    if (!entry.call) continue;
    if (entry.event === "PreToolUse") {
      const { subagent } = unmatched.get(identityOf(entry.call))?.shift() ?? {};
      steps.push({ ...callStep({ ...entry, ...entry.call, subagent }, root), ...whyItRan(entry), ...howToLift(entry) });
    } else if (entry.rule === "masking") {
      const subject = `A secret in the result of ${entry.call.tool} did not reach the model`;
      steps.push({ time: Date.parse(entry.time), outcome: "masked", actor: "Masking", subject, isCall: false });
    }
  }
  const rest = [...unmatched.values()].flat().map((call) => callStep(call, root));
  return [...steps, ...rest, ...facts.flatMap(checkSteps)].sort((a, b) => a.time - b.time);
}

function identityOf({ tool, subject }: Pick<Call, "tool" | "subject">): string {
  return `${tool} ${subject.slice(0, COMPARED_OF_SUBJECT)}`;
}

function callStep({ time, tool, subject, verdict, rule, reason, subagent }: Omit<Call, "key">, root: string): Step {
  const shown = subject.startsWith("*** ") ? subject.replace(PATCH_FRAME, "").trim() : pathShown(subject, root);
  return {
    time: Date.parse(time),
    outcome: verdict,
    actor: tool,
    subject: shown,
    isCall: true,
    rule,
    detail: reason,
    subagent,
  };
}

/** A refusal's last line tells the model what the user can do. */
function howToLift(entry: LogEntry): Pick<Step, "detail"> | undefined {
  const { verdict, reason = "" } = entry;
  const id = verdict === "deny" && stoppedIn(entry)?.id;
  if (!id) return undefined;
  return { detail: `${reason.slice(0, reason.lastIndexOf("\n") + 1)}To let it through once: \`hookline allow ${id}\`` };
}

/** For a call that a rule would have stopped. */
function whyItRan({ verdict, override, audited }: LogEntry): Pick<Step, "outcome" | "detail"> | undefined {
  if (verdict === "deny" || verdict === "ask") return undefined;
  if (override) return { outcome: "override", detail: `You lifted the refusal by \`${override.rule ?? "a hook"}\`.` };
  return audited && { outcome: "audit", detail: `\`${audited.join(", ")}\` would have stopped it, if enforced.` };
}

function checkSteps({ time, name, summary, data }: Fact): Step[] {
  const step = {
    time: Date.parse(time),
    isCall: false,
    detail: typeof data?.text === "string" ? data.text : undefined,
  };
  if (name === "check")
    return [{ ...step, outcome: "findings", actor: "After edit", subject: summary.replace(CHECK_FRAME, "") }];
  if (name !== GATE) return [];
  const [outcome, subject] = GATE_STEPS[summary as GateResult] ?? ["findings", summary];
  return [{ ...step, outcome, actor: "Stop gate", subject }];
}
