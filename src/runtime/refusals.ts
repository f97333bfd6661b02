import fs from "node:fs";
import type { EventSite } from "../features/feature.js";
import type { Capabilities } from "../model/capabilities.js";
import { messageOf, UserError } from "../model/errors.js";
import type { Event } from "../model/event.js";
import { failed, type Override, type Stopped, type Verdict } from "../model/verdict.js";
import { withCure } from "../system/store/access.js";
import { rehearsalFolder } from "../system/store/roots.js";
import { type Refusal, recordRefusal, refusalOf, refusalsFolder, spendAllowance } from "./allowances.js";
import { isRepeatedAfterPrompt, noteQuestion } from "./repeats.js";

/** The guard fails closed, naming the cause and the cure. */
export function undecided(rule: string, cause: string, cure: string): Verdict {
  return { decision: "deny", rule, reason: `Hookline refused this call (${rule}): ${cause}\n${cure}` };
}

export function guardFailure(error: unknown): Verdict {
  const cure =
    error instanceof UserError
      ? "Tell the user, who can mend this."
      : "Try a simpler form of the call. If that fails too, tell the user: `hookline doctor` checks the installation, and `hookline uninstall` switches the guard off.";
  return undecided("guard.failed", `the guard could not judge it: ${messageOf(error)}`, cure);
}

/** One event's dealings with refusals that a person can lift. */
export class Refusals {
  private liftedBy?: Override["by"];
  private isRepeated?: boolean;
  private waiting?: Refusal;

  constructor(
    private readonly event: Event,
    private readonly site: EventSite,
  ) {}

  /** What the event says about the conversation's earlier refusals. Most conversations have had none. */
  async hear(): Promise<Verdict> {
    const { event, site } = this;
    if (!fs.existsSync(refusalsFolder(site.session))) return {};
    try {
      return await (await import("./consent.js")).hear(event, site);
    } catch (thrown) {
      const error = withCure(thrown, site.roots);
      if (event.type === "PreToolUse") return guardFailure(error);
      return failed(`Hookline cannot read this conversation's refusals: ${messageOf(error)}`);
    }
  }

  /**
   * Settles a feature's verdict: a refusal that a person has lifted is dropped, a repeated one becomes a question, and
   * any other learns how to be lifted. Where the agent cannot ask, a question becomes such a refusal.
   */
  settle(verdict: Verdict): Verdict {
    const { event, site } = this;
    const cannotAsk = verdict.decision === "ask" && !site.capabilities.ask;
    if (event.type !== "PreToolUse" || !(cannotAsk || (verdict.decision === "deny" && verdict.liftable)))
      return verdict;
    const refusing = (advice: string): Verdict => ({
      ...verdict,
      decision: "deny",
      reason: [verdict.reason, advice].filter(Boolean).join("\n"),
    });
    try {
      const refusal = refusalOf(event.call, verdict, site);
      this.liftedBy ??= spendAllowance(event.call, refusal, site);
      if (this.liftedBy)
        return {
          ...verdict,
          decision: undefined,
          reason: undefined,
          override: { rule: verdict.rule, by: this.liftedBy },
        };
      recordRefusal(refusal, site);
      const stopped = { id: refusal.id, ruled: cannotAsk ? "ask" : "deny" } as const;
      this.isRepeated ??= site.capabilities.ask && isRepeatedAfterPrompt(refusal, site.session);
      if (this.isRepeated) {
        noteQuestion(event.call, refusal, site.session);
        return { ...verdict, decision: "ask", reason: questionFor(verdict), stopped };
      }
      this.waiting ??= refusal;
      return { ...refusing(adviceFor(stopped, site.capabilities)), stopped };
    } catch (error) {
      return refusing(
        `It cannot be let through with \`hookline allow\`, since Hookline's state is out of reach: ${messageOf(withCure(error, site.roots))}`,
      );
    }
  }

  /** The notice that shows the person a code for the call that was refused, where the agent keeps it from the model. */
  async offers(): Promise<string[]> {
    const { waiting, event, site } = this;
    if (!waiting || !site.capabilities.confides || rehearsalFolder(site.env)) return [];
    return [(await import("./consent.js")).codeNotice(waiting, event, site)];
  }
}

/** The first line says what is at stake. The rest is advice for the model. */
function questionFor({ reason = "" }: Verdict): string {
  return reason.replace(/^Hookline refused this call/, "Hookline refused this before").replace(/\n.*/s, "");
}

function adviceFor({ id, ruled }: Stopped, { ask, confides }: Capabilities): string {
  const ways = [
    ask && "tell you so, and be asked when you repeat the call",
    confides && "type the line that Hookline has shown to them alone",
    `run \`hookline allow ${id}\` in their own terminal`,
  ];
  const how = ways.filter(Boolean).join(", or ");
  return ruled === "ask"
    ? `This needs the user's approval. Ask them to ${how}, then repeat the same call.`
    : `If the user wants exactly this, they can ${how}.`;
}
