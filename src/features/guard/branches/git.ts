import { type Run, subcommandOf } from "../../../effects/index.js";
import { isOneOf, type Options } from "../../../effects/options.js";
import { nameOf, resolved } from "../../../effects/paths.js";
import { gitOptions } from "../../../effects/programs/git.js";
import { UNKNOWN } from "../../../effects/unknown.js";
import type { Checkouts, Place, Settings } from "./checkouts.js";

const EVERY_BRANCH = "*";

/** The branches that a git command would push to or delete. Tells `checkouts` what it changes for the next. */
export async function gitTargets(run: Run, checkouts: Checkouts): Promise<string[]> {
  const { name, args, leading } = subcommandOf("git", run.args);
  const options = gitOptions(name, args);
  if (options.has("--help -h --dry-run") || (name === "push" && options.has("-n"))) return [];
  const gitFolders = leading.values("--git-dir");
  const place = { cwd: [...leading.values("-C"), ...gitFolders].reduce(resolved, run.cwd), host: run.host };
  const [first, second] = options.operands;
  switch (name) {
    case "push":
    case "send-pack":
      return pushTargets(options, leading.values("-c"), place, checkouts);
    case "subtree":
      return options.operands.includes("push") ? branchesIn(options.operands.at(-1)?.replace(/^\+|.*:/, "")) : [];
    case "branch":
      return branchTargets(options, place, checkouts);
    case "update-ref":
      return options.has("-d") && !checkouts.isTemporary(place) ? branchesIn(first) : [];
    case "checkout":
    case "switch":
      await followSwitch(name, options, place, checkouts);
      return [];
    case "rebase":
      if (second) await checkouts.switchTo(second, place);
      return [];
    case "worktree":
      if (first === "add" && second) followNewWorktree(second, options, place, checkouts);
      return [];
    case "config":
      if (first === "set") checkouts.assign(second ?? "", options.operands[2] ?? "");
      else if (first && second) checkouts.assign(first, second);
      return [];
    default:
      return [];
  }
}

async function followSwitch(name: string, options: Options, place: Place, checkouts: Checkouts): Promise<void> {
  const [target, ...paths] = options.operands;
  const created = options.value("-b -B -c -C --create --force-create --orphan");
  const isTracking = options.has("-t --track");
  if (created) return checkouts.switchTo(created, place);
  if (options.has("-d --detach")) return checkouts.switchTo("", place);
  if (!target || paths.length > 0 || options.separator === 0) return;
  if (isTracking) return checkouts.switchTo(target.replace(/^[^/]+\//, ""), place);
  const isBranch = name === "switch" || (await checkouts.isBranch(target, place));
  if (isBranch !== false) await checkouts.switchTo(isBranch ? target : UNKNOWN, place);
}

function followNewWorktree(folder: string, options: Options, place: Place, checkouts: Checkouts): void {
  const start = options.operands[2] ?? nameOf(folder);
  const branch = options.has("-d --detach") ? "" : (options.value("-b -B") ?? start);
  checkouts.add({ ...place, cwd: resolved(place.cwd, folder) }, branch, place);
}

async function branchTargets(options: Options, place: Place, checkouts: Checkouts): Promise<string[]> {
  const { operands } = options;
  const counts = !options.has("-r --remotes") && !checkouts.isTemporary(place);
  if (options.has("-d -D --delete")) return counts ? operands : [];
  const renamed = operands.at(-1);
  if (!options.has("-m -M --move") || !renamed) return [];
  const current = await checkouts.branch(place);
  const old = operands.length > 1 ? (operands[0] ?? "") : current;
  if (old === current) await checkouts.switchTo(renamed, place);
  return counts && old !== renamed ? [old] : [];
}

async function pushTargets(options: Options, given: string[], place: Place, checkouts: Checkouts): Promise<string[]> {
  if (options.has("--all --branches --mirror")) return [EVERY_BRANCH];
  const [named, ...words] = options.operands;
  // `tag NAME` pushes a tag.
  const written = words.filter((word, at) => word !== "tag" && words[at - 1] !== "tag");
  if (written.length === 0 && (words.length > 0 || options.has("--tags"))) return [];
  const refspecs = await Promise.all(written.map((word) => checkouts.spelledOut(word, place)));
  if (options.has("-d --delete")) return refspecs.flatMap(branchesIn);

  const [branch, settings] = await Promise.all([checkouts.branch(place), checkouts.settings(place, given)]);
  const push = new Push(branch, settings ?? new Map(), named ?? options.value("--repo"));
  if (refspecs.length > 0) return refspecs.flatMap((refspec) => push.targetsOf(refspec));
  return settings && branch !== UNKNOWN ? push.impliedTargets() : [UNKNOWN];
}

/** Git's rules for where a push goes, from git-push(1). */
class Push {
  private readonly remote: string;

  constructor(
    private readonly branch: string,
    private readonly settings: Settings,
    remote: string | undefined,
  ) {
    const keys = [`branch.${branch}.pushremote`, "remote.pushdefault", `branch.${branch}.remote`];
    this.remote = remote ?? keys.map((key) => this.setting(key)).find(Boolean) ?? "origin";
  }

  targetsOf(refspec: string): string[] {
    if (refspec.startsWith("^")) return [];
    const [source = "", destination] = refspec.replace(/^\+/, "").split(/:(?=[^:]*$)/);
    if (destination !== undefined) return source || destination ? branchesIn(destination) : [EVERY_BRANCH];
    if (isOneOf(source, "HEAD @")) return branchesIn(this.branch);
    return branchesIn(source).flatMap((name) => this.mapped(name) ?? this.upstreamOf(name) ?? name);
  }

  impliedTargets(): string[] {
    const mode = this.setting("push.default");
    if (/^(?:true|yes|on|1)$/i.test(this.setting(`remote.${this.remote}.mirror`) ?? "")) return [EVERY_BRANCH];
    if (this.refspecs().length > 0) return this.refspecs().flatMap((refspec) => this.targetsOf(refspec));
    if (mode === "matching") return [EVERY_BRANCH];
    return mode === "nothing" ? [] : (this.upstreamOf(this.branch) ?? branchesIn(this.branch));
  }

  /** By the remote's own refspecs. */
  private mapped(name: string): string[] | undefined {
    for (const refspec of this.refspecs()) {
      const [from, to] = refspec.replace(/^\+/, "").split(":");
      const [start = "", end] = branchesIn(from)[0]?.split("*") ?? [];
      if (!to) continue;
      if (end === undefined ? name === start : name.startsWith(start) && name.endsWith(end))
        return branchesIn(to.replace("*", () => name.slice(start.length, name.length - (end ?? "").length)));
    }
    return undefined;
  }

  private upstreamOf(name: string): string[] | undefined {
    const upstream = isOneOf(this.setting("push.default"), "upstream tracking") && this.setting(`branch.${name}.merge`);
    return upstream ? branchesIn(upstream) : undefined;
  }

  private refspecs(): readonly string[] {
    return this.settings.get(`remote.${this.remote}.push`) ?? [];
  }

  private setting(key: string): string | undefined {
    return this.settings.get(key)?.at(-1);
  }
}

/** The branch that a ref names, if it names one. */
function branchesIn(ref = ""): string[] {
  if (ref === "refs/*") return [EVERY_BRANCH];
  const name = ref.replace(/^(?:refs\/)?heads\//, "");
  return name && !name.startsWith("refs/") ? [name] : [];
}
