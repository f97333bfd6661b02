import type { ToolTable } from "../dialects/tools/table.js";
import type { EventSite, Feature, FeatureCode, FeatureContext } from "../features/feature.js";
import { withTouchedPolicies } from "../features/nested.js";
import { FEATURES } from "../features/registry.js";
import { messageOf } from "../model/errors.js";
import type { Event, EventOf } from "../model/event.js";
import { combine, failed, type Verdict } from "../model/verdict.js";
import { faultOf } from "../policy/load.js";
import { withCure } from "../system/store/access.js";
import { guardFailure, type Refusals, undecided } from "./refusals.js";
import { siteFor } from "./rehearsal.js";

const FIRST_WITH_ENTRIES = FEATURES.find(({ section }) => section.isList);

/** One event's way through the features: first `verdict`, then `observe`. Neither rejects. */
export class Consultation {
  private readonly answers = new Map<string, Verdict>();
  /** The event with its call as last rewritten. */
  private rewritten?: Event;

  constructor(
    private readonly event: Event,
    /** Its policy grows by those over the files that the event has touched. */
    public site: EventSite,
    private readonly refusals: Refusals,
    private readonly tools: ToolTable = [],
  ) {}

  async verdict(): Promise<Verdict> {
    const { event } = this;
    const fault = event.type === "PreToolUse" && faultOf(this.site.policy);
    if (fault) {
      const cure = "Every call is refused until the user mends that file. Tell them what is wrong with it.";
      return undecided("policy.invalid", `its policy cannot be read.\n${fault}`, cure);
    }
    let verdict = await this.refusals.hear();
    for (const feature of FEATURES) {
      // The features before it have found what the event touches.
      if (feature === FIRST_WITH_ENTRIES) verdict = combine(verdict, await this.widen(feature));
      if (verdict.decision === "deny" && !feature.seesRefusals) continue;
      let answer: Verdict;
      try {
        const { code, context } = (await this.open(feature, verdict)) ?? {};
        if (!code?.run || !context) continue;
        answer = this.refusals.settle(await code.run(event, context));
      } catch (error) {
        answer = failureOf(feature, event, withCure(error, this.site.roots));
      }
      if ((answer.updatedInput || answer.updatedAction) && event.type === "PreToolUse") {
        answer = await this.judgeRewrite(event, answer);
        // What was approved is no longer what will run.
        if (verdict.decision === "allow")
          verdict = { ...verdict, decision: undefined, reason: undefined, rule: undefined };
      }
      this.answers.set(feature.section.name, answer);
      verdict = combine(verdict, answer);
    }
    return verdict;
  }

  /** Shows the features what was decided, and gives the texts that they add. */
  async observe(decided: Verdict): Promise<Verdict> {
    const event = (decided.decision !== "deny" && this.rewritten) || this.event;
    let added: Verdict = {};
    for (const feature of FEATURES.filter(({ observes }) => observes)) {
      try {
        const { code, context } = (await this.open(feature, decided)) ?? {};
        const texts = context && (await code?.observe?.(event, { ...context, answers: this.answers }));
        added = combine(added, { context: texts?.context, notices: texts?.notices });
      } catch (error) {
        added = combine(added, failureNotice(feature, event, withCure(error, this.site.roots)));
      }
    }
    return added;
  }

  /** The section of the feature that gave this rule. */
  featureOf(rule: string | undefined): string | undefined {
    return rule && [...this.answers].find(([, answer]) => answer.rule === rule)?.[0];
  }

  private async widen(feature: Feature): Promise<Verdict> {
    try {
      this.site = await withTouchedPolicies(this.event, this.site);
      return {};
    } catch (error) {
      return failureNotice(feature, this.event, error);
    }
  }

  /** Undefined if the event is not for this feature. */
  private async open(
    feature: Feature,
    verdictSoFar: Verdict,
  ): Promise<{ code: FeatureCode; context: FeatureContext } | undefined> {
    const { event, site } = this;
    const heard = [
      ...feature.events(site.policy, event.agent),
      ...(feature.overhears?.(site.policy, event.agent) ?? []),
    ];
    if (!heard.includes(event.type)) return undefined;
    const own = feature.concerns?.(event, site.policy) !== false && siteFor(feature, site);
    if (!own) return undefined;
    const defer = async (data: unknown) => {
      const { startJob } = await import("./background.js");
      await startJob({ feature: feature.section.name, event, capabilities: site.capabilities, data }, site);
    };
    return { code: await feature.load(), context: { ...own, verdictSoFar, defer } };
  }

  /** Fits a rewrite to the agent's tool, and adds the verdicts on the call that results. */
  private async judgeRewrite(event: EventOf<"PreToolUse">, answer: Verdict): Promise<Verdict> {
    const explained = (verdict: Verdict): Verdict =>
      verdict.reason ? { ...verdict, reason: `A hook changed this call. ${verdict.reason}` } : verdict;
    try {
      const { fitRewrite, rewrittenCall } = await import("./rewrite.js");
      let verdict = fitRewrite(event.call, answer, this.tools);
      if (!verdict.updatedInput || verdict.decision === "deny") return verdict;
      const call = rewrittenCall(event, verdict.updatedInput, this.tools, this.site.roots.home);
      this.rewritten = { ...event, call };
      for (const feature of FEATURES) {
        const own = siteFor(feature, this.site);
        const judged = own && (await feature.judgeRewrite?.(call, own));
        if (judged) verdict = combine(verdict, this.refusals.settle(explained(judged)));
      }
      return verdict;
    } catch (error) {
      return combine(answer, explained(guardFailure(error)));
    }
  }
}

export function failureOf(feature: Feature, event: Event, error: unknown): Verdict {
  return feature.failsClosed && event.type === "PreToolUse"
    ? guardFailure(error)
    : failureNotice(feature, event, error);
}

function failureNotice({ section }: Feature, event: Event, error: unknown): Verdict {
  return failed(`Hookline: ${section.name} failed on ${event.type}, and the work goes on: ${messageOf(error)}`);
}
