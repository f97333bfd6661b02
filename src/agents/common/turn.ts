import type { EventType } from "../../model/event.js";
import { combine, type Verdict } from "../../model/verdict.js";

const SENT_BACK = "Hookline sent this turn back:";

/** A Stop refusal, marked for the agents that hand it to their prompt event as if a person had typed it. */
export function asFeedback(reason: string | undefined): string {
  return `${SENT_BACK}\n${reason}`;
}

/** `wasSent` is for an agent that puts words of its own first. Without it, a prompt that quotes feedback would count. */
export function isFeedback(prompt: string, wasSent = false): boolean {
  return wasSent ? prompt.split("\n").includes(SENT_BACK) : prompt.startsWith(`${SENT_BACK}\n`);
}

/** The nearest thing to ending the turn, for an agent that has no answer for it. */
export function withoutHalt(type: EventType, { halt, ...verdict }: Verdict): Verdict {
  if (halt === undefined) return verdict;
  if (type === "UserPromptSubmit") return { ...verdict, decision: "deny", reason: halt };
  const told = { notices: [`A hook ended the turn: ${halt}`] };
  if (type === "Stop" || type === "SubagentStop") return combine({ ...verdict, decision: undefined }, told);
  return combine(verdict, { ...told, context: [`A hook asks you to stop here and end your turn: ${halt}`] });
}
