// Judges what only a closer look at a call shows: its scripts, its slips, and what it hands to unknown programs.
import { retrace } from "../../../agents/effects.js";
import { type CloserLook, lookCloser } from "../../../effects/closer/look.js";
import type { Origin, Slip } from "../../../effects/closer/trail.js";
import type { Analysis } from "../../../effects/index.js";
import type { ToolCall } from "../../../model/tool-call.js";
import { LimitError } from "../../../shell/limits.js";
import type { PolicySite } from "../../feature.js";
import { type GuardFinding, quoted, unjudged } from "../finding.js";
import { handedAt } from "./handed.js";
import type { Judging } from "./in-scripts.js";

/** `plain` are the findings about the call as it is written. */
export async function closerFindings(
  call: ToolCall,
  first: Analysis,
  plain: readonly GuardFinding[],
  site: PolicySite & { readonly now?: () => number },
  judging: Judging,
): Promise<GuardFinding[]> {
  try {
    const look = await lookCloser({
      first,
      trace: (walk) => retrace(call, site, walk),
      handedAt: (run) => handedAt(run, site),
      now: site.now ?? Date.now,
    });
    return await findingsOf(look, plain, site, judging);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    return [unjudged("What this call starts", error.message)];
  }
}

async function findingsOf(look: CloserLook, plain: readonly GuardFinding[], site: PolicySite, judging: Judging) {
  const pointed = look.analysis.runs.filter((run) => run.worksIn && !look.originOf(run)?.file);
  const all = [
    ...judging.inPackages({ ...look.analysis, runs: pointed, touches: [] }),
    ...(await judging.findingsIn(narrowed(look))),
  ];
  const found = all.flatMap((finding) => {
    const origin = look.originOf(finding.touch ?? finding.run ?? finding);
    return origin ? { finding, origin } : [];
  });
  const inCall = found
    .filter(
      ({ finding, origin }) => !origin.file && (origin.handedTo || !plain.some(({ rule }) => rule === finding.rule)),
    )
    .filter(
      ({ finding, origin }) =>
        origin.handedTo || origin.isInWorkspace || (finding.touch?.kind !== "read" && judging.isCertain(finding)),
    );
  const inScripts = found.filter(({ origin }) => origin.file);
  const counted =
    inScripts.length > 0
      ? await (await import("./in-scripts.js")).countedInScripts(inScripts, look, site, judging)
      : [];
  return [...inCall, ...counted].map(({ finding, origin }) => explained(finding, origin));
}

/** The steps that the plain walk has not already shown as they are. */
function narrowed({ analysis, originOf }: CloserLook): Analysis {
  const isNew = (step: object | undefined) => {
    const origin = step && originOf(step);
    return Boolean(origin?.file ?? origin?.handedTo ?? origin?.slip ?? origin?.isInWorkspace);
  };
  const { runs, touches, queries } = analysis;
  return {
    ...analysis,
    runs: runs.filter(isNew),
    touches: touches.filter(isNew),
    queries: queries.filter(({ run }) => isNew(run)),
  };
}

function explained(finding: GuardFinding, { handedTo, slip, file }: Origin): GuardFinding {
  const adding = (sentence: string) => [sentence, finding.detail].filter(Boolean).join("\n");
  if (handedTo)
    return {
      ...finding,
      decision: "ask",
      detail: adding(`${quoted(handedTo.program)} is handed this command, and may run it.`),
    };
  // In a script, an empty variable is everyday, and bears only on a path.
  if (!slip || (file && slip.kind === "variable" && !finding.touch)) return finding;
  return { ...finding, decision: slip.isSure ? finding.decision : "ask", detail: adding(sentenceOn(slip)) };
}

function sentenceOn({ kind, name }: Slip): string {
  return kind === "folder"
    ? `There is no folder ${quoted(name)}, so what follows the \`cd\` runs where it started. Join them with \`&&\`.`
    : `Nothing sets ${quoted(`$${name}`)}, so it is empty. Variables do not carry over from earlier calls.`;
}
