import type { Token } from "./token.js";
import type { Routine } from "./value.js";

/** Through these, a script can reach a routine without spelling out its name. */
const REFLECTION = new Set(["globals", "locals", "vars", "getattr", "eval", "exec", "send", "pytest", "fire"]);

/** The routines that have not been called, but may be by code that we do not see: callbacks, and whatever is named. */
export class Uncalled {
  private readonly due = new Map<readonly Token[], Routine>();
  private readonly called = new Set<readonly Token[]>();
  private readonly unmentioned = new Map<string, Routine[]>();
  private readonly mentioned = new Set<string>();
  private reflects = false;

  add(routine: Routine): void {
    if (!this.called.has(routine.body)) this.due.set(routine.body, routine);
  }

  /** A routine with a name does not run unless something uses that name. */
  holdUntilMentioned(routine: Routine, name: string): void {
    if (this.reflects || this.mentioned.has(name) || name.startsWith("__")) return;
    this.due.delete(routine.body);
    const waiting = this.unmentioned.get(name) ?? [];
    waiting.push(routine);
    this.unmentioned.set(name, waiting);
  }

  mention(name: string): void {
    if (this.mentioned.has(name)) return;
    this.mentioned.add(name);
    this.reflects ||= REFLECTION.has(name);
    for (const each of this.reflects ? this.unmentioned.keys() : [name]) {
      for (const routine of this.unmentioned.get(each) ?? []) this.add(routine);
      this.unmentioned.delete(each);
    }
  }

  noteCall({ body }: Routine): void {
    this.due.delete(body);
    this.called.add(body);
  }

  /** Also gives those that come due meanwhile. */
  all(): Iterable<Routine> {
    return this.due.values();
  }
}
