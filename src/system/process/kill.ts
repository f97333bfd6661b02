import { type ChildProcess, execFile, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../../model/errors.js";
import { GROUPS_UNDER_LEADER, groupsUnder } from "./descendants.js";

/** A process that ignores SIGKILL for this long is stuck in the kernel, and is not waited for. */
const REAP_MS = 2000;

/** Ends a child that leads its own process group, and everything in that group or, if `isWhole`, in any under it. */
export async function killTree(child: ChildProcess, graceMs: number, isWhole = false): Promise<void> {
  const { pid } = child;
  if (pid === undefined) return;
  if (process.platform === "win32") {
    await new Promise((resolve) => execFile("taskkill", ["/pid", String(pid), "/t", "/f"], resolve));
    return;
  }
  let groups = [pid];
  const signalAll = (signal: NodeJS.Signals) => {
    if (isWhole) groups = groupsUnder(groups);
    for (const group of groups) signalGroup(group, signal);
  };
  if (graceMs > 0) {
    signalAll("SIGTERM");
    await exitOf(child, graceMs);
  }
  signalAll("SIGKILL");
  await exitOf(child, REAP_MS);
}

export interface Tether {
  hold(child: ChildProcess): void;
  release(): void;
}

/**
 * A child that leads its own group would outlive a hook that the agent kills. A watcher ends it whole if its pipe from
 * us closes before the release. Start it before the child, so that the child never runs unwatched while it starts.
 */
export function startTether(): Tether | undefined {
  if (process.platform === "win32") return undefined;
  const script = `read -r leader && [ -n "$leader" ] && { read -r _ || kill -9 -$leader $(${GROUPS_UNDER_LEADER}); }`;
  const watcher = spawn("/bin/sh", ["-c", script], {
    cwd: "/",
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.on("error", () => {}).stdin?.on("error", () => {});
  return {
    hold: ({ pid }) => void (pid && watcher.stdin?.write(`${pid}\n`)),
    release: () => void watcher.stdin?.end("\n"),
  };
}

function signalGroup(leader: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-leader, signal);
  } catch {
    // The group has already gone.
  }
}

async function exitOf(child: ChildProcess, waitMs: number): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  const exited = new AbortController();
  child.once("exit", () => exited.abort());
  await sleep(waitMs, undefined, { signal: exited.signal }).catch(() => {});
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
