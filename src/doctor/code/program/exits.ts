import type { Mark } from "../code.js";
import type { Trail, Way } from "../trail.js";
import { anyOf, optionsOf, plain, type Value } from "./values.js";

/** One way in which a function returns. */
export interface Outcome {
  readonly value: Value;
  readonly way: Way;
}

/** Ends the trail with each code that a program may exit with. */
export class Exits {
  private lastCall?: { readonly value: Value; readonly way?: Way; readonly outcomes: readonly Outcome[] };
  private exitCode?: { readonly value: Value; readonly mark: Mark };

  constructor(private readonly trail: Trail) {}

  /** An assignment to `process.exitCode`. */
  setCode(value: Value, mark: Mark): void {
    this.exitCode = { value: anyOf([this.exitCode?.value, value]), mark };
  }

  /** Gives the value of the call that has just returned. */
  returned(outcomes: readonly Outcome[]): Value {
    const value = anyOf(outcomes.map((outcome) => outcome.value));
    this.lastCall = { value, way: this.trail.way, outcomes };
    return value;
  }

  atEndOfProgram(): void {
    this.exit(this.exitCode && anyOf([plain(0), this.exitCode.value]), this.exitCode?.mark);
  }

  /** In `exit(main())`, each code goes with what was printed on the way to its `return`. */
  exit(value: Value = this.exitCode?.value ?? plain(0), mark?: Mark): void {
    const { trail, lastCall } = this;
    const isResult = lastCall?.value === value && lastCall.way === trail.way;
    for (const outcome of isResult ? lastCall.outcomes : [{ value, way: trail.way }]) {
      for (const option of optionsOf(outcome.value)) {
        const code = option.kind === "plain" ? option.value : undefined;
        trail.way = outcome.way;
        if (typeof code === "string" && mark) trail.print({ text: code, stream: "stderr", mark });
        trail.end(code === undefined ? undefined : typeof code === "string" ? 1 : Number(code), mark);
      }
    }
    trail.way = undefined;
  }
}
