import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { SYSTEM_FOLDERS } from "./system-path.js";
import { WarmProgram } from "./warm.js";

export const CHECKOUT = path.resolve(import.meta.dirname, "../..");
/** `LIVE_HOOKLINE` names an installed program to use in place of the checkout's. */
export const BIN = process.env.LIVE_HOOKLINE ?? path.join(CHECKOUT, "dist/hookline.cjs");
export const FIXTURES = path.join(CHECKOUT, "test/fixtures");
const SHARED_CACHE = process.env.TEST_SHARED_CACHE;
const warm = SHARED_CACHE && !process.env.TEST_COLD ? new WarmProgram(path.dirname(BIN), SHARED_CACHE) : undefined;

/** Text is written as it is, anything else as JSON. */
export type Files = Record<string, unknown>;

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  /** Relative to the project. */
  cwd?: string;
  input?: string | Buffer;
  env?: Record<string, string | undefined>;
  /** Hookline gets a process of its own, and does not run in the one that `WarmProgram` keeps. */
  cold?: boolean;
}

export function writeFiles(root: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const file = path.resolve(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(
      file,
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content, null, 2),
    );
  }
}

/** A temporary folder that goes when the test ends. */
export function scratchFolder(): string {
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), "hookline-")));
  // Unlike rmSync, this lists the folder again on a retry, and so removes what a background job wrote meanwhile.
  onTestFinished(() => fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

let emptyRepository: Files | undefined;

/** Only the first costs a process: the others are copies of it. */
function initRepository(project: string, env: NodeJS.ProcessEnv): void {
  const folder = path.join(project, ".git");
  for (const name of ["hooks", "info", "objects", "refs/heads"])
    fs.mkdirSync(path.join(folder, name), { recursive: true });
  if (!emptyRepository) {
    execFileSync("git", ["init", "-q", "-b", "main"], { cwd: project, env });
    const read = (name: string) => [name, fs.readFileSync(path.join(folder, name))];
    emptyRepository = Object.fromEntries(["HEAD", "config", "info/exclude"].map(read));
  }
  writeFiles(folder, emptyRepository);
}

/**
 * A throwaway git project, home and system root, and a clean environment with the built `hookline` on its PATH.
 * Sandboxes share one code cache, which halves a call's cost. With `ownCache`, it is in the home, as a user's is.
 */
export function sandbox(files: Files = {}, { name = "project", git = true, ownCache = false } = {}) {
  const root = scratchFolder();
  const [project, home, system, bin] = [name, "home", "system", "bin"].map((each) => path.join(root, each));
  for (const folder of [project, home, system, bin]) fs.mkdirSync(folder, { recursive: true });
  const isWindows = process.platform === "win32";
  if (isWindows) fs.writeFileSync(path.join(bin, "hookline.cmd"), `@node "${BIN}" %*\r\n`);
  else fs.symlinkSync(BIN, path.join(bin, "hookline"));
  const env: Record<string, string | undefined> = {
    PATH: [bin, process.env.TEST_SYSTEM_PATH ?? SYSTEM_FOLDERS].flat().join(path.delimiter),
    HOME: home,
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    ...(!ownCache && SHARED_CACHE && { XDG_CACHE_HOME: SHARED_CACHE }),
    ...(isWindows && { USERPROFILE: home, SystemRoot: process.env.SystemRoot, PATHEXT: process.env.PATHEXT }),
  };

  const run = (program: string, args: string[], options: RunOptions = {}) =>
    new Promise<Finished>((resolve, reject) => {
      const child = spawn(program, args, {
        cwd: path.resolve(project, options.cwd ?? "."),
        env: { ...env, ...options.env },
      });
      const output = { stdout: "", stderr: "" };
      for (const stream of ["stdout", "stderr"] as const) {
        child[stream].setEncoding("utf8").on("data", (text) => (output[stream] += text));
      }
      child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
      child.stdin.on("error", () => {}).end(options.input);
    });

  function runHookline(args: string[], options: RunOptions = {}) {
    const cwd = path.resolve(project, options.cwd ?? ".");
    const job = { args, cwd, env: { ...env, ...options.env }, input: options.input };
    // Only a real start reads and writes a code cache.
    const isCold = options.cold || job.env.XDG_CACHE_HOME !== SHARED_CACHE;
    return !isCold && warm?.takes(job) ? warm.run(job) : run(process.execPath, [BIN, ...args], options);
  }

  const box = {
    root,
    project,
    home,
    system,
    bin,
    env,
    run,
    write: (more: Files) => writeFiles(project, more),
    read: (file: string) => fs.readFileSync(path.resolve(project, file), "utf8"),
    exists: (file: string) => fs.existsSync(path.resolve(project, file)),
    git: (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args], {
        cwd: project,
        env,
        encoding: "utf8",
        stdio: "pipe",
      }),
    /** Runs a command of the built program against this sandbox's system root. */
    hookline: ([command, ...args]: string[], options?: RunOptions) =>
      runHookline([command, "--system-root", system, ...args], options),
    /** Sends a payload through `hookline hook`. `answer` is the parsed reply, or `{}` for silence. */
    async hook(agent: string, payload: object, options: RunOptions & { args?: string[] } = {}) {
      const cwd = path.resolve(project, options.cwd ?? ".");
      const input = JSON.stringify({ session_id: "session", cwd, ...payload });
      const result = await runHookline(["hook", "--agent", agent, ...(options.args ?? [])], { input, ...options });
      return { ...result, answer: result.stdout ? JSON.parse(result.stdout) : {} };
    },
  };
  if (git) initRepository(project, env);
  box.write(files);
  return box;
}

export type Sandbox = ReturnType<typeof sandbox>;

/** The part of a Codex or Claude Code payload that announces a shell command. */
export function shellCall(command: string) {
  return { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
}
