import path from "node:path";
import { askGit, type GitOptions, gitList } from "../../../system/git.js";
import { gitFolderOf } from "../../../system/store/checkout.js";
import { statOf } from "../../../system/store/read.js";
import type { ChangedFile, TurnSoFar } from "../../history/changes.js";
import { makesCommit } from "../../history/tree/reflog.js";
import { pathFrom } from "../file-names.js";

/** Git writes one of these last, when it stops with other commits' changes in the working tree. */
const UNFINISHED = ["MERGE_HEAD", "REBASE_HEAD", "SQUASH_MSG"];

export type HeadMoves = TurnSoFar["headMoves"];

/** Of the changed files of one checkout, those that git wrote and nobody has edited since. In doubt, none. */
export async function broughtByGit(files: readonly ChangedFile[], moves: HeadMoves, place: GitOptions) {
  const answers = await Promise.allSettled([fromOtherCommits(files, moves, place), fromUnfinishedMerge(files, place)]);
  return new Set(answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : [])));
}

/** The paths among `files` that git ignores. */
export async function ignoredByGit(files: readonly ChangedFile[], place: GitOptions): Promise<Set<string>> {
  if (files.length === 0) return new Set();
  const stdin = files.map((file) => `${file.path}\0`).join("");
  return new Set((await askGit(["check-ignore", "-z", "--stdin"], { ...place, stdin })).stdout.split("\0"));
}

/** What a pull, a merge, a switch of branches, a clone or a new worktree brought. */
async function fromOtherCommits(files: readonly ChangedFile[], moves: HeadMoves, place: GitOptions) {
  const movers = new Set(moves.flatMap((move) => (makesCommit(move) ? [] : [move.call])));
  const suspects = files.filter(({ calls, change, root }) => {
    const isInNewCheckout = change === "added" && calls.length <= 1 && Boolean(pathFrom(root, place.cwd));
    return isInNewCheckout || (calls.length > 0 ? calls : [undefined]).every((call) => movers.has(call));
  });
  if (suspects.length === 0) return [];
  const commits = moves.filter(makesCommit).map(({ to }) => to);
  const status = await gitList(["status", "--porcelain", "--no-renames", "--untracked-files=all"], place);
  // Of a merge, this lists only what differs from every parent.
  const committed = commits.length > 0 ? await gitList(["show", "--name-only", "--format=", ...commits], place) : [];
  const own = new Set([...status.map((line) => line.slice("XY ".length)), ...committed]);
  return suspects.filter((file) => !own.has(nameOf(file, place)));
}

async function fromUnfinishedMerge(files: readonly ChangedFile[], place: GitOptions) {
  const gitFolder = gitFolderOf(place.cwd);
  const stoppedAt = Math.max(...UNFINISHED.map((name) => statOf(path.join(gitFolder, name))?.mtimeMs ?? 0));
  if (stoppedAt === 0) return [];
  const merged = new Set(await gitList(["diff", "--cached", "--name-only", "--no-renames"], place));
  return files.filter((file) => merged.has(nameOf(file, place)) && (statOf(file.path)?.ctimeMs ?? 0) <= stoppedAt);
}

function nameOf(file: ChangedFile, { cwd }: GitOptions): string {
  return pathFrom(cwd, file.path) ?? "";
}
