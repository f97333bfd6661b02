import type { Run } from "../analysis.js";
import { isOneOf } from "../options.js";
import { nameOf } from "../paths.js";
import { UNKNOWN } from "../unknown.js";
import type { ShellScope } from "../walk/scope.js";
import type { Walk } from "../walk/walk.js";
import type { Slip, Trail } from "./trail.js";

/** What a shell or a package manager sets by itself, and what stands for an unknown value in code from another language. */
const SET_ELSEWHERE =
  /^(?:unknown_|_|(?:BASH|ZSH|npm|COMP|HIST)\w*|S?RANDOM|E?UID|PPID|SECONDS|EPOCH\w+|LINENO|OPT(?:ARG|IND)|(?:OS|HOST|MACH)TYPE|HOSTNAME|USER|LOGNAME|PATH|OLDPWD|INIT_CWD|FUNCNAME|PIPESTATUS|REPLY|SHLVL|COLUMNS|LINES)$/;
const MAKES_NOTHING = "[ test ls cat head tail grep wc rm";
const FILLS_ENVIRONMENT = "direnv mise aws-vault op doppler infisical chamber railway conda nix nix-shell devbox let";

/** Takes a call as it would really go: a missing folder is not entered, and a variable that nothing sets is empty. */
export class Slips {
  /** Those among the first `seen` runs that fill the environment. A script asks for each of its variables. */
  private readonly launchers: Run[] = [];
  private seen = 0;
  private failed: { readonly scope: ShellScope; readonly from: string; readonly slip: Slip } | undefined;

  constructor(
    private readonly walk: Walk,
    private readonly trail: Trail,
  ) {}

  /** Whether no program has run yet that may have made files unseen. */
  isDiskKnown(): boolean {
    return !this.walk.runs.some(this.isEarlierProgram);
  }

  isEmpty(name: string, scope: ShellScope): boolean {
    const isArgument = /^[1-9]\d*$/.test(name);
    const isHidden = scope.hasUnseenVariables || scope.envFiles.length > 0 || scope.host || this.isFilledByLauncher();
    if (isHidden || (isArgument ? scope.args.includes(UNKNOWN) : !/^[A-Za-z_]/.test(name) || SET_ELSEWHERE.test(name)))
      return false;
    if (this.trail.here.slip?.kind !== "folder") this.trail.change({ slip: { kind: "variable", name, isSure: false } });
    return true;
  }

  /** An empty variable that `work` meets explains nothing after it. */
  briefly<Result>(work: () => Result): Result {
    const { slip } = this.trail.here;
    const result = work();
    if (this.trail.here.slip?.kind === "variable") this.trail.change({ slip });
    return result;
  }

  /** A shell goes on in `from`, but only once the commands that are chained to the `cd` have been passed over. */
  missedInShell(folder: string, from: string, scope: ShellScope): void {
    const slip = scope.stopsOnError ? undefined : this.slipInto(folder);
    if (slip && this.failed?.scope !== scope) this.failed = { scope, from, slip };
  }

  /** For the shells of Windows. Tells whether the working folder stays as it is. */
  missed(folder: string): boolean {
    const slip = this.slipInto(folder);
    if (slip) this.trail.change({ slip });
    return slip !== undefined;
  }

  /** The code looks at whether its last command failed. */
  handled(): void {
    this.failed = undefined;
  }

  /** The next command runs, however the last one ended. */
  goOn(scope: ShellScope): void {
    if (this.failed?.scope !== scope) return;
    scope.cwd = this.failed.from;
    this.trail.change({ slip: this.failed.slip });
    this.failed = undefined;
  }

  private isFilledByLauncher(): boolean {
    const { runs } = this.walk;
    this.launchers.push(...runs.slice(this.seen).filter(({ program }) => isOneOf(program, FILLS_ENVIRONMENT)));
    this.seen = runs.length;
    return this.launchers.some(this.isEarlierProgram);
  }

  private slipInto(folder: string): Slip | undefined {
    const earlier = this.walk.runs.filter(this.isEarlierProgram);
    const name = nameOf(folder);
    // As in `npx create-app shop; cd shop`.
    const mayBeMade = earlier.some(({ args }) => args.some((arg) => arg.includes(name)));
    if (mayBeMade || this.trail.here.isDoubtful) return undefined;
    return { kind: "folder", name: folder, isSure: earlier.length === 0 };
  }

  private readonly isEarlierProgram = (run: Run): boolean =>
    !run.isTransparent && !isOneOf(run.program, MAKES_NOTHING) && !this.trail.here.starters.includes(run);
}
