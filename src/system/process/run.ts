import { type ChildProcess, spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import type { Readable } from "node:stream";
import { codeOf, messageOf } from "../../model/errors.js";
import type { Environment } from "../../model/roots.js";
import { LONGEST_TIMER_MS } from "../../model/timers.js";
import { killTree, startTether } from "./kill.js";
import { searchPath } from "./search-path.js";

export interface RunOptions {
  readonly cwd: string;
  readonly env: Environment;
  readonly timeoutMs: number;
  readonly stdin?: string;
  readonly signal?: AbortSignal;
  /** Bytes kept of each stream. */
  readonly outputLimit?: number;
  /** What happens past the limit: the process is ended (the default), or the earliest output is dropped. */
  readonly overflow?: "kill" | "keep-last";
  /** How long to wait for the pipes after the process has exited. `Infinity` waits until the deadline. */
  readonly drainMs?: number;
  /** The time between SIGTERM and SIGKILL. With 0, the default, only SIGKILL is sent. */
  readonly graceMs?: number;
  /** Sees stdout as it arrives. */
  readonly onStdout?: (chunk: Buffer) => void;
  /** Windows only: the arguments are already quoted. */
  readonly verbatimArguments?: boolean;
  /** It ends if this process is killed first (not on Windows), and its children in other groups end with it. */
  readonly endsWithUs?: boolean;
}

export type Ending =
  | { readonly kind: "exit"; readonly code: number }
  | { readonly kind: "signal"; readonly signal: string }
  | { readonly kind: "timeout" | "aborted" | "overflow" }
  | { readonly kind: "not-started"; readonly code: string | undefined; readonly message: string };

export interface RunResult {
  readonly ending: Ending;
  readonly stdout: string;
  readonly stderr: string;
  readonly durationMs: number;
}

const DEFAULT_OUTPUT_LIMIT = 16 * 1024 * 1024;
const DEFAULT_DRAIN_MS = 200;

/** Runs a program in its own process group. Never rejects; when it is cut short, its children end with it. */
export function runProcess(program: string, args: readonly string[], options: RunOptions): Promise<RunResult> {
  const started = performance.now();
  const unstarted = (ending: Ending) => Promise.resolve({ ending, stdout: "", stderr: "", durationMs: 0 });
  if (options.signal?.aborted) return unstarted({ kind: "aborted" });

  const tether = options.endsWithUs ? startTether() : undefined;
  let child: ChildProcess;
  try {
    child = spawn(located(program, options.env), args, {
      cwd: options.cwd,
      env: options.env,
      detached: process.platform !== "win32",
      stdio: "pipe",
      windowsHide: true,
      windowsVerbatimArguments: options.verbatimArguments,
    });
    tether?.hold(child);
  } catch (error) {
    tether?.release();
    return unstarted(notStarted(error));
  }

  return new Promise((resolve) => {
    let ending: Ending | undefined;
    let cutShort = false;
    let drain: NodeJS.Timeout | undefined;
    const stdout = capture(child.stdout, options, () => cut("overflow"));
    const stderr = capture(child.stderr, options, () => cut("overflow"));
    const deadline = setTimeout(() => cut("timeout"), Math.min(options.timeoutMs, LONGEST_TIMER_MS));
    const abort = () => cut("aborted");

    function finish(): void {
      clearTimeout(deadline);
      clearTimeout(drain);
      tether?.release();
      options.signal?.removeEventListener("abort", abort);
      child.removeAllListeners("close");
      for (const stream of child.stdio ?? []) stream?.destroy();
      if (ending) resolve({ ending, stdout: stdout(), stderr: stderr(), durationMs: performance.now() - started });
    }

    function cut(kind: "timeout" | "aborted" | "overflow"): void {
      if (cutShort) return;
      cutShort = true;
      ending = { kind };
      clearTimeout(drain);
      void killTree(child, options.graceMs ?? 0, options.endsWithUs).then(finish);
    }

    options.signal?.addEventListener("abort", abort);
    if (options.onStdout) child.stdout?.on("data", options.onStdout);
    child.on("error", (error) => {
      ending ??= notStarted(error);
      finish();
    });
    child.on("exit", (code, signal) => {
      if (cutShort) return;
      ending = signal ? { kind: "signal", signal } : { kind: "exit", code: code ?? 1 };
      // A process that was killed has had no chance to end its children.
      if (signal) void killTree(child, 0, options.endsWithUs);
      const drainMs = options.drainMs ?? DEFAULT_DRAIN_MS;
      if (!Number.isFinite(drainMs)) return;
      // It has ended in time, whatever holds its pipes.
      clearTimeout(deadline);
      // After a stall, timers fire before pipes are polled; setImmediate lets waiting output be read first.
      drain = setTimeout(() => setImmediate(finish), drainMs);
    });
    child.on("close", () => cutShort || finish());
    // A program is free to exit without reading its input.
    child.stdin?.on("error", () => {}).end(options.stdin);
  });
}

/** How a run ended, to follow the name of what ran: "exited with code 3". */
export function describeEnding(ending: Ending): string {
  switch (ending.kind) {
    case "exit":
      return `exited with code ${ending.code}`;
    case "signal":
      return `was ended by ${ending.signal}`;
    case "timeout":
      return "timed out";
    case "aborted":
      return "was cancelled";
    case "overflow":
      return "printed more than the output limit";
    case "not-started":
      return `could not be started (${ending.message})`;
  }
}

/** Windows would look for a bare name in the working folder first, where a project may keep a `git.exe` of its own. */
function located(program: string, env: Environment): string {
  if (process.platform !== "win32" || path.basename(program) !== program) return program;
  const names = path.extname(program) ? [program] : [`${program}.com`, `${program}.exe`];
  const folders = [...searchPath(env), ...searchPath(process.env)];
  const found = folders.flatMap((folder) => names.map((name) => path.join(folder, name))).find(fs.existsSync);
  if (!found) throw Object.assign(new Error(`spawn ${program} ENOENT`), { code: "ENOENT" });
  return found;
}

function notStarted(error: unknown): Ending {
  return { kind: "not-started", code: codeOf(error), message: messageOf(error) };
}

function capture(stream: Readable | null, options: RunOptions, onOverflow: () => void): () => string {
  const limit = options.outputLimit ?? DEFAULT_OUTPUT_LIMIT;
  const chunks: Buffer[] = [];
  let size = 0;
  stream?.on("data", (chunk: Buffer) => {
    if (size + chunk.length > limit && options.overflow !== "keep-last") return onOverflow();
    chunks.push(chunk);
    size += chunk.length;
    while (size - (chunks[0]?.length ?? 0) >= limit) size -= chunks.shift()?.length ?? size;
  });
  return () => Buffer.concat(chunks).subarray(-limit).toString();
}
