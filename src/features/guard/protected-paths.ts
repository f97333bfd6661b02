import type { Disk } from "../../effects/disk.js";
import type { Touch } from "../../effects/index.js";
import { isOneOf } from "../../effects/options.js";
import { childOf, isWithin, nameOf, parentOf, REMOTE_HOME, slashed } from "../../effects/paths.js";
import { isExcluded } from "../../effects/patterns/wildcard.js";
import type { FromLayer, Origin, Policy } from "../../policy/policy.js";
import { originOf, outranks } from "../../policy/section.js";
import { findCheckout } from "../../system/store/project.js";
import type { PolicySite } from "../feature.js";
import { holdsCredential, holdsOnlyCertificates } from "./credentials/places.js";
import { aboutTouch, type GuardFinding, searchedFolder } from "./finding.js";
import { guardsAt, NearbyPolicies } from "./nearby.js";
import { type ListedPattern, parsePathList } from "./path-list.js";
import { isGenerated, isTemporary } from "./places.js";
import { isDefaultSecret, isEnvFile, isSecretFolder } from "./secrets.js";
import type { GuardSettings } from "./section.js";
import { enablersOf } from "./switches.js";
import { TOO_MANY_FILES } from "./uncommitted.js";

/** A folder with this share of secrets, such as certs/, stands for them. */
const SECRET_SHARE = 0.5;

interface PathRule extends ListedPattern {
  readonly key: "read_only" | "secret" | "not_secret";
  readonly source: NonNullable<GuardFinding["source"]>;
}

/** Judges file effects by `read_only`, `secret` and the default secrets. */
export class ProtectedPaths {
  private own: readonly PathRule[] | undefined;
  readonly nearby: NearbyPolicies;
  private readonly byFolder = new Map<string, readonly PathRule[]>();
  /** A search of the folder at hand met the limit on listing. */
  private wasCutShort = false;

  constructor(
    private readonly site: PolicySite,
    private readonly disk: Disk,
  ) {
    this.nearby = new NearbyPolicies(site, disk);
  }

  findingsFor(touch: Touch): GuardFinding[] {
    const folder = touch.recursive ? touch.real : parentOf(touch.real);
    const entries = touch.host ? [] : this.entriesOver(folder).concat(this.entriesUnder(touch));
    const findings: GuardFinding[] = [];
    this.wasCutShort = false;
    const isHarmless = isHarmlessToSecret(touch);
    for (const entry of entries) {
      const { key, source } = entry;
      const isExempt = key === "not_secret" || (key === "read_only" ? touch.kind === "read" : isHarmless);
      if (isExempt) continue;
      const file = this.reached(touch, entry);
      if (!file && touch.isUnseen && entry.pattern.mayLieUnder(searchedFolder(touch)))
        findings.push({ ...this.unsureOf(touch, searchedFolder(touch)), source });
      if (!file || (key === "secret" && source.layer !== "admin" && isExcepted(file, entries, [source]))) continue;
      const rule = key === "secret" ? "path.secret" : "path.read-only";
      findings.push({ ...aboutTouch(rule, touch, this.site, file), source });
    }
    const secret = isHarmless ? undefined : this.defaultSecret(touch, entries);
    if (secret) findings.push(aboutTouch("path.secret", touch, this.site, secret));
    if (this.wasCutShort && touch.kind !== "read" && !isGenerated(touch.real, this.site))
      findings.push(this.unsureOf(touch, touch.real));
    return findings;
  }

  private unsureOf(touch: Touch, folder: string): GuardFinding {
    return { ...aboutTouch("guard.unsure", touch, this.site, folder), doubt: TOO_MANY_FILES };
  }

  private entriesOver(folder: string): readonly PathRule[] {
    this.own ??= this.entriesOf(this.site.policy.guard.flatMap((section) => atEveryRoot(section, this.site.policy)));
    return this.own.concat(this.nearby.over(folder).flatMap((each) => this.entriesAt(each)));
  }

  /** Those of the policies inside a folder of this checkout that is deleted, copied or changed whole. */
  private entriesUnder(touch: Touch): PathRule[] {
    const { real, manner } = touch;
    if (!this.reachesInside(touch) || manner === "search" || this.disk.typeOf(real) !== "folder") return [];
    const { root } = this.site.project;
    if (isGenerated(real, this.site) || !isWithin(real, slashed(findCheckout(root) ?? root))) return [];
    return this.nearby.under(real).flatMap((folder) => this.entriesAt(folder));
  }

  private reached(touch: Touch, { pattern, covers }: PathRule): string | undefined {
    const named = [touch.path, touch.real].find(covers);
    if (named || !this.reachesInside(touch) || !pattern.mayLieUnder(touch.real)) return named;
    if (pattern.isPlain) return this.disk.typeOf(pattern.base) && covers(pattern.base) ? pattern.base : undefined;
    return this.firstUnder(touch.real, covers, (folder) => pattern.mayLieUnder(folder));
  }

  /** A search or a copy of a whole project is everyday work, although the project holds secrets. */
  private reachesInside({ kind, manner, recursive, real }: Touch): boolean {
    if (!recursive || manner === "some") return false;
    return (kind !== "read" && manner !== "restore") || !isWithin(slashed(this.site.project.root), real);
  }

  private defaultSecret(touch: Touch, entries: readonly PathRule[]): string | undefined {
    const { disk, site } = this;
    const home = touch.host ? REMOTE_HOME : slashed(site.roots.home);
    const holders = enablersOf("path.secret", site.policy).filter(({ layer }) => layer === "project");
    const isSecret = (file: string) =>
      (touch.host ? isDefaultSecret(file, home) : this.isSecretHere(file, touch)) &&
      !isExcepted(file, entries, holders);
    // What is made in a temporary folder is a fixture, not somebody's secret.
    const isNew = touch.kind !== "read" || touch.isOwn;
    if (isNew && isTemporary(touch.real, site, Boolean(touch.host))) return undefined;
    const named = [touch.path, touch.real].find(isSecret);
    if (named || touch.host || !touch.recursive) return named;
    if (touch.real === home && touch.manner === "copy")
      return disk
        .names(home)
        .map((name) => childOf(home, name))
        .find(isSecret);
    if (!this.reachesInside(touch) || touch.manner === "attributes" || touch.kind === "write") return undefined;
    if (touch.kind === "delete" && touch.manner !== "move")
      return isGenerated(touch.real, site) ? undefined : this.firstUnder(touch.real, isSecret);
    const files = disk
      .names(touch.real)
      .filter((name) => !isExcluded(name, touch.except))
      .map((name) => childOf(touch.real, name));
    // What a search would show of an environment file is judged line by line.
    const isSearch = touch.manner === "search" && !/diff|delta/.test(touch.run?.program ?? "");
    const secrets = files.filter((file) => isSecret(file) && !(isSearch && isEnvFile(file)));
    return secrets[0] && secrets.length >= files.length * SECRET_SHARE && !isGenerated(touch.real, site)
      ? secrets[0]
      : undefined;
  }

  /** On this machine, what a file holds can overrule its name. */
  private isSecretHere(file: string, { kind }: Touch): boolean {
    const { disk, site } = this;
    if (!isDefaultSecret(file, slashed(site.roots.home))) return holdsCredential(file, disk);
    return disk.isFolder(file) ? isSecretFolder(file) : !(kind === "read" && holdsOnlyCertificates(file, disk));
  }

  private firstUnder(folder: string, isWanted: (file: string) => boolean, mayHold = (_folder: string) => true) {
    const isOwnWork = (file: string) => !isOneOf(nameOf(file), "node_modules .git");
    if (!isOwnWork(folder)) return undefined;
    for (const file of this.disk.tree(folder, (inner) => isOwnWork(inner) && mayHold(inner)))
      if (isOwnWork(file) && isWanted(file)) return file;
    this.wasCutShort ||= this.disk.isExhausted && this.disk.isFolder(folder);
    return undefined;
  }

  private entriesAt(folder: string): readonly PathRule[] {
    const entries = this.byFolder.get(folder) ?? this.entriesOf(guardsAt(folder, this.site));
    this.byFolder.set(folder, entries);
    return entries;
  }

  private entriesOf(sections: readonly FromLayer<GuardSettings>[]): PathRule[] {
    const entries: PathRule[] = [];
    for (const section of sections) {
      for (const key of ["read_only", "secret", "not_secret"] as const) {
        for (const listed of parsePathList(section[key] ?? [], section.folder, this.site.roots.home, this.disk)) {
          const source = { entry: listed.entry, ...originOf(section) };
          entries.push({ ...listed, key, source });
        }
      }
    }
    return entries;
  }
}

/** `holders` are the layers that keep the file secret. */
function isExcepted(file: string, entries: readonly PathRule[], holders: readonly Origin[]): boolean {
  return entries.some(
    ({ key, covers, source }) =>
      key === "not_secret" && covers(file) && !holders.some((each) => outranks(each, source)),
  );
}

/** The user's and the administrator's paths start at each policy of the repository, so that an inner one lifts none. */
function atEveryRoot(section: FromLayer<GuardSettings>, { standings }: Policy): FromLayer<GuardSettings>[] {
  if (section.layer === "project") return [section];
  const folders = new Set(standings.flatMap(({ folder, isNearby }) => (isNearby ? [] : folder)));
  return [...folders].map((folder) => ({ ...section, folder }));
}

/** Making its folder, closing its permissions, or meeting it in a search of everything. */
function isHarmlessToSecret({ kind, manner, sweep, run }: Touch): boolean {
  if (manner === "attributes")
    return run?.program !== "chmod" || run.args.some((arg) => /^0?[4-7]00$|^[goa]+-|^go=$/.test(arg));
  return (manner === "folder" && kind === "write") || (manner === "search" && isOneOf(sweep, "broad listed"));
}
