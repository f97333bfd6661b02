import fs from "node:fs";
import path from "node:path";
import { gitFolderOf } from "../../../system/store/checkout.js";
import { findCheckout } from "../../../system/store/project.js";
import { statOf } from "../../../system/store/read.js";

/** A move of git's HEAD. */
export interface HeadMove {
  readonly from: string;
  readonly to: string;
  /** Git's word for it: `commit`, `checkout`, `merge`, `pull`, `rebase`, `reset` and so on. */
  readonly action: string;
  readonly isAmend?: boolean;
  readonly subject: string;
}

const LINE = /^([0-9a-f]{40,64}) ([0-9a-f]{40,64}) [^\t]*\t([\w-]+)([^:\n]*): ?(.*)$/gm;
const MOST_BYTES_READ = 1024 * 1024;

/** The moves of HEAD since the reflog was `seenBytes` long. It is read from the file, which costs no process. */
export function headMovesSince(root: string, seenBytes: number | undefined): { bytes: number; moves: HeadMove[] } {
  const gitFolder = gitFolderOver(root);
  const file = gitFolder && path.join(gitFolder, "logs", "HEAD");
  const bytes = (file && statOf(file)?.size) || 0;
  if (!file || seenBytes === undefined || bytes <= seenBytes) return { bytes, moves: [] };
  const added = Buffer.alloc(Math.min(bytes - seenBytes, MOST_BYTES_READ));
  const descriptor = fs.openSync(file, "r");
  try {
    fs.readSync(descriptor, added, 0, added.length, bytes - added.length);
  } finally {
    fs.closeSync(descriptor);
  }
  return { bytes, moves: movesIn(added.toString()) };
}

/** The moves in lines of the form that `logs/HEAD` has. */
export function movesIn(lines: string): HeadMove[] {
  return Array.from(lines.matchAll(LINE), ([, from = "", to = "", action = "", manner, subject = ""]) => {
    return { from, to, action, isAmend: manner === " (amend)" || undefined, subject };
  });
}

/** It made a commit of its own, where another move brings commits that were there. */
export function makesCommit({ action }: Pick<HeadMove, "action">): boolean {
  return ["commit", "cherry-pick", "revert", "am"].includes(action);
}

export function gitFolderOver(root: string): string | undefined {
  const checkout = findCheckout(root);
  return checkout && gitFolderOf(checkout);
}
