import type { Analysis, GitChanges } from "../../effects/index.js";
import type { PolicySite } from "../feature.js";
import { checkoutOf, Uncommitted } from "./uncommitted.js";

export interface ListedChanges {
  readonly gitChanges?: GitChanges;
  /** Why git did not say, where a write could then reach a `read_only` file unseen. */
  readonly doubt?: string;
}

/** What git would name, for a call that goes on to use the files which it lists as changed. */
export async function listedChangesFor(analysis: Analysis, site: PolicySite): Promise<ListedChanges> {
  const { changesListedIn, disk } = analysis;
  const uses = analysis.touches.filter(({ sweep }) => sweep === "listed");
  const tops = new Set([...changesListedIn].flatMap((folder) => checkoutOf(folder, disk) ?? []));
  if (uses.length === 0 || tops.size === 0) return {};
  const uncommitted = new Uncommitted(disk, site);
  const states = await Promise.all([...tops].map(async (top) => ({ top, ...(await uncommitted.stateOf(top)) })));
  const isAtRisk =
    uses.some(({ kind }) => kind === "write") && site.policy.guard.some(({ read_only }) => read_only?.length);
  return {
    gitChanges: new Map(states.map(({ top, changes }) => [top, changes])),
    doubt: isAtRisk ? states.find(({ doubt }) => doubt)?.doubt : undefined,
  };
}
