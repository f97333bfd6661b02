import type { Disk } from "../../effects/disk.js";
import type { Analysis, Touch, UncommittedChange } from "../../effects/index.js";
import { isOneOf } from "../../effects/options.js";
import { childOf, isWithin, nameOf, parentOf, slashed } from "../../effects/paths.js";
import { fits } from "../../effects/patterns/wildcard.js";
import { isKnown, UNKNOWN } from "../../effects/unknown.js";
import type { PolicySite } from "../feature.js";
import { aboutRun, aboutTouch, type GuardFinding, searchedFolder } from "./finding.js";
import { GitStores } from "./git-stores.js";
import { isGenerated, isSystemFile, isSystemFolder, isTemporary, ownerOfOutput } from "./places.js";
import type { RuleId } from "./rules.js";
import { checkoutOf, TOO_MANY_FILES, Uncommitted } from "./uncommitted.js";

/** Deleting more than this share of the project's top-level entries counts as deleting the project. */
const EMPTIED_SHARE = 0.75;
const DEVICE =
  /^\/dev\/(?:(?:[shv]|xv)d[a-z\0*]|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|nbd|vg|mtd)|^\/+\.?\/?PhysicalDrive/i;

const MANIFESTS = [
  ".git",
  "package.json",
  "Cargo.toml",
  "pyproject.toml",
  "go.mod",
  "pom.xml",
  "CMakeLists.txt",
  "Makefile",
];

/** The rule that an effect breaks, or why that cannot be told. */
type Loss = RuleId | { readonly doubt: string; readonly atStake: string } | undefined;

export function isDevice(file: string): boolean {
  return DEVICE.test(file);
}

/** Judges file effects by what they would destroy for good. */
export class Losses {
  private readonly root: string;
  private readonly uncommitted: Uncommitted;
  private readonly stores: GitStores;

  constructor(
    private readonly site: PolicySite,
    private readonly disk: Disk,
  ) {
    this.root = slashed(site.project.root);
    this.uncommitted = new Uncommitted(disk, site);
    this.stores = new GitStores(this.root, disk);
  }

  async findingsFor({ touches, keepDeadline }: Analysis): Promise<GuardFinding[]> {
    const findings = this.emptying(touches);
    for (const touch of touches) {
      keepDeadline();
      if (touch.kind === "read" || touch.isOwn || isTemporary(touch.real, this.site, Boolean(touch.host))) continue;
      const rule = touch.kind === "delete" ? await this.ruleForDelete(touch) : await this.ruleForWrite(touch);
      const isAboutRun = rule === "git.discard" || rule === "delete.unknown";
      if (typeof rule === "object")
        findings.push({ ...aboutTouch("guard.unsure", touch, this.site, rule.atStake), ...rule });
      else if (rule === "delete.uncommitted" && touch.sweep === "listed")
        findings.push(aboutTouch(rule, touch, this.site, parentOf(touch.path)));
      else if (rule)
        findings.push(isAboutRun && touch.run ? aboutRun(rule, touch.run) : aboutTouch(rule, touch, this.site));
    }
    return findings;
  }

  /** `rm -rf *` names everything in the project, and not the project. */
  private emptying(touches: readonly Touch[]): GuardFinding[] {
    const removed = touches.filter(({ kind, manner, host, sweep }) => kind === "delete" && !manner && !host && sweep);
    const paths = new Set(removed.map(({ real }) => real));
    const touch = removed.find(({ real }) => parentOf(real) === this.root && this.disk.typeOf(real) === "folder");
    if (!touch || (!touch.recursive && touch.sweep !== "broad")) return [];
    const entries = this.disk
      .names(this.root)
      .filter((name) => name[0] !== ".")
      .map((name) => childOf(this.root, name));
    const work = entries.filter((entry) => !isGenerated(entry, this.site));
    const isEmptied = work.filter((entry) => paths.has(entry)).length > work.length * EMPTIED_SHARE;
    return isEmptied ? [aboutTouch("delete.project", touch, this.site, this.root)] : [];
  }

  private async ruleForWrite(touch: Touch): Promise<Loss> {
    const { real, manner, recursive, host, run } = touch;
    if (manner === "restore") return (await this.losesChanges(touch)) ? "git.discard" : undefined;
    if (manner === "attributes") {
      const isOurs = !host && real !== this.root && isWithin(real, this.root);
      const isReckless = run?.args.some((arg) => /^0?(?:777|666|000)$|^(?:a|ugo)[+=]rwx$/.test(arg));
      const isVital = this.isVital(touch) || (touch.sweep && this.isVital({ ...touch, real: parentOf(real) }));
      return recursive && isKnown(real.charAt(0)) && (isVital || (isReckless && !isOurs))
        ? "system.permissions"
        : undefined;
    }
    if (isDevice(real) || isDevice(touch.path)) return "disk.overwrite";
    if (isSystemFile(real)) return "system.files";
    if (this.stores.find(touch)?.isGitsOwn) return "git.history";
    // Shredding or truncating files by the pattern loses as much as deleting them.
    return touch.sweep && (isOneOf(run?.program, "shred truncate") || run?.args[0] === "/dev/null")
      ? this.ruleForDelete(touch)
      : undefined;
  }

  private async ruleForDelete(touch: Touch): Promise<Loss> {
    const { real, recursive, sweep, host, manner } = touch;
    if (isDevice(real)) return "disk.overwrite";
    if (manner === "folder") return undefined;
    // On many systems /bin and /lib are links, and removing one is no smaller a loss.
    if (isSystemFile(real) || (isSystemFolder(real) && !host && this.disk.typeOf(real) === "link"))
      return "system.files";
    const isOurs = !host && isWithin(real, this.root);
    const isOutput = (file: string) =>
      isGenerated(file, this.site, Boolean(host)) || (!isOurs && this.isOthersOutput({ ...touch, real: file }));
    const inStore = this.stores.find(touch);
    if (inStore?.isHistory && !isOutput(inStore.owner)) return "delete.project";
    if (recursive && !host && isWithin(this.root, real))
      return real === this.root ? "delete.project" : "delete.outside";
    if (manner === "move") return recursive && this.isVital(touch) ? "system.files" : undefined;
    if (isOutput(real)) return undefined;
    if (real.startsWith(UNKNOWN)) {
      // Code that removes one file by a computed name is nearly always tidying up after itself.
      const isBlind = touch.run?.program === "rm" && !/[^\0/*]/.test(real);
      return recursive || isBlind ? "delete.unknown" : undefined;
    }
    if (!recursive && !sweep) return undefined;
    if (!isOurs) return "delete.outside";
    if (sweep === "listed" && nameOf(real) === UNKNOWN) return this.lossUnder(parentOf(real));
    if (touch.isUnseen) return this.lossAmongUnseen(touch);
    if (!isKnown(real))
      return recursive && !sweep && nameOf(real) === UNKNOWN && parentOf(real) === this.root
        ? "delete.unknown"
        : undefined;
    return this.disk.typeOf(real) ? this.lossUnder(real) : undefined;
  }

  private async lossUnder(real: string): Promise<Loss> {
    const { changes, doubt } = await this.uncommitted.under(real);
    // What is untracked as a whole is most often the agent's own scratch work.
    if (changes.some((change) => this.isWork(change) && !(change.status === "??" && change.path === real)))
      return "delete.uncommitted";
    return doubt ? { doubt, atStake: real } : undefined;
  }

  /** Git knows which files hold work, however large the tree is. Whether the search would pick them is not known. */
  private async lossAmongUnseen(touch: Touch): Promise<Loss> {
    const atStake = searchedFolder(touch);
    const { changes, doubt } = await this.uncommitted.under(atStake);
    const name = nameOf(touch.real).replaceAll(UNKNOWN, "*");
    const mayBePicked = ({ path }: UncommittedChange) =>
      this.disk.isFolder(path) ||
      path
        .slice(atStake.length)
        .split("/")
        .some((each) => fits(name, each));
    const isAtRisk = changes.some((change) => this.isWork(change) && mayBePicked(change));
    return isAtRisk || doubt ? { doubt: doubt ?? TOO_MANY_FILES, atStake } : undefined;
  }

  private isWork({ path, status }: UncommittedChange): boolean {
    return status === "??" ? !isGenerated(path, this.site) : /[MAU]/.test(status);
  }

  /** Outside the project, `build` is build output only beside a project's own files, or where the command works. */
  private isOthersOutput({ real, run }: Touch): boolean {
    const owner = ownerOfOutput(real);
    if (owner === undefined || isSystemFolder(owner) || isWithin(slashed(this.site.roots.home), owner)) return false;
    return (
      (run !== undefined && isWithin(run.cwd, owner)) ||
      MANIFESTS.some((name) => this.disk.typeOf(childOf(owner, name)))
    );
  }

  private async losesChanges({ real, host, run, sweep }: Touch): Promise<boolean> {
    if (run?.args.some((arg) => arg === "--ours" || arg === "--theirs") && !this.disk.isFolder(real)) return false;
    if (isGenerated(real, this.site, Boolean(host))) return false;
    if (host || !isKnown(real) || this.disk.isFolder(real) || (sweep && real.includes("*"))) return true;
    const { changes, doubt } = await this.uncommitted.under(real);
    return doubt !== undefined || !checkoutOf(real, this.disk) || changes.some(({ status }) => status.includes("M"));
  }

  private isVital({ real, host }: Touch): boolean {
    return isSystemFolder(real) || (!host && isWithin(slashed(this.site.roots.home), real));
  }
}
