import type { Disk } from "../../effects/disk.js";
import type { UncommittedChange } from "../../effects/index.js";
import { childOf, isWithin, nameOf, parentOf } from "../../effects/paths.js";
import type { PolicySite } from "../feature.js";
import { isGenerated } from "./places.js";

/** For all of one call's questions to git. */
export const GIT_TIMEOUT_MS = 3000;
export const TOO_MANY_FILES = "it holds more files than the guard looks through";

export interface WorkingState {
  readonly changes: readonly UncommittedChange[];
  /** Why there may be more. */
  readonly doubt?: string;
}

/** What git has to say about paths. It is asked at most once for each checkout, and only when a verdict depends on it. */
export class Uncommitted {
  private readonly byCheckout = new Map<string, Promise<WorkingState>>();
  private deadline: number | undefined;

  constructor(
    private readonly disk: Disk,
    private readonly site: PolicySite,
  ) {}

  /** The changes at or under `file`, with those in the submodules, worktrees and clones that it holds. */
  async under(file: string): Promise<WorkingState> {
    const inner = this.checkoutsIn(file);
    const isCut = this.disk.isExhausted;
    const states: WorkingState[] = [];
    for (const top of new Set([checkoutOf(file, this.disk) ?? [], inner].flat())) states.push(await this.stateOf(top));
    return {
      changes: states.flatMap(({ changes }) => changes.filter(({ path }) => isWithin(path, file))),
      doubt:
        states.find(({ doubt }) => doubt)?.doubt ?? (isCut && this.disk.isFolder(file) ? TOO_MANY_FILES : undefined),
    };
  }

  /** The changes in the checkout at `top` alone. */
  stateOf(top: string): Promise<WorkingState> {
    const state = this.byCheckout.get(top) ?? this.askGit(top);
    this.byCheckout.set(top, state);
    return state;
  }

  private checkoutsIn(folder: string): string[] {
    const enters = (inner: string) => nameOf(inner) !== ".git" && !isGenerated(inner, this.site);
    return [...this.disk.tree(folder, enters)].filter((file) => nameOf(file) === ".git").map(parentOf);
  }

  private async askGit(top: string): Promise<WorkingState> {
    const { askGit, recordsOf } = await import("../../system/git.js");
    this.deadline ??= performance.now() + GIT_TIMEOUT_MS;
    const options = { cwd: top, env: this.site.env, timeoutMs: Math.max(1, this.deadline - performance.now()) };
    const answer = await askGit(["status", "-z", "--porcelain", "--no-renames", "-unormal"], options);
    if (answer.kind !== "yes") return { changes: [], doubt: answer.cause };
    const pathIn = (line: string) => childOf(top, line.slice(3).replace(/\/$/, ""));
    return { changes: recordsOf(answer.stdout).map((line) => ({ status: line.slice(0, 2), path: pathIn(line) })) };
  }
}

/** The top of the working tree that `file` is or lies in. */
export function checkoutOf(file: string, disk: Disk): string | undefined {
  for (let top = file; top !== parentOf(top); top = parentOf(top)) if (disk.typeOf(childOf(top, ".git"))) return top;
  return undefined;
}
