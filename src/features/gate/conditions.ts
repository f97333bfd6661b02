import { selectFiles } from "../../effects/patterns/glob.js";
import { secondsWithin } from "../../model/capabilities.js";
import { groupBy } from "../../model/groups.js";
import { blameMissingTool } from "../checks/baseline/run.js";
import { type Check, deadlineIn, runCheck } from "../checks/command/run.js";
import type { CheckOutput } from "../checks/command/trim.js";
import { editsIn } from "../checks/edits/own.js";
import { byFolder, siteAt, siteOf } from "../checks/edits/places.js";
import { listFiles } from "../checks/file-names.js";
import { olderOnes } from "../checks/findings/sift.js";
import type { FeatureContext } from "../feature.js";
import { deliveredFiles } from "./deliverables.js";
import type { Stop } from "./journal.js";
import { newFailures } from "./old-failures.js";
import { keepResult, keptResult } from "./results.js";
import { type BeforeStopEntry, DEFAULT_RETRIES, STOP_EVENT_SECONDS } from "./section.js";
import type { Work } from "./work.js";

const LONGEST_QUOTED = 200;
const RUN_SECONDS = 1800;
const JUDGE_SECONDS = 120;

export interface Shortfall extends CheckOutput {
  /** For the user, as a clause. */
  readonly summary: string;
  /** How often the agent may be sent back for it. */
  readonly retries: number;
}

export interface Assessment {
  readonly shortfalls: Shortfall[];
  /** What could not be checked, and why, as clauses. */
  readonly unchecked: string[];
  /** The commands that hung, as clauses. */
  readonly hung: string[];
  /** The commands that fail only as they did before, as clauses. */
  readonly old: string[];
}

interface Occasion {
  readonly event: Stop;
  readonly work: Work;
  /** The commands' results from the last stop still hold. */
  readonly isRepeat: boolean;
}

/** Whether the work has changed a file that the entry is about. In doubt it has. */
export function concerns(entry: BeforeStopEntry, { edits, isWhole }: Work, context: FeatureContext): boolean {
  const { files, always } = entry;
  if (!files || always === true || !isWhole) return true;
  const names = editsIn(edits, siteOf(entry, context)).map(({ name }) => name);
  return selectFiles(names, files).length > 0;
}

/** Every deliverable and command is checked, so that one retry can mend them all. Judges wait until those pass. */
export async function assess(
  entries: readonly BeforeStopEntry[],
  occasion: Occasion,
  context: FeatureContext,
): Promise<Assessment> {
  const { event, work } = occasion;
  const deadline = deadlineIn(secondsWithin(STOP_EVENT_SECONDS, context.capabilities));
  const assessment: Assessment = { shortfalls: [], unchecked: [], hung: [], old: [] };
  const { shortfalls, unchecked } = assessment;

  for (const entry of entries) {
    const { run: command, exists = [], timeout: seconds = RUN_SECONDS, max_retries: retries = DEFAULT_RETRIES } = entry;
    const site = siteOf(entry, context);
    const own = { ...work, edits: editsIn(work.edits, site) };
    for (const { root, folder } of command ? placesOf(entry, own, site) : []) {
      const check = { command: command ?? "", folder, seconds, deadline };
      await assessCommand(check, { ...occasion, work: own, retries, assessment }, siteAt(root, site));
    }
    const missing = exists.filter((pattern) => deliveredFiles(entry.folder, pattern).length === 0);
    const heading = `${missing.length === 1 ? "A deliverable is" : "Deliverables are"} missing or empty: ${listFiles(missing, 20)}`;
    if (missing.length > 0) shortfalls.push({ heading, summary: heading, output: "", retries });
  }
  if (shortfalls.length > 0) return assessment;

  for (const { judge: question, timeout = JUDGE_SECONDS, max_retries: retries = DEFAULT_RETRIES } of entries) {
    if (!question) continue;
    const { askJudge } = await import("./judge.js");
    const timeoutMs = Math.max(1, Math.min(timeout * 1000, deadline - performance.now()));
    const changed = work.edits.map(({ name }) => name);
    const answer = await askJudge({ ...event, changed, question, timeoutMs }, context);
    if (typeof answer === "string") unchecked.push(`the judge could not answer (${answer})`);
    else if (!answer.ok) {
      const heading = `The judge answered no to ${JSON.stringify(question.slice(0, LONGEST_QUOTED))}`;
      const summary = `The judge said ${JSON.stringify(answer.reason.slice(0, LONGEST_QUOTED))}`;
      shortfalls.push({ heading, summary, output: answer.reason, retries: answer.impossible ? 0 : retries });
    }
  }
  return assessment;
}

/** Each worktree, or each package, that holds one of the entry's changed files. Without any, the project's root. */
function placesOf({ files, cwd }: BeforeStopEntry, { edits, isWhole }: Work, context: FeatureContext) {
  const places = [...groupBy(edits, ({ root }) => root)].flatMap(([root, some]) => {
    const names = some.map(({ name }) => name);
    const folders = byFolder(selectFiles(names, files), cwd, siteAt(root, context)).keys();
    return Array.from(folders, (folder) => ({ root, folder }));
  });
  const top = { root: context.project.root, folder: "" };
  const hasTop = places.some(({ root, folder }) => root === top.root && folder === top.folder);
  return places.length === 0 || (!isWhole && !hasTop) ? [...places, top] : places;
}

async function assessCommand(
  check: Check,
  { event, work, isRepeat, retries, assessment }: Occasion & { retries: number; assessment: Assessment },
  site: FeatureContext,
): Promise<void> {
  const edits = async () => work.edits.filter(({ root }) => root === site.project.root);
  const kept = isRepeat ? keptResult(check, event, site) : undefined;
  const result = kept ?? (await blameMissingTool(check, await runCheck(check, site), edits, site));
  if (!kept) keepResult(check, result, event, site);
  const { status, summary } = result;
  if (status === "unavailable") assessment.unchecked.push(summary);
  else if (status === "timed-out") {
    assessment.hung.push(summary);
    assessment.shortfalls.push({ heading: summary, summary, output: result.output, retries });
  } else {
    const { hasNew, output, older } = await newFailures(check, result, work, site);
    const rest = olderOnes(older, "failure");
    const heading = older > 0 ? `${summary}. Apart from ${rest}, which you may leave, this is new` : summary;
    if (hasNew) assessment.shortfalls.push({ heading, summary, output, retries });
    else if (older > 0) assessment.old.push(`${summary}, for ${rest} that this turn's edits did not cause`);
  }
}
