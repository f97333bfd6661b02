import fs from "node:fs";
import type { Document } from "../../documents/located.js";
import { attempt } from "../../model/errors.js";
import { DeadlineError, LimitError } from "../../shell/limits.js";
import type { Origin, Trail } from "../closer/trail.js";
import { childOf, parentOf } from "../paths.js";
import { isInstalled } from "../program-name.js";
import { isKnown, known } from "../unknown.js";
import type { Invocation } from "../walk/invocation.js";
import type { ShellScope } from "../walk/scope.js";
import type { Caller, Start, Stream } from "../walk/walk.js";

const LARGEST_SCRIPT = 256 * 1024;

/** What the readers share during one walk. */
export interface Surround {
  readonly trail: Trail;
  readonly texts: Map<string, string>;
  /** The scripts and tasks that are being followed. */
  readonly running: Set<string>;
  /** Undefined until a walk has put it in `needs`. */
  readonly yaml: ((text: string) => Document) | undefined;
  readonly needs: Set<"yaml">;
}

export type ScriptReader = (start: Start, caller: Caller, surround: Surround) => Stream | undefined;

export interface ScriptFile {
  /** Its real path. */
  readonly path: string;
  readonly text: string;
}

/** One program's way into the files that tell it what to run. */
export class Inside {
  constructor(
    readonly call: Invocation,
    private readonly surround: Surround,
  ) {}

  /** As the call's earlier steps leave it. Undefined for what is missing, installed, compiled or too large. */
  open(file: string, cwd = this.call.cwd): ScriptFile | undefined {
    const { walk, host } = this.call;
    const local = walk.localPath(file, { cwd, host });
    return local === undefined ? undefined : this.openLocal(local);
  }

  openLocal(local: string): ScriptFile | undefined {
    const { walk } = this.call;
    if (!isKnown(local)) return undefined;
    const path = walk.disk.real(local);
    if (isInstalled(path)) return undefined;
    const text = known(walk.texts.get(path)?.()) ?? this.surround.texts.get(path) ?? textOnDisk(path);
    if (text === undefined) return undefined;
    this.surround.texts.set(path, text);
    return { path, text };
  }

  /** The first of `names` in `folder` or, failing that, in the nearest folder above it. */
  nearest(names: readonly string[], folder = this.call.cwd): ScriptFile | undefined {
    const found = this.first(names, folder);
    return found || folder === parentOf(folder) ? found : this.nearest(names, parentOf(folder));
  }

  first(names: readonly string[], folder = this.call.cwd): ScriptFile | undefined {
    const name = names.find((each) => this.exists(childOf(folder, each)));
    return name === undefined ? undefined : this.open(name, folder);
  }

  exists(file: string): boolean {
    const { walk } = this.call;
    const local = walk.localPath(file, this.call);
    return local !== undefined && walk.disk.typeOf(walk.disk.real(local)) !== undefined;
  }

  yaml({ text }: ScriptFile): Document | undefined {
    this.surround.needs.add("yaml");
    return this.surround.yaml?.(text);
  }

  /** Follows a script, or a task in one, unless that is what started it. What is too large is left out. */
  enter<Result>(file: string, task: string, work: () => Result, more: Partial<Origin> = {}): Result | undefined {
    const { trail, running } = this.surround;
    const { walk, run } = this.call;
    const key = `${file}\n${task}`;
    if (running.has(key)) return undefined;
    running.add(key);
    const { starters, slip, isDoubtful } = trail.here;
    // A condition in the call itself casts no doubt: all that the agent types is judged.
    const doubt = { isDoubtful: isDoubtful && starters.length > 0 };
    const changes = { file, line: undefined, starters: starters.includes(run) ? starters : [...starters, run], slip };
    try {
      return trail.within({ ...changes, ...doubt, ...more }, () => {
        const earlierTraps = walk.traps.length;
        const result = walk.deeper(work);
        for (const trap of walk.traps.splice(earlierTraps)) trap();
        return result;
      });
    } catch (error) {
      if (error instanceof LimitError && !(error instanceof DeadlineError)) return undefined;
      throw error;
    } finally {
      running.delete(key);
    }
  }

  /** Follows shell text that stands at one line of a file. */
  shell(text: string, place: Pick<Origin, "file" | "line">, scope: ShellScope, args: readonly string[] = []): void {
    this.surround.trail.within(place, () => this.call.script("posix", text, args, scope));
  }

  /** Follows a command that the caller gave for another folder. */
  startIn(folder: string, argv: readonly string[]): void {
    this.surround.trail.within({ isInWorkspace: true }, () => this.call.start(argv, this.call.scope.fork(folder)));
  }

  /** A shell for a task's commands. Its runner hands it variables that are not followed. */
  taskScope(cwd: string): ShellScope {
    const scope = this.call.scope.fork(cwd);
    scope.hasUnseenVariables = true;
    scope.stopsOnError = false;
    return scope;
  }
}

/** The changes to an origin for work that may not happen. */
export const doubtfulIf = (isDoubtful: boolean): Partial<Origin> => (isDoubtful ? { isDoubtful } : {});

function textOnDisk(path: string): string | undefined {
  const stats = attempt(() => fs.statSync(path));
  const bytes = stats?.isFile() && stats.size <= LARGEST_SCRIPT ? attempt(() => fs.readFileSync(path)) : undefined;
  return bytes && !bytes.includes(0) ? new TextDecoder().decode(bytes).replaceAll("\r\n", "\n") : undefined;
}
