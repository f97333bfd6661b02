import type { Event, EventType } from "../model/event.js";
import type { Shell, ToolAction, ToolCall } from "../model/tool-call.js";
import type { Decision, Override, Stopped, Verdict } from "../model/verdict.js";
import type { Policy } from "../policy/policy.js";
import type { Mask } from "../secrets/masker.js";
import { checkoutAt } from "../system/store/checkout.js";

const LONGEST_NAME = 200;
const LONGEST_TEXT = 4000;
/** Text is masked before it is cut, so that the cut leaves no half of a credential. This much extra is enough for that. */
const MASKING_MARGIN = 4000;

/** One line of the log. */
export interface LogEntry {
  readonly version: 1;
  readonly id: string;
  readonly time: string;
  readonly agent: string;
  readonly session: string;
  /** The agent's own name for an event that has no neutral one. */
  readonly event: EventType | (string & {});
  readonly verdict: Decision | "pass";
  readonly durationMs: number;
  readonly rule?: string;
  /** The policy section of the feature whose rule that is. */
  readonly feature?: string;
  readonly reason?: string;
  /** Read it with `stoppedIn`. */
  readonly stopped?: Stopped;
  readonly override?: Override;
  /** The ids of the audited rules that would have stopped it. */
  readonly audited?: readonly string[];
  readonly repository?: string;
  readonly branch?: string;
  /** The digest of the policy in force. */
  readonly policy?: string;
  readonly notices?: readonly string[];
  /** The notice that tells of a feature or a hook that broke. */
  readonly failure?: string;
  readonly call?: LoggedCall;
  /** It reports work that went on after the agent had its answer. */
  readonly background?: boolean;
}

/** What a call was aimed at. File contents and prompts are never logged. */
export interface LoggedCall {
  readonly tool: string;
  readonly kind: ToolAction["kind"];
  readonly cwd: string;
  /** Left out for a POSIX shell. */
  readonly shell?: Shell;
  /** The command, the path, a patch's headers, or another tool's arguments as JSON. */
  readonly subject: string;
}

interface Circumstances {
  readonly policy: Policy;
  readonly now: () => number;
  readonly mask: Mask;
}

export function entryFor(
  event: Event,
  verdict: Verdict,
  { policy, now, mask }: Circumstances,
  durationMs: number,
): LogEntry {
  const checkout = checkoutAt("call" in event ? event.call.cwd : event.cwd);
  return {
    version: 1,
    id: Math.random().toString(36).slice(2, 10),
    time: new Date(now()).toISOString(),
    agent: event.agent,
    session: event.sessionId.slice(0, LONGEST_NAME),
    event: event.type === "Other" ? event.name.slice(0, LONGEST_NAME) : event.type,
    verdict: verdict.decision ?? "pass",
    durationMs: Math.round(durationMs * 10) / 10,
    repository: checkout?.repository.slice(0, LONGEST_NAME),
    branch: checkout?.branch?.slice(0, LONGEST_NAME),
    policy: policy.digest,
    rule: verdict.rule ?? verdict.override?.rule,
    stopped: verdict.stopped,
    override: verdict.override,
    audited: verdict.audited,
    reason: verdict.reason && fitToStore(verdict.reason, mask),
    failure: verdict.failure && fitToStore(verdict.failure, mask),
    notices: verdict.notices?.length ? verdict.notices.map((notice) => fitToStore(notice, mask)) : undefined,
    call: "call" in event ? loggedCall(event.call, mask) : undefined,
  };
}

export function loggedCall(call: ToolCall, mask: Mask): LoggedCall {
  return {
    tool: call.name.slice(0, LONGEST_NAME),
    kind: call.kind,
    cwd: fitToStore(call.cwd, mask),
    shell: call.kind === "shell" && call.shell !== "posix" ? call.shell : undefined,
    subject: fitToStore(subjectOf(call), mask),
  };
}

function subjectOf(call: ToolCall): string {
  if (call.kind === "shell") return call.command;
  if (call.kind === "patch") return call.patch.match(/^ ?\*\*\* .*/gm)?.join("\n") ?? "";
  return "path" in call ? call.path : JSON.stringify(call.input);
}

export function fitToStore(text: string, mask: Mask): string {
  const masked = mask(text.slice(0, LONGEST_TEXT + MASKING_MARGIN));
  return text.length > LONGEST_TEXT ? `${masked.slice(0, LONGEST_TEXT)}…` : masked;
}
