// The git commands whose harm depends on the state of the repository.
import type { Disk } from "../../../effects/disk.js";
import type { Analysis } from "../../../effects/index.js";
import { isOneOf } from "../../../effects/options.js";
import { childOf, isWithin, parentOf, resolved } from "../../../effects/paths.js";
import { isKnown } from "../../../effects/unknown.js";
import type { PolicySite } from "../../feature.js";
import { aboutRun, type GuardFinding } from "../finding.js";
import { isTemporary } from "../places.js";
import { Uncommitted } from "../uncommitted.js";
import { branchesAreKept } from "./branches.js";
import { takesEntriesAway } from "./entries.js";
import { type GitRun, gitRunOf } from "./git-run.js";

/** `findings`, less what git shows to be harmless, and with what only git can show to be harmful. */
export async function checkedWithGit(
  findings: readonly GuardFinding[],
  { runs, disk, keepDeadline }: Analysis,
  site: PolicySite,
): Promise<GuardFinding[]> {
  const all = runs.filter(({ program }) => program === "git").map((run) => gitRunOf(run, site, disk));
  const known = all.filter((git) => git !== undefined);
  const isBranchDelete = ({ rule }: GuardFinding) => rule === "git.branch-delete";
  const isSpared = findings.some(isBranchDelete) && known.length === all.length && (await branchesAreKept(known));
  const checked: GuardFinding[] = [];
  for (const finding of findings) {
    const removal = finding.rule === "git.worktree-remove" && known.find(({ run }) => run === finding.run);
    const losesNothing = removal ? await holdsNoWork(removal, known, site, disk) : isSpared && isBranchDelete(finding);
    if (!losesNothing) checked.push(finding);
  }
  for (const git of known) {
    keepDeadline();
    if (git.options.has("--help -h --dry-run") || isTemporary(git.top, site)) continue;
    if (git.name === "submodule") checked.push(...(await submoduleFindings(git, site, disk)));
    else if (isOneOf(git.name, "stash clean checkout switch reset revert") && (await takesEntriesAway(git, site, disk)))
      checked.push(aboutRun("self.entries", git.run));
  }
  return checked;
}

/** Whether the worktree that is removed by force lies in a temporary folder, or has no changes. */
async function holdsNoWork(git: GitRun, all: readonly GitRun[], site: PolicySite, disk: Disk): Promise<boolean> {
  const [, target] = git.options.operands;
  if (git.name !== "worktree" || !target) return false;
  const folder = disk.real(resolved(git.cwd, target));
  // Worktrees are often kept beside the project, wherever that lies.
  if (isTemporary(folder, site) && !isWithin(folder, parentOf(git.top))) return true;
  // Git is asked before the call, whose other steps may move work into it.
  if (!disk.typeOf(childOf(folder, ".git")) || all.some(({ top }) => top === folder)) return false;
  const { changes, doubt } = await new Uncommitted(disk, site).under(folder);
  return !doubt && changes.every(({ path }) => path === folder);
}

/** `git submodule update --force` throws away the changes to each submodule's tracked files. */
async function submoduleFindings(
  { run, options, cwd, top }: GitRun,
  site: PolicySite,
  disk: Disk,
): Promise<GuardFinding[]> {
  const [verb, ...paths] = options.operands;
  if (verb !== "update" || !options.hasAbbreviated("-f --force")) return [];
  const isNamed = (folder: string) =>
    paths.length === 0 || paths.some((each) => !isKnown(each) || isWithin(folder, resolved(cwd, each)));
  const uncommitted = new Uncommitted(disk, site);
  for (const folder of submodulesOf(top, options.has("--recursive"), disk).filter(isNamed)) {
    const { changes, doubt } = await uncommitted.stateOf(folder);
    if (changes.some(({ status }) => /[MAU]/.test(status))) return [aboutRun("git.discard", run)];
    if (doubt) return [{ ...aboutRun("guard.unsure", run), doubt }];
  }
  return [];
}

/** Those that are checked out. */
function submodulesOf(top: string, isRecursive: boolean, disk: Disk): string[] {
  const paths = disk.smallText(childOf(top, ".gitmodules"))?.match(/(?<=^[ \t]*path[ \t]*=).*/gm) ?? [];
  return paths
    .map((each) => resolved(top, each.trim().replaceAll('"', "")))
    .filter((folder) => folder !== top && isWithin(folder, top) && disk.real(folder) === folder)
    .filter((folder) => disk.typeOf(childOf(folder, ".git")))
    .flatMap((folder) => [folder, ...(isRecursive ? submodulesOf(folder, true, disk) : [])]);
}
