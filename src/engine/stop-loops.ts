import type { DialectName } from "../dialects/hook.js";
import type { Outcome } from "../dialects/outcome.js";
import type { JsonObject } from "../model/json.js";
import type { Environment } from "../model/roots.js";

const CLAUDE_CODE_CAP = 8;
const TOOL_EVENTS = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch"];
const TURN_BOUNDARIES = ["UserPromptSubmit", "Interrupt", "StopFailure", "SessionEnd"];

/** Claude Code's cap on continuations in a row. Codex has none. */
export function agentCapOf(agent: DialectName, env: Environment): number {
  if (agent === "codex") return Number.POSITIVE_INFINITY;
  const written = Number.parseInt(env.CLAUDE_CODE_STOP_HOOK_BLOCK_CAP ?? "", 10);
  return Number.isNaN(written) ? CLAUDE_CODE_CAP : written > 0 ? written : Number.POSITIVE_INFINITY;
}

/** Counts how often hooks have sent the agent, and each subagent, back to work in its current turn. */
export class StopLoops {
  readonly #counts = new Map<unknown, { inTurn: number; inRow: number }>();

  constructor(private readonly hostCap = Number.POSITIVE_INFINITY) {}

  isActive({ agent_id }: JsonObject): boolean {
    return this.#counts.has(agent_id);
  }

  observe(event: string, { agent_id }: JsonObject): void {
    const count = this.#counts.get(agent_id);
    if (count && TOOL_EVENTS.includes(event)) count.inRow = 0;
    if (count && TURN_BOUNDARIES.includes(event)) this.#counts.delete(agent_id);
  }

  /** The turn that a background hook starts counts as a continuation. */
  wake(): void {
    if (!this.#counts.has(undefined)) this.#counts.set(undefined, { inTurn: 1, inRow: 0 });
  }

  /** The outcome of a Stop or SubagentStop, overruled if it goes past a cap. */
  settle(outcome: Outcome, { agent_id }: JsonObject, agentCap: number): Outcome {
    const { inTurn, inRow } = this.#counts.get(agent_id) ?? { inTurn: 0, inRow: 0 };
    this.#counts.delete(agent_id);
    if (!outcome.continued) return outcome;
    if (inTurn < this.hostCap && inRow < agentCap) {
      this.#counts.set(agent_id, { inTurn: inTurn + 1, inRow: inRow + 1 });
      return outcome;
    }
    const notice = `Hooks have sent the agent back to work ${inTurn} times in this turn, so it was allowed to stop.`;
    const { reason: _reason, reasons: _reasons, feedback: _feedback, ...rest } = outcome;
    return {
      ...rest,
      blocked: false,
      continued: false,
      context: [],
      systemMessages: [...outcome.systemMessages, notice],
    };
  }
}
