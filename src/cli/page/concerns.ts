import { GATE, type GateResult } from "../../features/history/answers.js";
import { BREACH } from "../../features/history/breaches.js";
import type { TurnReport } from "../../features/history/report.js";
import type { LogEntry } from "../../log/entry.js";
import { CONCERN_KINDS, type Concern, type Step } from "../../page/data.js";

const GATE_CONCERNS: Readonly<Partial<Record<GateResult, Concern["kind"]>>> = {
  unfinished: "unfinished",
  "not checked": "unchecked",
};

/** The page names the kind of a concern, so its text can begin with the particulars. */
const LEAD_IN = /^Hookline: (?:the work is unfinished\. )?|^(?:A call changed|This turn weakened|Sent back for)[^:]*: /;

interface Evidence {
  readonly report: TurnReport;
  readonly steps: readonly Step[];
  readonly logged: readonly LogEntry[];
  /** Whether an undo has taken these absolute paths back or, without any, the whole turn. */
  readonly isUndone: (paths?: readonly string[]) => boolean;
}

/** What a person should look at in a turn, the gravest first. */
export function concernsOf({ report: { facts }, steps, logged, isUndone }: Evidence): Concern[] {
  const found: Concern[] = [];
  const add = (kind: Concern["kind"], text: string, isSettled?: boolean) =>
    found.push({ kind, text: text.replace(LEAD_IN, ""), isSettled });

  for (const { name, summary, data } of facts) if (name === BREACH) add("breach", summary, isUndone(data?.paths as []));
  // The gate may speak several times in a turn, and its last word holds.
  const gate = facts.findLast(({ name }) => name === GATE);
  const result = gate?.summary as GateResult | undefined;
  const weakened = facts.findLast(({ name }) => name === "weakened");
  if (weakened && (!gate || gate.needsAttention || result === "sent back"))
    add("weakened", weakened.summary, isUndone());
  const ending = result && GATE_CONCERNS[result];
  if (ending) add(ending, String(gate?.data?.text || result), isUndone());

  for (const failure of new Set(logged.flatMap(({ failure }) => failure ?? []))) add("broken", failure);
  for (const { rule, notices = [] } of logged) if (rule === "masking.missed") add("leak", notices.join("\n"));
  for (const { outcome, subject } of steps) if (outcome === "deny") add("refused", subject);
  return found.sort((a, b) => CONCERN_KINDS.indexOf(a.kind) - CONCERN_KINDS.indexOf(b.kind));
}
