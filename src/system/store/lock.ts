import fs from "node:fs";
import path from "node:path";
import { type LockOptions, lock, lockSync } from "proper-lockfile";
import { attempt, codeOf } from "../../model/errors.js";
import { pause } from "../process/pause.js";
import { makePrivateFolder } from "./private.js";
import { statOf } from "./read.js";

const LOCK_LAPSES_MS = 5000;
const RETRIES = { retries: 400, minTimeout: 5, maxTimeout: 50, randomize: true };

/** Runs `work` while no other process does so for `file`. The lock of a killed process lapses after five seconds. */
export async function withLock<Result>(file: string, work: () => Result | Promise<Result>): Promise<Result> {
  const options = prepareLock(file);
  // Most locks are free, and taking one at once spares the start of Node's threads.
  const release = attempt(() => lockNow(file, options)) ?? (await lock(file, { ...options, retries: RETRIES }));
  try {
    return await work();
  } finally {
    await release();
  }
}

/** As `withLock`, for brief work in a command. It blocks the process while it waits. */
export function withLockSync(file: string, work: () => void): void {
  let release: (() => void) | undefined;
  for (let left = RETRIES.retries; !release; left--) {
    try {
      release = lockNow(file, prepareLock(file));
    } catch (error) {
      if (codeOf(error) !== "ELOCKED" || left === 0) throw error;
      pause(RETRIES.maxTimeout);
    }
  }
  try {
    work();
  } finally {
    release();
  }
}

function lockNow(file: string, options: LockOptions): () => void {
  // The library copies what it is given, and a copy of the whole of `fs` would load its streams.
  const { mkdirSync, rmdirSync, statSync, utimesSync } = fs;
  return lockSync(file, { ...options, fs: { mkdirSync, rmdirSync, statSync, utimesSync } });
}

function prepareLock(file: string): LockOptions {
  makePrivateFolder(path.dirname(file));
  // After the clock has gone back, a lock would not lapse until it has caught up.
  const held = `${file}.lock`;
  if ((statOf(held)?.mtimeMs ?? 0) > Date.now() + LOCK_LAPSES_MS)
    attempt(() => fs.utimesSync(held, new Date(), new Date()));
  // By default, a lost lock throws from a timer, which would end a resident server. Releasing reports the loss instead.
  return { realpath: false, stale: LOCK_LAPSES_MS, onCompromised: () => {} };
}
