import { analyse, analyseAnew } from "../../agents/effects.js";
import type { Analysis } from "../../effects/index.js";
import type { ToolCall } from "../../model/tool-call.js";
import type { PolicySite } from "../feature.js";
import { type GuardFinding, unjudged } from "./finding.js";
import { gitAliasesFor } from "./git-aliases.js";
import { listedChangesFor } from "./listed-changes.js";

export interface InformedAnalysis {
  readonly analysis: Analysis;
  /** With git's answers, for any later walk of the same call. */
  readonly informed: PolicySite;
  /** About what git did not say. */
  readonly doubts: readonly GuardFinding[];
}

/** A walk cannot ask git. Where it meets an alias or a list of changed files, git is asked and the walk is repeated. */
export async function analyseWithGit(call: ToolCall, site: PolicySite): Promise<InformedAnalysis> {
  const written = analyse(call, site);
  const { gitAliases, doubt: unexpanded } = await gitAliasesFor(written.runs, site);
  const aliased = gitAliases ? { ...site, gitAliases } : site;
  const expanded = gitAliases ? analyseAnew(call, aliased) : written;
  const { gitChanges, doubt: unlisted } = await listedChangesFor(expanded, site);
  const informed = gitChanges ? { ...aliased, gitChanges } : aliased;
  const doubts = [
    ...(unexpanded ? [unjudged("A git alias", unexpanded)] : []),
    ...(unlisted ? [unjudged("What git lists", unlisted)] : []),
  ];
  return { analysis: gitChanges ? analyseAnew(call, informed) : expanded, informed, doubts };
}
