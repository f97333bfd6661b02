import type { Run } from "../analysis.js";
import type { Walk } from "../walk/walk.js";

/** Something that the call's author did not mean, and that changes what the later steps reach. */
export interface Slip {
  readonly kind: "folder" | "variable";
  /** The folder that is missing, or the variable that nothing sets. */
  readonly name: string;
  /** Otherwise an earlier program may make the folder, or the agent's shell may have the variable. */
  readonly isSure: boolean;
}

/** How a step was reached. */
export interface Origin {
  /** The script in which it stands, by its real path. None for the call's own text. */
  readonly file?: string;
  readonly line?: number;
  /** The commands that led into the script, outermost first. */
  readonly starters: readonly Run[];
  /** The script is a file of tests, of which a runner picks some. */
  readonly isTest?: boolean;
  /** It lies behind a condition that cannot be worked out. */
  readonly isDoubtful?: boolean;
  /** A package manager runs it in a workspace, whose folder the plain walk could not tell. */
  readonly isInWorkspace?: boolean;
  /** The unknown program that was handed it, and is taken to run it. */
  readonly handedTo?: Run;
  /** The last one before it. */
  readonly slip?: Slip;
}

/** Gives each run, touch and query of a walk the origin that held when it was recorded. */
export class Trail {
  readonly origins = new WeakMap<object, Origin>();
  private origin: Origin = { starters: [] };
  private marked = { runs: 0, touches: 0, queries: 0 };

  constructor(private readonly walk: Walk) {}

  get here(): Origin {
    return this.origin;
  }

  change(changes: Partial<Origin>): void {
    this.mark();
    this.origin = { ...this.origin, ...changes };
  }

  /** A slip outlasts `work`, unless `changes` names one. */
  within<Result>(changes: Partial<Origin>, work: () => Result): Result {
    const outer = this.origin;
    this.change(changes);
    try {
      return work();
    } finally {
      this.mark();
      this.origin = "slip" in changes ? outer : { ...outer, slip: this.origin.slip };
    }
  }

  mark(): void {
    const { runs, touches, queries } = this.walk;
    for (const step of [...runs.slice(this.marked.runs), ...touches.slice(this.marked.touches)])
      this.origins.set(step, this.origin);
    // A finding names a query by its run, which all the queries of one script would share.
    for (let at = this.marked.queries; at < queries.length; at++) {
      const query = queries[at];
      if (!query?.run) continue;
      const run = { ...query.run };
      queries[at] = { ...query, run };
      this.origins.set(run, this.origin);
    }
    this.marked = { runs: runs.length, touches: touches.length, queries: queries.length };
  }
}
