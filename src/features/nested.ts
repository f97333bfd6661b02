// A repository may hold several policies, each with a folder of its own.
import path from "node:path";
import { Disk } from "../effects/disk.js";
import type { Analysis } from "../effects/index.js";
import { parentOf, slashed } from "../effects/paths.js";
import { attempt } from "../model/errors.js";
import type { Event } from "../model/event.js";
import type { ToolCall } from "../model/tool-call.js";
import { hasConfirmed, mergeSections } from "../policy/load.js";
import type { Policy } from "../policy/policy.js";
import { findCheckout } from "../system/store/project.js";
import type { EventSite } from "./feature.js";
import { NearbyPolicies } from "./guard/nearby.js";

declare module "../policy/policy.js" {
  interface Policy {
    /** A trusted policy lies below the repository's root. Known only for the events after which its checks may run. */
    readonly hasPackages?: boolean;
  }
}

/** `site`, with the checks and hooks of this checkout's other policies that lie over what the event has touched. */
export async function withTouchedPolicies<Site extends EventSite>(event: Event, site: Site): Promise<Site> {
  const isAfterWork = event.type === "PostToolUse" || event.type === "Stop" || event.type === "SubagentStop";
  if (event.type !== "PreToolUse" && !(isAfterWork && site.policy.hasPackages)) return site;
  const analysis = "call" in event && event.call ? await analysisOf(event.call, site) : undefined;
  const folders = await touchedPolicies(event, site, analysis);
  if (folders.length === 0) return site;
  const { policy, project, roots } = site;
  await hasConfirmed(
    folders.map((folder) => policy.layersAt(folder).standing),
    site,
  );
  const read = folders.map(policy.layersAt);
  const lists = policy.known.filter(({ isList }) => isList);
  const more = mergeSections(
    lists,
    read.flatMap(({ layers }) => layers),
    { project, roots, asWritten: false },
  );
  const added = Object.entries(more).map(([key, items]) => [key, [policy[key as keyof Policy], items].flat()]);
  // A broken policy elsewhere in the repository is no reason to refuse every call.
  const problems = read
    .flatMap((each) => each.problems)
    .map((problem) => (problem.severity === "fatal" ? { ...problem, severity: "error" as const } : problem));
  const widened: Policy = {
    ...policy,
    ...Object.fromEntries(added),
    standings: [...policy.standings, ...read.map(({ standing }) => ({ ...standing, isNearby: true }))],
    problems: [...policy.problems, ...problems],
  };
  return { ...site, policy: widened };
}

async function analysisOf(call: ToolCall, site: EventSite): Promise<Analysis | undefined> {
  const { analyse } = await import("../agents/effects.js");
  return attempt(() => analyse(call, site));
}

/** Their folders, outermost first. */
async function touchedPolicies(event: Event, site: EventSite, analysis?: Analysis): Promise<string[]> {
  const byCall = analysis ? new NearbyPolicies(site, analysis.disk).touchedBy(analysis) : [];
  const folders = [...new Set([...byCall, ...(event.type === "PreToolUse" ? [] : await overChanges(event, site))])];
  if (folders.length === 0) return folders;
  const checkout = findCheckout(site.project.root);
  return folders.filter((folder) =>
    checkout ? findCheckout(folder) === checkout : folder.startsWith(site.project.root + path.sep),
  );
}

async function overChanges(event: Event, site: EventSite): Promise<string[]> {
  const { filesChangedBy, turnSoFar } = await import("./history/changes.js");
  const changed = () => (event.type === "PostToolUse" ? filesChangedBy(event, site) : turnSoFar(event, site).files);
  const files = site.policy.history?.enabled === false ? [] : changed();
  const nearby = new NearbyPolicies(site, new Disk());
  return files.flatMap((file) => nearby.over(parentOf(slashed(file.path))).toReversed());
}
