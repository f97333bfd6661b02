import fs from "node:fs";
import path from "node:path";
import type { Environment } from "../model/roots.js";
import { plainAddress } from "./store/checkout.js";
import { findCheckout } from "./store/project.js";

const GIT_TIMEOUT_MS = 5000;

/** A folder itself, whatever its name. An inode is soon used again, so its time of birth counts where there is one. */
interface FolderMark {
  readonly inode: string;
  readonly born?: string;
}

/** What tells a project from another that takes its path later. It is plain JSON, and outlasts a rename. */
export interface Identity {
  readonly folder?: FolderMark;
  readonly gitFolder?: FolderMark;
  /** These outlast a copy and a new clone too. A fork has the same first commit, and another origin. */
  readonly firstCommit?: string;
  readonly origin?: string;
}

/** `same`: these very folders. `related`: another clone, a copy or a fork. `unknown`: git could not tell. */
export type Kinship = "same" | "related" | "stranger" | "unknown";

/** The identity of the project whose `mainRoot` is `root`. Runs git. */
export async function identify(root: string, env: Environment): Promise<Identity> {
  const marks = marksOf(root);
  if (!marks.gitFolder) return marks;
  const lastLine = async (...args: string[]) => {
    const { kind, stdout } = await ask(args, root, env);
    return kind === "yes" ? stdout.trim().split("\n").at(-1) : undefined;
  };
  const [firstCommit, address] = await Promise.all([
    lastLine("log", "--first-parent", "--max-parents=0", "--format=%H"),
    lastLine("config", "--get", "remote.origin.url"),
  ]);
  return { ...marks, firstCommit, origin: address && plainAddress(address) };
}

/** Whether `root` is the very folder that was identified. Runs no program, so it suits every event. */
export function isSameFolder(known: Identity, root: string): boolean {
  const { folder, gitFolder } = marksOf(root);
  return isSameMark(known.folder, folder) && isSameMark(known.gitFolder, gitFolder);
}

export async function kinshipOf(known: Identity, root: string, env: Environment): Promise<Kinship> {
  if (isSameFolder(known, root)) return "same";
  const now = await identify(root, env);
  if (!now.folder) return "stranger";
  // `git init` in a project does not make it another. A clone into its emptied folder may.
  if (isSameMark(known.folder, now.folder) && !(now.origin && known.gitFolder)) return "related";
  if (known.origin && known.origin === now.origin) return "related";
  if (!known.firstCommit || !now.gitFolder) return "stranger";
  const query = ["rev-parse", "--quiet", "--verify", `${known.firstCommit}^{commit}`];
  const { kind } = await ask(query, root, env);
  return ({ yes: "related", no: "stranger", unknown: "unknown" } as const)[kind];
}

/** The part of an identity that takes no program to find. */
export function marksOf(root: string): Identity {
  const checkout = findCheckout(root);
  const inCheckout = checkout ? markOf(path.join(checkout, ".git")) : undefined;
  // The worktrees of a bare repository have it as their `mainRoot`.
  return { folder: markOf(root), gitFolder: inCheckout ?? markOf(path.join(root, "objects", "pack")) };
}

/** Every call compares folders, and few may pay for loading what starts a program. */
async function ask(args: readonly string[], cwd: string, env: Environment) {
  return (await import("./git.js")).askGit(args, { cwd, env, timeoutMs: GIT_TIMEOUT_MS });
}

function markOf(folder: string): FolderMark | undefined {
  const stats = fs.statSync(folder, { bigint: true, throwIfNoEntry: false });
  if (!stats) return undefined;
  // Where the system keeps no time of birth, Node gives 0 or the time of the last change.
  const isBirthKnown = stats.birthtimeNs > 0 && stats.birthtimeNs !== stats.ctimeNs;
  return { inode: String(stats.ino), born: isBirthKnown ? String(stats.birthtimeNs) : undefined };
}

function isSameMark(first: FolderMark | undefined, second: FolderMark | undefined): boolean {
  return first?.inode === second?.inode && (!first?.born || !second?.born || first.born === second.born);
}
