import type { Access } from "../../model/effect.js";
import type { Language } from "../action.js";
import type { Run } from "../analysis.js";
import { Options } from "../options.js";
import { entered } from "../paths.js";
import { isInstalled } from "../program-name.js";
import type { Statement } from "../sql/statement.js";
import { UNKNOWN } from "../unknown.js";
import type { Host, ShellScope } from "./scope.js";
import type { Details, FileStart, Runner, Stream, Walk } from "./walk.js";

/** Records what a program does with its arguments, and gives its output where that can be told. */
// biome-ignore lint/suspicious/noConfusingVoidType: most rows have no output to give
export type Program = (call: Invocation) => Stream | undefined | void;

/** Each key lists the names that share a row. */
export type Programs = Readonly<Record<string, Program>>;

type Files = string | undefined | readonly string[];

/** One start of a program, and the means to say what it does. */
export class Invocation {
  readonly name: string;
  readonly args: readonly string[];
  /** A row changes this for a flag such as `tar -C`. */
  cwd: string;
  readonly host: Host | undefined;

  constructor(
    /** The program as it was named, with its folder. */
    readonly word: string,
    readonly run: Run,
    readonly scope: ShellScope,
    readonly walk: Walk,
    readonly stdin: Stream,
  ) {
    this.name = run.program;
    this.args = run.args;
    this.cwd = scope.cwd;
    this.host = scope.host;
  }

  options(valued = "", stopsAtOperand = false): Options {
    return new Options(this.args, valued, stopsAtOperand);
  }

  enter(folder: string | undefined): void {
    if (!folder) return;
    this.cwd = entered(this.cwd, folder);
    this.worksIn(this.cwd);
  }

  worksIn(folder: string): void {
    this.run.worksIn ??= [];
    this.run.worksIn.push(folder);
  }

  read(files: Files, details?: Details): void {
    this.touch("read", files, details);
  }

  write(files: Files, details?: Details): void {
    this.touch("write", files, details);
  }

  remove(files: Files, details?: Details): void {
    this.touch("delete", files, details);
  }

  touch(access: Access, files: Files, details?: Details): void {
    const withRun = { run: this.run, ...details };
    for (const file of typeof files === "string" ? [files] : (files ?? [])) {
      if (file !== "-") this.walk.touch(access, file, this, withRun);
    }
  }

  isFolder(file: string): boolean {
    return this.walk.isFolder(file, this);
  }

  /** Reads a file, and gives its text if this call wrote it. */
  open(file: string): Stream {
    if (file === "-" || file === "/dev/stdin" || file === "/dev/fd/0") return this.stdin;
    const opened = this.scope.descriptors.get(/^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(file)?.[1] ?? "");
    if (opened) return opened;
    this.read(file);
    return this.walk.textOf(file, this);
  }

  /** Fills the environment of `scope` from files, which stay unread until something prints it. */
  loadEnvironment(files: readonly string[], scope: ShellScope): ShellScope {
    scope.envFiles = [...scope.envFiles, ...files.flatMap((file) => this.walk.localPath(file, this) ?? [])];
    return scope;
  }

  showEnvironment({ envFiles } = this.scope): void {
    for (const file of envFiles) this.walk.touch("read", file, { cwd: "/", host: undefined }, { run: this.run });
  }

  /** Starts another program, in a process of its own. */
  start(argv: readonly string[], scope = this.scope.fork(this.cwd), stdin = this.stdin): Stream {
    return this.walk.into.program(argv, scope, this.walk, stdin);
  }

  /** Runs a script that was on disk before the call. Only a closer look follows it, and gives its output. */
  startFile(start: Omit<FileStart, "kind" | "scope">, scope = this.scope.fork(this.cwd)): Stream | undefined {
    const local = start.isInput ? start.file : this.walk.localPath(start.file, this);
    if (local === undefined || isInstalled(local) || this.walk.disk.typeOf(this.walk.disk.real(local)) !== "file")
      return undefined;
    this.walk.leftOut.add("script");
    return this.walk.into.closer?.start({ ...start, kind: "file", scope }, this);
  }

  /** The same for the commands that a runner finds in the project's files. */
  startTasks(runner: Runner): void {
    this.walk.leftOut.add("script");
    this.walk.into.closer?.start({ kind: runner, scope: this.scope.fork(this.cwd) }, this);
  }

  /** The program that started just before this one, which in a pipeline is what feeds it. */
  get previous(): Run | undefined {
    return this.walk.runs[this.walk.runs.lastIndexOf(this.run) - 1];
  }

  /** Runs text as code, in a process of its own. */
  script(language: Language, source: string, args: readonly string[] = [], scope = this.scope.fork(this.cwd)): Stream {
    scope.args = args;
    return this.walk.into.script(language, source, scope, this);
  }

  query(
    statements: readonly Statement[],
    connection: readonly (string | undefined)[] = this.args,
    unsetVariables?: readonly string[],
  ): void {
    const given = [...connection, this.host?.name].filter((text): text is string => Boolean(text) && text !== UNKNOWN);
    for (const statement of statements)
      this.walk.queries.push({ ...statement, connection: given, unsetVariables, run: this.run });
  }
}
