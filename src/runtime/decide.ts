import { AGENTS, isAgentName } from "../agents/registry.js";
import type { ToolTable } from "../dialects/tools/table.js";
import type { EventSite } from "../features/feature.js";
import { maskerFor } from "../features/masking/known-secrets.js";
import { noticesOf } from "../features/policy.js";
import { FEATURES } from "../features/registry.js";
import { entryFor } from "../log/entry.js";
import { appendToLog } from "../log/files.js";
import type { Capabilities } from "../model/capabilities.js";
import { attempt, messageOf } from "../model/errors.js";
import type { Event } from "../model/event.js";
import type { Environment, Roots } from "../model/roots.js";
import { combine, type Verdict } from "../model/verdict.js";
import { withCure } from "../system/store/access.js";
import { rehearsalFolder, rootsOf } from "../system/store/roots.js";
import { forgetIdleSessions, removeOlderThan, sessionFolder, untold } from "../system/store/session.js";
import { ALLOWANCE_LIFETIME_MS, allowancesFolder } from "./allowances.js";
import { Consultation, failureOf } from "./consult.js";
import { exchangeMail, fitDecision, roomBeside } from "./delivery.js";
import { Refusals } from "./refusals.js";
import { policySiteOf } from "./site.js";
import { filterTexts } from "./text-filters.js";
import { CLAIM_LIFETIME_MS, claimsFolder, isTakenByTwin, PROJECT_ENTRY } from "./twins.js";

export interface RuntimeOptions {
  readonly env: Environment;
  /** The folder under which `etc/` is looked up. */
  readonly systemRoot?: string;
  /** Names the installed entry that is calling. When two entries get one event, only one handles it. */
  readonly entry?: string;
  /** It is already settled that no other entry handles this event. */
  readonly isClaimed?: boolean;
  /** The agent's tools. Without them, a neutral rewrite cannot be applied. */
  readonly tools?: ToolTable;
  readonly now?: () => number;
  /** Ends the checks, hooks and judges that are under way. */
  readonly signal?: AbortSignal;
}

/** One event in, one verdict out, fitted to what the agent can do with it. Never rejects. */
export async function decide(reported: Event, capabilities: Capabilities, options: RuntimeOptions): Promise<Verdict> {
  const { env, now = Date.now, signal } = options;
  const started = process.hrtime.bigint();
  let event = reported;
  let site: EventSite;
  try {
    const roots = rootsOf(env, options.systemRoot);
    if (!options.isClaimed && isTakenByTwin(event, options.entry ?? PROJECT_ENTRY, roots, now())) return {};
    const place = await policySiteOf(event, roots, env);
    site = { ...place, capabilities, session: sessionFolder(roots, event), now, signal };
    event = await asCommand(event, site);
  } catch (error) {
    // No feature can run without a site, so the first of them has failed.
    const roots = attempt(() => rootsOf(env));
    return failureOf(FEATURES[0], event, withCure(error, roots));
  }

  const refusals = new Refusals(event, site);
  const consultation = new Consultation(event, site, refusals, options.tools);
  let verdict = await consultation.verdict();
  const room = roomBeside(verdict, event, capabilities);
  verdict = await filterTexts(fitDecision(event, verdict, room), site);
  verdict = combine(verdict, await filterTexts(await consultation.observe(verdict), site));
  // Nobody reads this answer, so what is waiting to be told must not go with it.
  if (signal?.aborted) return verdict;
  const warnings = [...noticesOf(consultation.site.policy), ...(await installationNotices(event, site))];
  const { notices: standing = [] } = await filterTexts({ notices: warnings }, site);
  try {
    const durationMs = Number(process.hrtime.bigint() - started) / 1e6;
    const entry = entryFor(event, verdict, { ...site, mask: maskerFor(site).mask }, durationMs);
    appendToLog(site, { ...entry, feature: consultation.featureOf(entry.rule) });
    verdict = combine(verdict, { notices: untold(standing, event, site.session) });
    verdict = exchangeMail(event, verdict, room, site.session);
    tidy(event, site.roots, now());
    if (isTimeToSend(event, site)) await (await import("./background.js")).startSending(event, site);
    // Last, so that a code is neither logged nor left in the mail.
    return combine(verdict, { notices: await refusals.offers() });
  } catch (error) {
    const context = capabilities.context.includes(event.type) ? verdict.context : [];
    const notices = [
      ...standing,
      `Hookline cannot write to ${site.roots.state}: ${messageOf(withCure(error, site.roots))}`,
    ];
    return combine({ ...verdict, context }, { notices });
  }
}

async function asCommand(event: Event, site: EventSite): Promise<Event> {
  const terminals = isAgentName(event.agent) ? AGENTS[event.agent].facts.terminals : undefined;
  if (!terminals || !("call" in event)) return event;
  const isConcerned = terminals.typedBy(event.call) || (event.type === "PostToolUse" && terminals.leftBy?.(event));
  return isConcerned ? (await import("./terminals.js")).withTypedText(event, terminals, site) : event;
}

async function installationNotices(event: Event, site: EventSite): Promise<string[]> {
  if (event.type !== "SessionStart") return [];
  try {
    const { missingEventNotices } = await import("./missing-events.js");
    return await missingEventNotices(event.agent, site);
  } catch (error) {
    return [`Hookline cannot tell which events are installed: ${messageOf(error)}`];
  }
}

/** When a turn ends, and at a conversation's start and end, which catch what an outage or an interruption left. */
function isTimeToSend({ type }: Event, { policy, env }: EventSite): boolean {
  if (!policy.log?.otlp || rehearsalFolder(env)) return false;
  return type === "Stop" || type === "StopFailure" || type === "SessionStart" || type === "SessionEnd";
}

function tidy(event: Event, roots: Roots, now: number): void {
  if (event.type !== "SessionStart" && event.type !== "UserPromptSubmit") return;
  removeOlderThan(claimsFolder(roots, event), now - CLAIM_LIFETIME_MS);
  if (event.type !== "SessionStart") return;
  removeOlderThan(allowancesFolder(roots), now - ALLOWANCE_LIFETIME_MS);
  forgetIdleSessions(roots, now);
}
