import { fitToStore } from "../../log/entry.js";
import type { Verdict } from "../../model/verdict.js";
import type { Mask } from "../../secrets/masker.js";
import type { EventSite, ObserverContext } from "../feature.js";
import { maskerFor } from "../masking/known-secrets.js";
import type { Store } from "./store/store.js";
import { type CurrentTurn, conversationOf } from "./turns/conversation.js";
import { append, type Fact } from "./turns/journal.js";
import type { OpenCall } from "./turns/open.js";
import { readTurn } from "./turns/turn.js";

export const GATE = "gate";
/** The features that run the user's own commands, which may change files. */
const RUN_COMMANDS = ["after_edit", "before_stop", "hook"];

/** The summaries of the gate's facts. They are stored, and `hookline history --json` gives them, so they never change. */
export type GateResult =
  | "sent back"
  | "passed"
  | "only old failures"
  | "the change was taken back"
  | "weakened"
  | "not checked"
  | "unfinished";

const GATE_RESULTS: Readonly<Record<string, Omit<Fact, "name"> & { summary: GateResult }>> = {
  before_stop: { summary: "sent back" },
  "before_stop.passed": { summary: "passed" },
  "before_stop.old": { summary: "only old failures" },
  "before_stop.withdrawn": { summary: "the change was taken back" },
  "before_stop.weakened": { summary: "weakened", needsAttention: true },
  "before_stop.unchecked": { summary: "not checked", needsAttention: true },
  "before_stop.unfinished": { summary: "unfinished", needsAttention: true },
};

/** Keeps what the checks and the gate said with the turn. Tells whether any command of the user's may have run. */
export function recordAnswers(store: Store, turn: string, context: ObserverContext, call?: string): boolean {
  const { answers } = context;
  const { mask } = maskerFor(context);
  const [gate, check] = [answers.get("before_stop"), answers.get("after_edit")];
  const result = GATE_RESULTS[gate?.rule ?? ""];
  if (gate && result) append(store, turn, { type: "fact", name: GATE, ...result, data: { text: textOf(gate, mask) } });
  const findings = check && textOf(check, mask);
  if (findings) {
    const [summary = ""] = findings.split("\n");
    append(store, turn, { type: "fact", name: "check", summary, call, data: { text: findings } });
  }
  return RUN_COMMANDS.some((name) => answers.has(name));
}

/** The gate's commands as a call, so that a formatter among them does not make the turn's files look edited by another. */
export function checksOn(store: Store, turn: CurrentTurn, site: EventSite): OpenCall[] {
  const named = (readTurn(store, turn.id)?.changes ?? []).flatMap(({ path, isCertain }) => (isCertain ? { path } : []));
  const call = { key: "checks", turn: turn.id, conversation: conversationOf(site), startedAt: Date.now(), named };
  return named.length > 0 ? [{ ...call, phase: "running" }] : [];
}

function textOf({ reason, context = [], notices = [] }: Verdict, mask: Mask): string {
  return fitToStore([reason ?? [], context, notices].flat().join("\n"), mask);
}
