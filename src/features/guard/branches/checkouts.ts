import type { Run } from "../../../effects/index.js";
import { isWithin } from "../../../effects/paths.js";
import { isKnown, UNKNOWN } from "../../../effects/unknown.js";
import { askGit, type GitAnswer, recordsOf } from "../../../system/git.js";
import { findCheckout } from "../../../system/store/project.js";
import type { PolicySite } from "../../feature.js";
import { isTemporary } from "../places.js";
import { GIT_TIMEOUT_MS } from "../uncommitted.js";

const NAMES_BRANCH = /--show-current|--abbrev-ref HEAD|symbolic-ref/;

/** Where a command runs. */
export interface Place {
  readonly cwd: string;
  readonly host?: string;
}

/** Git's settings, each with all its values. Section and key are in lower case, as git prints them. */
export type Settings = ReadonlyMap<string, readonly string[]>;

/** The state of the checkouts that a call works in, as its commands change it one after another. */
export class Checkouts {
  private readonly switched = new Map<string, { readonly now: string; readonly before: string }>();
  /** The worktrees that the call makes, each with the checkout whose repository it shares. */
  private readonly added = new Map<string, string>();
  private readonly assigned: (readonly [string, string])[] = [];
  private readonly asksForBranch: boolean;

  constructor(
    runs: readonly Run[],
    private readonly site: PolicySite,
  ) {
    this.asksForBranch = runs.some(({ program, args }) => program === "git" && NAMES_BRANCH.test(args.join(" ")));
  }

  /** Empty while none is checked out, and `UNKNOWN` if git cannot tell. */
  async branch(place: Place): Promise<string> {
    const known = this.switched.get(this.keyOf(place))?.now ?? this.site.pastBranch;
    if (known !== undefined) return known;
    const { kind, stdout } = await this.ask(place, "symbolic-ref", "--quiet", "HEAD");
    return kind === "unknown" ? UNKNOWN : stdout.trim().replace("refs/heads/", "");
  }

  /** Beside `$(git branch --show-current)`, what cannot be worked out is taken for its output. */
  async spelledOut(word: string, place: Place): Promise<string> {
    return this.asksForBranch && !isKnown(word) ? word.replaceAll(UNKNOWN, await this.branch(place)) : word;
  }

  async switchTo(name: string, place: Place): Promise<void> {
    const now = name === "-" || name === "@{-1}" ? await this.previous(place) : name;
    this.switched.set(this.keyOf(place), { now, before: await this.branch(place) });
  }

  add(worktree: Place, branch: string, from: Place): void {
    if (worktree.host || !isKnown(worktree.cwd)) return;
    this.added.set(worktree.cwd, from.cwd);
    this.switched.set(worktree.cwd, { now: branch, before: UNKNOWN });
  }

  /** Whether `git checkout NAME` would go to a branch, and not to a file or a commit. Undefined if git is too slow. */
  async isBranch(name: string, place: Place): Promise<boolean | undefined> {
    if (name === "-" || name === "@{-1}" || !isKnown(name)) return true;
    const { kind, stdout, isLate } = await this.ask(
      place,
      "for-each-ref",
      `refs/heads/${name}`,
      `refs/remotes/*/${name}`,
    );
    if (isLate) return undefined;
    const wasMade = [...this.switched.values()].some(({ now, before }) => name === now || name === before);
    return kind === "unknown" || wasMade || stdout.split("\n").some((line) => line.endsWith(`/${name}`));
  }

  assign(key: string, value: string): void {
    this.assigned.push([key, value]);
  }

  /** `given` are those of `git -c`. Undefined if git cannot tell. */
  async settings(place: Place, given: readonly string[]): Promise<Settings | undefined> {
    const { kind, stdout } = await this.ask(place, "config", "-z", "--get-regexp", "^(push|remote|branch)\\.");
    if (kind === "unknown") return undefined;
    const stored = recordsOf(stdout).map((record) => record.split(/\n(.*)/s));
    const settings = new Map<string, string[]>();
    for (const [key = "", value = "true"] of [
      ...stored,
      ...this.assigned,
      ...given.map((one) => one.split(/=(.*)/s)),
    ]) {
      const name = key.replace(/^[^.]+|[^.]+$/g, (part) => part.toLowerCase());
      settings.set(name, [...(settings.get(name) ?? []), value]);
    }
    return settings;
  }

  isTemporary({ cwd, host }: Place): boolean {
    return isTemporary(cwd, this.site, Boolean(host));
  }

  private async previous(place: Place): Promise<string> {
    const known = this.switched.get(this.keyOf(place))?.before;
    if (known !== undefined) return known;
    const { kind, stdout } = await this.ask(place, "rev-parse", "--abbrev-ref", "@{-1}");
    return kind === "yes" ? stdout.trim() : UNKNOWN;
  }

  private async ask({ cwd, host }: Place, ...args: string[]): Promise<Pick<GitAnswer, "kind" | "stdout" | "isLate">> {
    if (host || !isKnown(cwd)) return { kind: "unknown", stdout: "" };
    const existing = this.added.get(this.keyOf({ cwd })) ?? cwd;
    return askGit(args, { cwd: existing, env: this.site.env, timeoutMs: GIT_TIMEOUT_MS });
  }

  private keyOf({ cwd, host }: Place): string {
    if (host || !isKnown(cwd)) return `${host}:${cwd}`;
    return [...this.added.keys()].find((folder) => isWithin(cwd, folder)) ?? findCheckout(cwd) ?? cwd;
  }
}
