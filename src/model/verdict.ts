import type { ToolAction } from "./tool-call.js";

export type Decision = "allow" | "ask" | "deny";

/** Hookline's answer to one event. An empty verdict has no opinion. */
export interface Verdict {
  /**
   * `deny` refuses a call or a prompt, rejects a tool's result, or sends a stopping agent back to work.
   * `allow` also answers the agent's permission prompt.
   */
  readonly decision?: Decision;
  /** For the model: why, and what to do instead. */
  readonly reason?: string;
  /** The id of the rule or feature that decided. */
  readonly rule?: string;
  /** Set when `hookline allow` can lift the refusal. */
  readonly liftable?: boolean;
  /** Set when a refusal waits for a person to lift it. */
  readonly stopped?: Stopped;
  /** Set when a person has lifted a refusal. */
  readonly override?: Override;
  /** The ids of the audited rules that would have stopped it. They decide nothing. */
  readonly audited?: readonly string[];
  /** Replaces the call's arguments, in the agent's own names. */
  readonly updatedInput?: Readonly<Record<string, unknown>>;
  /** The same in neutral terms: the call's tool does this instead. It applies on top of `updatedInput`. */
  readonly updatedAction?: ToolAction;
  /** What the model gets in place of a tool's result, in the shape of the event's `response`. */
  readonly updatedResult?: unknown;
  /** Text for the model. */
  readonly context?: readonly string[];
  /** Text for the user. */
  readonly notices?: readonly string[];
  /** The first of the notices that tells of a feature or a hook that broke. */
  readonly failure?: string;
  /** Ends the turn, for this reason. */
  readonly halt?: string;
}

export interface Stopped {
  /** For `hookline allow`. */
  readonly id: string;
  /** The rule's own decision. An agent that cannot ask is refused instead, and a repeated refusal becomes a question. */
  readonly ruled: "ask" | "deny";
}

export interface Override {
  /** The rule that had refused. */
  readonly rule?: string;
  /** `hookline allow`, the prompt `allow CODE`, or a yes to the agent's own question. */
  readonly by: "command" | "code" | "answer";
}

/** Tells the user that a feature or a hook broke. */
export function failed(notice: string): Verdict {
  return { notices: [notice], failure: notice };
}

const SEVERITY = { allow: 1, ask: 2, deny: 3 };

/** The stricter decision wins and, between equals, the earlier. Texts add up; the later rewrite stands. */
export function combine(earlier: Verdict, later: Verdict): Verdict {
  const severity = (verdict: Verdict) => (verdict.decision ? SEVERITY[verdict.decision] : 0);
  const decisive = severity(later) > severity(earlier) ? later : earlier;
  const bothDeny = earlier.decision === "deny" && later.decision === "deny";
  const rewriting = later.updatedInput || later.updatedAction ? later : earlier;
  return {
    decision: decisive.decision,
    reason: bothDeny ? [earlier.reason, later.reason].filter(Boolean).join("\n\n") : decisive.reason,
    rule: decisive.rule ?? later.rule,
    liftable: decisive.liftable,
    stopped: decisive.stopped,
    override: earlier.override ?? later.override,
    audited: earlier.audited ?? later.audited,
    updatedInput: rewriting.updatedInput,
    updatedAction: rewriting.updatedAction,
    updatedResult: later.updatedResult ?? earlier.updatedResult,
    context: [...(earlier.context ?? []), ...(later.context ?? [])],
    notices: [...(earlier.notices ?? []), ...(later.notices ?? [])],
    failure: earlier.failure ?? later.failure,
    halt: earlier.halt ?? later.halt,
  };
}
