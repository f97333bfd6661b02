import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import type { Finished } from "./sandbox.js";

interface Run {
  args: string[];
  cwd: string;
  env: Record<string, string | undefined>;
  input?: string | Buffer;
}

/**
 * Starting Node and compiling the program cost several times what a command does. So each worker keeps one process,
 * runner.cjs, and has it run the built program over and over. Its three streams are files in `scratch`.
 */
export class WarmProgram {
  private child?: ChildProcess;
  private isBusy = false;

  constructor(
    private readonly dist: string,
    private readonly scratch: string,
  ) {}

  /** Runs that overlap need a process each, and so does one with a variable that Node reads as it starts. */
  takes({ args, env }: Run): boolean {
    const isRoutedByBin = ["serve", "background"].includes(args[0]) || args.includes("--help") || args.includes("-h");
    return !this.isBusy && !isRoutedByBin && !Object.keys(env).some((name) => name.startsWith("NODE_"));
  }

  async run({ input = "", ...run }: Run): Promise<Finished> {
    this.isBusy = true;
    const ended = new AbortController();
    try {
      for (const [stream, content] of Object.entries({ stdin: input, stdout: "", stderr: "" }))
        fs.writeFileSync(this.fileOf(stream), content);
      const child = this.child ?? this.start();
      child.send(run);
      const [code] = await Promise.race(["message", "exit"].map((event) => once(child, event, ended)));
      const [stdout, stderr] = ["stdout", "stderr"].map((stream) => fs.readFileSync(this.fileOf(stream), "utf8"));
      return { code, stdout, stderr };
    } finally {
      ended.abort();
      this.isBusy = false;
    }
  }

  private fileOf(stream: string): string {
    return path.join(this.scratch, `${process.pid}.${stream}`);
  }

  /** It ends with this worker, when their channel closes. */
  private start(): ChildProcess {
    const outputs = ["stdout", "stderr"].map((stream) => fs.openSync(this.fileOf(stream), "a"));
    this.child = fork(path.join(import.meta.dirname, "runner.cjs"), [this.dist, this.fileOf("stdin")], {
      env: {},
      // Optimised code would be thrown away with each run.
      execArgv: ["--no-opt"],
      stdio: ["ignore", ...outputs, "ipc"],
    }).once("exit", () => (this.child = undefined));
    for (const descriptor of outputs) fs.closeSync(descriptor);
    return this.child;
  }
}
