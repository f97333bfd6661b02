// The policies that are not the conversation's own, but lie over something that a call touches.
import path from "node:path";
import type { Disk } from "../../effects/disk.js";
import type { Analysis } from "../../effects/index.js";
import { isOneOf } from "../../effects/options.js";
import { childOf, isWithin, nameOf, parentOf, resolved, slashed } from "../../effects/paths.js";
import { isKnown } from "../../effects/unknown.js";
import { writtenIn } from "../../policy/layers.js";
import type { FromLayer } from "../../policy/policy.js";
import { originOf } from "../../policy/section.js";
import { hasTrustedPackages, trustFile } from "../../policy/trust.js";
import { findCheckout, POLICY_FILE, projectBeside } from "../../system/store/project.js";
import { statOf } from "../../system/store/read.js";
import type { PolicySite } from "../feature.js";
import { type GuardSettings, guardSection, guardsIn } from "./section.js";

const LONGEST_PATH = 4096;

/** Finds the folders of such policies. Each folder is looked into once. */
export class NearbyPolicies {
  private readonly found = new Map<string, readonly string[]>();
  private readonly own: readonly string[];

  /** Where trusted policies may lie: the checkout's top, or "" if it has none below that. */
  private trustedUnder: string | undefined;
  /** A view of its own, so as not to use up the limit on listing. */
  private listing: Disk | undefined;

  constructor(
    private readonly site: PolicySite,
    private readonly disk: Disk,
  ) {
    this.own = site.policy.standings.flatMap(({ folder, isNearby }) => (isNearby ? [] : slashed(folder)));
  }

  /** Innermost first, and in the system's own spelling, under which trust is stored. */
  over(folder: string): readonly string[] {
    if (this.own.includes(folder) || folder === parentOf(folder) || folder.length > LONGEST_PATH) return [];
    let folders = this.found.get(folder);
    if (!folders) {
      // A policy in an installed package is there to be extended.
      const hasPolicy =
        isKnown(folder) &&
        !folder.includes("/node_modules/") &&
        (this.disk.typeOf(childOf(folder, POLICY_FILE)) || this.hasTrustedCopy(folder));
      folders = [...(hasPolicy ? [path.normalize(folder)] : []), ...this.over(parentOf(folder))];
      this.found.set(folder, folders);
    }
    return folders;
  }

  /** Those further down. */
  under(top: string): string[] {
    this.listing ??= this.disk.asFound();
    const files = [...this.listing.tree(top, (folder) => !isOneOf(nameOf(folder), "node_modules .git"))];
    const folders = files.filter((file) => nameOf(file) === POLICY_FILE).map(parentOf);
    return folders.filter((folder) => folder !== top && !this.own.includes(folder)).map(path.normalize);
  }

  /** A policy's trusted copy applies until its removal is trusted too. */
  private hasTrustedCopy(folder: string): boolean {
    const { project, roots } = this.site;
    this.trustedUnder ??= slashed((hasTrustedPackages(project, roots) && findCheckout(project.root)) || "");
    if (!this.trustedUnder || !isWithin(folder, this.trustedUnder) || !this.disk.typeOf(folder)) return false;
    return statOf(trustFile(projectBeside(project, path.normalize(folder)), roots)) !== undefined;
  }

  /** Those over the files that a call touches, and over the folders in which it runs a program. Outermost first. */
  touchedBy({ touches, runs, disk }: Analysis): string[] {
    const folders = new Set([
      ...touches.flatMap(({ host, real, recursive }) => (host ? [] : recursive ? real : parentOf(real))),
      ...runs.flatMap(({ host, cwd, worksIn = [] }) => (host ? [] : [cwd, ...worksIn])),
    ]);
    const real = (folder: string) => (isKnown(folder) && !this.own.includes(folder) ? disk.real(folder) : folder);
    return [...new Set([...folders].flatMap((folder) => this.over(real(folder)).toReversed()))];
  }
}

export function guardsAt(folder: string, { policy }: PolicySite): FromLayer<GuardSettings>[] {
  return guardsIn(writtenIn(policy.layersAt(folder).layers, guardSection));
}

/** `site`, with what such policies refuse of this call. They allow nothing, and their paths are judged file by file. */
export function withNearbyGuards(
  site: PolicySite,
  analysis: Analysis,
  nearby = new NearbyPolicies(site, analysis.disk),
): PolicySite {
  const { policy, project } = site;
  const folders = nearby
    .touchedBy(analysis)
    .filter((folder) => !policy.guard.some((section) => section.folder === folder));
  if (folders.length === 0) return site;
  const refusals = folders
    .flatMap((folder) => guardsAt(folder, site))
    .map((each) => ({ ...guardSection.beforeTrust?.(each), read_only: [], secret: [], ...originOf(each) }));
  // Nobody should have to install another repository's packages in order to look at it.
  const incomplete = folders
    .map((folder) => ({ ...policy.layersAt(folder).standing, isNearby: true }))
    .filter(({ unread, folder }) => unread?.length && findCheckout(folder) === findCheckout(project.root));
  const [guard, standings] = [policy.guard.concat(refusals), policy.standings.concat(incomplete)];
  return { ...site, policy: { ...policy, guard, standings } };
}

/** Whether a call changes to a folder under another checkout's policy, as that of another worktree is. */
export function entersPolicyFolder({ runs, disk }: Analysis, site: PolicySite): boolean {
  return runs.some(({ program, args, cwd }) => {
    if (!isOneOf(program, "cd pushd")) return false;
    const [folder] = new NearbyPolicies(site, disk).over(resolved(cwd, args.at(-1) ?? "."));
    return folder !== undefined && findCheckout(folder) !== findCheckout(site.project.root);
  });
}
