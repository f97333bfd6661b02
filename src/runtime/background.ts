import fs from "node:fs";
import path from "node:path";
import type { EventSite, FeatureContext, PolicySite } from "../features/feature.js";
import { maskerFor } from "../features/masking/known-secrets.js";
import { withTouchedPolicies } from "../features/nested.js";
import { FEATURES } from "../features/registry.js";
import { entryFor } from "../log/entry.js";
import { appendToLog } from "../log/files.js";
import type { Capabilities } from "../model/capabilities.js";
import { messageOf } from "../model/errors.js";
import type { Event } from "../model/event.js";
import type { Roots } from "../model/roots.js";
import { failed, type Verdict } from "../model/verdict.js";
import { startDetached } from "../system/process/detach.js";
import { withCure } from "../system/store/access.js";
import { selfCommand } from "../system/store/installation.js";
import { post } from "../system/store/mailbox.js";
import { writePrivate } from "../system/store/private.js";
import { rehearsalFolder } from "../system/store/roots.js";
import { sessionFolder, untold } from "../system/store/session.js";
import { policySiteOf } from "./site.js";
import { filterTexts } from "./text-filters.js";

/** Stands in place of a feature's name for the job that sends the log. */
const SENDING = "log";

export interface Job {
  readonly feature: string;
  readonly event: Event;
  readonly capabilities: Capabilities;
  readonly data: unknown;
}

/**
 * Starts `hookline background`. The job is its input: a file, since a pipe would tie it to this process, and one that
 * has already lost its name, since an event may hold a secret.
 */
export async function startJob(job: Job, { project, roots, env }: PolicySite): Promise<void> {
  const text = JSON.stringify({ ...job, roots });
  // `hookline test` has to see how the job ends, and then removes its folder.
  if (rehearsalFolder(env)) return runJob(text);
  const file = path.join(sessionFolder(roots, job.event), `job-${Math.random().toString(36).slice(2)}.json`);
  writePrivate(file, text, "wx");
  const stdin = fs.openSync(file, "r");
  try {
    fs.unlinkSync(file);
    const [node, script] = selfCommand();
    await startDetached(node, [script, "background"], { cwd: project.root, env, stdin });
  } finally {
    fs.closeSync(stdin);
  }
}

export function startSending(event: Event, site: EventSite): Promise<void> {
  return startJob({ feature: SENDING, event, capabilities: site.capabilities, data: undefined }, site);
}

export async function runJob(text = fs.readFileSync(0, "utf8")): Promise<void> {
  const { roots, ...job } = JSON.parse(text) as Job & { roots: Roots };
  const started = Date.now();
  const site = await policySiteOf(job.event, roots, process.env);
  const own: FeatureContext = {
    ...site,
    capabilities: job.capabilities,
    session: sessionFolder(roots, job.event),
    verdictSoFar: {},
    now: Date.now,
    defer: (data) => startJob({ ...job, data }, site),
  };
  if (job.feature === SENDING) return send(job.event, own);
  const context = await withTouchedPolicies(job.event, own).catch(() => own);
  const verdict = await filterTexts(await perform(job, context), site);
  for (const text of verdict.context ?? []) post(context.session, "context", text);
  for (const text of verdict.notices ?? []) post(context.session, "notices", text);
  const entry = entryFor(
    job.event,
    { ...verdict, rule: verdict.rule ?? job.feature },
    { ...context, mask: maskerFor(site).mask },
    Date.now() - started,
  );
  appendToLog(site, { ...entry, background: true });
}

/** It logs nothing of its own, since that would have to be sent in turn. A failure is told once in a conversation. */
async function send(event: Event, site: EventSite): Promise<void> {
  const { mask } = maskerFor(site);
  try {
    await (await import("../log/send.js")).sendLog(site, mask);
  } catch (error) {
    const closed = withCure(error, site.roots);
    const cause = closed === error ? `it ${messageOf(error)}` : messageOf(closed);
    const notice = mask(`Hookline keeps its log for later, since ${cause}`);
    for (const text of untold([notice], event, site.session)) post(site.session, "notices", text);
  }
}

async function perform(job: Job, context: FeatureContext): Promise<Verdict> {
  try {
    const code = await FEATURES.find(({ section }) => section.name === job.feature)?.load();
    if (!code?.background) throw new Error("this version of Hookline has no such background work");
    return await code.background(job.event, context, job.data);
  } catch (error) {
    return failed(`Hookline: ${job.feature} failed in the background: ${messageOf(withCure(error, context.roots))}`);
  }
}
