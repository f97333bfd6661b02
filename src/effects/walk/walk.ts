import type { Access } from "../../model/effect.js";
import { DeadlineError, LimitError, SHELL_DEPTH_LIMIT } from "../../shell/limits.js";
import type { Node } from "../../shell/syntax.js";
import type { Language } from "../action.js";
import type { GitChanges, Manner, Query, Run, Sweep, Touch } from "../analysis.js";
import { Disk } from "../disk.js";
import { isWithin, joined, resolved } from "../paths.js";
import { isKnown, UNKNOWN } from "../unknown.js";
import { Moves } from "./moves.js";
import type { ShellScope } from "./scope.js";

const DEADLINE_SECONDS = 10;
const STEP_LIMIT = 500_000;
const STEPS_BETWEEN_CLOCK_READS = 64;
const LONGEST_TEXT = 8 * 1024 * 1024;
/** Past this many steps, a loop is followed once for all of its remaining values. */
const THOROUGH_STEPS = 50_000;
const STREAM = /^\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/\d+)$/;

/** What flows through a pipe. It is worked out only if something needs it. */
export interface Stream {
  (): string;
  /** The file on this machine whose whole text it is. */
  readonly file?: string;
}

export function streamOfFile(file: string | undefined, text: Stream): Stream {
  return Object.assign(() => text(), { file });
}

export const unknownStream: Stream = () => UNKNOWN;
export const emptyStream: Stream = () => "";

/** Where a step happens. */
export type Whereabouts = Pick<ShellScope, "cwd" | "host">;

export interface Details {
  readonly recursive?: boolean;
  readonly manner?: Manner;
  readonly sweep?: Sweep;
  readonly except?: readonly string[];
  readonly run?: Run;
}

/** The program that runs a script. */
export interface Caller {
  readonly word: string;
  readonly run: Run;
  readonly walk: Walk;
  readonly stdin: Stream;
}

/** A file of code that a program is told to run. */
export interface FileStart {
  readonly kind: "file";
  readonly file: string;
  /** It comes in on standard input, so it is this machine's wherever the program runs. */
  readonly isInput?: boolean;
  /** Otherwise its first line or its name says. */
  readonly language?: Language;
  readonly args: readonly string[];
  readonly scope: ShellScope;
  /** It runs in the shell that names it. */
  readonly isSourced?: boolean;
  readonly isTest?: boolean;
  /** For statements, which the program reads itself. */
  readonly use?: (text: string) => void;
}

/** A kind of program that finds its commands in a project's files. */
export type Runner = "packages" | "workspaces" | "make" | "just" | "task";

export type Start = FileStart | { readonly kind: Runner; readonly scope: ShellScope };

/** What a closer look does at the points where the plain walk only notes that it has left something out. */
export interface Closer {
  start(start: Start, caller: Caller): Stream | undefined;
  /** For a variable that nothing sets. */
  isEmpty(name: string, scope: ShellScope): boolean;
  missedInShell(folder: string, from: string, scope: ShellScope): void;
  missed(folder: string): boolean;
  /** The steps that follow stand at this line of the script. */
  reach(place: { readonly line: number; readonly isDoubtful: boolean }): void;
  readonly isDoubtful: boolean;
}

/** Words hold commands, commands start programs, and programs run scripts. Each reaches the others through this. */
export interface Descent {
  node(node: Node, scope: ShellScope, walk: Walk, stdin: Stream): Stream;
  program(argv: readonly string[], scope: ShellScope, walk: Walk, stdin: Stream, assigned?: string[]): Stream;
  script(language: Language, source: string, scope: ShellScope, caller: Caller): Stream;
  readonly closer?: Closer;
}

/** A file whose lines the walk follows into the output of a search. What git says of it is undefined until asked. */
export interface WatchedFile {
  readonly path: string;
  readonly lines: readonly string[];
  readonly isIgnored?: boolean;
  readonly isTracked?: boolean;
}

/** What has been found while following one call, and the limits on following it. */
export class Walk {
  readonly disk = new Disk();
  readonly moves = new Moves();
  readonly touches: Touch[] = [];
  readonly runs: Run[] = [];
  readonly queries: Query[] = [];
  readonly unparsed: string[] = [];
  runsDownload = false;
  watched: readonly WatchedFile[] = [];
  gitChanges?: GitChanges;
  readonly changesListedIn = new Set<string>();
  readonly leftOut = new Set<"script" | "slip">();
  /** The paths that a wildcard or a search came up with. */
  readonly swept = new Map<string, Sweep>();
  /** Those of them that stand for what a listing had not reached at its limit. */
  readonly unseen = new Set<string>();
  /** What the call has written to files, so that a script which it writes and then runs is followed. */
  readonly texts = new Map<string, Stream>();
  /** The shell aliases that the call has defined, and git's as `git NAME`. */
  readonly aliases = new Map<string, string>();
  /** The functions that are running. */
  readonly active = new Set<Node>();
  /** What `trap` leaves to be run at the end. */
  readonly traps: (() => void)[] = [];
  private steps = 0;
  private depth = 0;
  private readonly deadline: number;

  constructor(
    readonly into: Descent,
    private readonly now: () => number = Date.now,
  ) {
    this.deadline = now() + DEADLINE_SECONDS * 1000;
  }

  get isThorough(): boolean {
    return this.steps < THOROUGH_STEPS;
  }

  step(): void {
    if (++this.steps > STEP_LIMIT)
      throw new LimitError(`it takes more than the limit of ${STEP_LIMIT} steps to follow`);
    if (this.steps % STEPS_BETWEEN_CLOCK_READS === 0) this.keepDeadline();
  }

  keepDeadline(): void {
    if (this.now() > this.deadline) {
      throw new DeadlineError(`it could not be followed within the deadline of ${DEADLINE_SECONDS} seconds`);
    }
  }

  deeper<Result>(follow: () => Result): Result {
    if (this.depth >= SHELL_DEPTH_LIMIT) {
      throw new LimitError(`the command is nested deeper than the limit of ${SHELL_DEPTH_LIMIT} levels`);
    }
    this.depth++;
    try {
      return follow();
    } finally {
      this.depth--;
    }
  }

  bounded(text: string): string {
    if (text.length > LONGEST_TEXT) throw new LimitError(`it builds a text of more than ${LONGEST_TEXT} characters`);
    return text;
  }

  touch(
    kind: Access,
    file: string,
    where: Whereabouts,
    { recursive = false, manner, sweep: given, except, run }: Details = {},
  ): void {
    this.step();
    const written = resolved(where.cwd, file);
    if (file === "" || (written.startsWith("/dev/") && STREAM.test(written))) return;
    const sweep = given ?? this.swept.get(written);
    const local = this.localPath(file, where);
    if (local === undefined) {
      if (where.host?.isThrowaway && !where.host.volumes?.some((volume) => isWithin(written, volume))) return;
      this.touches.push({
        kind,
        path: written,
        real: written,
        recursive,
        manner,
        sweep,
        except,
        run,
        host: where.host?.name,
      });
      return;
    }
    const real = kind === "delete" ? this.disk.entry(local) : this.disk.real(local);
    const path = local.includes("/..") ? this.disk.entry(local) : where.host ? resolved("/", local) : written;
    const type = this.disk.typeOf(real);
    const isTree = recursive && type !== "file" && type !== "link";
    this.touches.push({
      kind,
      path,
      real,
      recursive: isTree,
      manner,
      sweep,
      except,
      run,
      isUnseen: this.unseen.has(written),
      isOwn: this.disk.isOwn(real),
    });
    if (kind === "delete" && isTree && !manner)
      for (const departure of this.moves.lostWith(real)) this.touches.push({ ...departure, manner: undefined });
    if (kind !== "write" || manner === "attributes") return;
    this.disk.make(real, isTree || manner === "folder" ? "folder" : "file");
    this.texts.delete(real);
  }

  /** Where `file` is on this machine, if it is. */
  localPath(file: string, { cwd, host }: Whereabouts): string | undefined {
    if (!host) return joined(cwd, file);
    const inner = resolved(cwd, file);
    const mount = host.mounts?.findLast((each) => isWithin(inner, each.inner));
    return mount && mount.outer + inner.slice(mount.inner.length);
  }

  isFolder(file: string, where: Whereabouts): boolean {
    const local = this.localPath(file, where);
    return local !== undefined && this.disk.isFolder(local);
  }

  /** Whether a change into `folder` is bound to fail, which only a closer look takes into account. */
  misses(folder: string, { cwd, host }: Whereabouts): boolean {
    const path = resolved(cwd, folder);
    const isMissing = !host && isKnown(path) && !this.disk.isFolder(path);
    if (isMissing) this.leftOut.add("slip");
    return isMissing;
  }

  /** What a file holds, if this call wrote it. */
  textOf(file: string, where: Whereabouts): Stream {
    return this.texts.get(this.keyOf(file, where)) ?? unknownStream;
  }

  setText(file: string, where: Whereabouts, text: Stream): void {
    this.texts.set(this.keyOf(file, where), text);
  }

  private keyOf(file: string, where: Whereabouts): string {
    const local = this.localPath(file, where);
    return local === undefined ? `${where.host?.name}:${resolved(where.cwd, file)}` : this.disk.real(local);
  }
}

/** One after the other. Each is worked out at most once. */
export function concatenated(streams: readonly Stream[], walk: Walk): Stream {
  let text: string | undefined;
  return () => {
    text ??= streams.reduce((sum, stream) => walk.bounded(sum + stream()), "");
    return text;
  };
}

export function linesOf(text: string): string[] {
  return text.split("\n").filter((line) => line !== "");
}

export function asLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}
