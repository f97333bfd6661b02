import path from "node:path";
import type { Environment } from "../model/roots.js";
import { describeEnding, runProcess } from "./process/run.js";

const DEFAULT_TIMEOUT_MS = 20_000;
/** From here up, git has given up. A lower exit code is a command's own answer. */
const FIRST_FATAL_CODE = 128;

/** These say where the user's own git and settings are. Any other could lead to another repository, index or program. */
const KEPT_VARIABLE = /^GIT_(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|EXEC_PATH)$/i;
const FIXED_VARIABLES = {
  // An optional lock on the index would fail a git command that the agent runs at the same time.
  GIT_OPTIONAL_LOCKS: "0",
  // A partial clone would fetch what it lacks, by a command of the repository's choosing.
  GIT_ALLOW_PROTOCOL: "",
};
const FIXED_SETTINGS = [
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "log.showSignature=false",
  "diff.submodule=short",
  "core.quotePath=false",
];
const SHOWS_DIFFERENCES = ["diff", "log", "show"];
/** To find a submodule's changed files, these would start git in it, with that repository's own filters. */
const ENTERS_SUBMODULES = ["status", "diff", "diff-files", "diff-index"];
/** These never pass a file's text through a filter, which spares looking for one. */
const NEVER_FILTERS = [
  "check-ignore",
  "config",
  "for-each-ref",
  "grep",
  "log",
  "ls-tree",
  "reflog",
  "rev-list",
  "rev-parse",
];

export interface GitOptions {
  readonly cwd: string;
  readonly env: Environment;
  readonly stdin?: string;
  readonly timeoutMs?: number;
  /** Git's own variables, set on purpose, such as `GIT_INDEX_FILE`. Those in `env` are ignored. */
  readonly variables?: Environment;
  /** Runs the repository's content filters. Only for staging, where an encrypted file must not go in as plain text. */
  readonly withFilters?: boolean;
  /** Switches off the user's own filters too, such as that of LFS. A file that needs one may then pass for changed. */
  readonly withoutOwnFilters?: boolean;
}

/** `no` is git's answer, as to `check-ignore`. `unknown`: it is missing, too slow, or cannot read the repository. */
export type GitAnswer =
  | { readonly kind: "yes"; readonly stdout: string; readonly isLate?: false }
  | { readonly kind: "no" | "unknown"; readonly stdout: string; readonly cause: string; readonly isLate?: boolean };

/** Runs git on the repository at `cwd`, without the programs that this repository's settings name. Never rejects. */
export async function askGit([command = "", ...rest]: readonly string[], options: GitOptions): Promise<GitAnswer> {
  const args = [
    command,
    ...(SHOWS_DIFFERENCES.includes(command) ? ["--no-ext-diff", "--no-textconv"] : []),
    ...(ENTERS_SUBMODULES.includes(command) ? ["--ignore-submodules=dirty"] : []),
    ...rest,
  ];
  if (options.withFilters || NEVER_FILTERS.includes(command)) return start(args, [], options);

  const query = ["config", "-z", "--show-scope", "--name-only", "--get-regexp", "^(filter|lfs\\.extension)\\."];
  const listed = await start(query, [], { ...options, stdin: undefined });
  if (listed.kind === "unknown") return listed;
  const keys = recordsOf(listed.stdout).filter(
    (_, at, all) => at % 2 && (options.withoutOwnFilters || /^(?:local|worktree)$/.test(all[at - 1] ?? "")),
  );
  // `-c` ends a key at its first "=".
  if (keys.some((key) => key.includes("=")))
    return { kind: "unknown", stdout: "", cause: "the repository has a filter that cannot be switched off" };
  const filtersOff = keys.flatMap((key) => [`${key}=`, key.replace(/[^.]+$/, "required=false")]);
  return start(args, filtersOff, options);
}

/** What git prints. Rejects unless it succeeds. */
export async function git(args: readonly string[], options: GitOptions): Promise<string> {
  const answer = await askGit(args, options);
  if (answer.kind !== "yes") throw new Error(answer.cause);
  return answer.stdout;
}

/** The records that a git command prints with `-z`. Rejects unless it succeeds. */
export async function gitList([command = "", ...args]: readonly string[], options: GitOptions): Promise<string[]> {
  return recordsOf(await git([command, "-z", ...args], options));
}

export function recordsOf(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

async function start(args: readonly string[], settings: readonly string[], options: GitOptions): Promise<GitAnswer> {
  const { cwd, stdin, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const inherited = Object.entries(options.env).filter(([name]) => !/^GIT_/i.test(name) || KEPT_VARIABLE.test(name));
  const env = { ...Object.fromEntries(inherited), ...FIXED_VARIABLES, ...options.variables };
  const flags = [...FIXED_SETTINGS, ...settings].flatMap((setting) => ["-c", setting]);
  // Started outside the project, so that no relative folder of PATH leads to a `git` in it.
  const outside = { cwd: path.parse(process.execPath).root, env, stdin, timeoutMs };
  const { ending, stdout, stderr } = await runProcess("git", ["-C", cwd, ...flags, ...args], outside);
  if (ending.kind === "exit" && ending.code === 0) return { kind: "yes", stdout };
  const kind = ending.kind === "exit" && ending.code < FIRST_FATAL_CODE ? "no" : "unknown";
  const cause = `git ${args[0]} ${describeEnding(ending)}. ${stderr}`.trim();
  return { kind, stdout, cause, isLate: ending.kind === "timeout" };
}
