import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { idleAudits } from "../../features/guard/switches.js";
import { loadPolicy, policyAsWritten } from "../../features/policy.js";
import { projectsBelow } from "../../install/trust/folders.js";
import type { LogEntry } from "../../log/entry.js";
import { logFolder } from "../../log/files.js";
import { Latest, type LogFilter, passes } from "../../log/query.js";
import { allLogFolders, entriesOf, type Offsets } from "../../log/read.js";
import { Tally } from "../../log/summary.js";
import { UserError } from "../../model/errors.js";
import type { Project, Roots, WorkingSite } from "../../model/roots.js";
import { faultOf } from "../../policy/load.js";
import { formatProblem } from "../../policy/parse.js";
import { replay } from "../../scenarios/replay.js";
import { keepHeapSmall } from "../../system/small-heap.js";
import { POLICY_FILE, projectsDownTo } from "../../system/store/project.js";
import { statOf } from "../../system/store/read.js";
import type { CommonOptions } from "../command.js";
import { paint, print, printJson, visible } from "../output.js";
import { formatEntry, formatReplay, formatSummary } from "../views/log.js";

const POLL_MS = 250;

export interface LogOptions extends CommonOptions, LogFilter {
  readonly limit: number;
  readonly all?: boolean;
  readonly follow?: boolean;
  readonly summary?: boolean;
  readonly replay?: string | true;
}

/** Each reading gives the matching entries that were added since the last. */
class Reader {
  total = 0;
  matching = 0;
  private readonly offsets: Offsets = new Map();

  constructor(
    private readonly options: LogOptions,
    private readonly roots: Roots,
    private readonly projects: readonly Project[],
  ) {}

  *read(): Generator<LogEntry> {
    const { projects, roots } = this;
    for (const folder of this.options.all ? allLogFolders(roots) : projects.map((each) => logFolder(each, roots))) {
      for (const entry of entriesOf(folder, this.offsets)) {
        this.total++;
        if (!passes(entry, this.options)) continue;
        this.matching++;
        yield entry;
      }
    }
  }

  latest(limit: number): LogEntry[] {
    const latest = new Latest(limit);
    for (const entry of this.read()) latest.add(entry);
    return latest.entries();
  }
}

export async function showLog(options: LogOptions, site: WorkingSite): Promise<void> {
  keepHeapSmall();
  const reader = new Reader(options, site.roots, [site.project, ...(await projectsBelow(site).catch(() => []))]);
  if (options.replay) return showReplay(reader, options, site);
  if (options.follow) return follow(reader, options);
  const tally = new Tally();
  if (options.summary) for (const entry of reader.read()) tally.add(entry);
  const entries = options.summary ? [] : reader.latest(options.limit);

  if (options.json) printJson(options.summary ? tally.summary() : { entries });
  else if (reader.total === 0) print("Nothing has fired here yet. If something should have, run `hookline doctor`.");
  else if (reader.matching === 0) print(`None of the ${reader.total} entries matches.`);
  else print(options.summary ? formatSummary(tally.summary()) : entries.map(formatEntry).join("\n"));
  if (!options.json && !options.all && reader.matching === 0) pointAbove(site);
}

function pointAbove({ project, roots }: WorkingSite): void {
  const above = projectsDownTo(project).find((each) => each !== project && statOf(logFolder(each, roots)));
  if (above) print(visible(`Conversations that started above this folder are logged in ${above.root}.`));
}

async function follow(reader: Reader, options: LogOptions): Promise<never> {
  for (let { limit } = options; ; limit = Infinity) {
    for (const entry of reader.latest(limit)) print(options.json ? JSON.stringify(entry) : formatEntry(entry));
    await sleep(POLL_MS);
  }
}

async function showReplay(reader: Reader, options: LogOptions, site: WorkingSite): Promise<void> {
  const { project, roots, cwd } = site;
  const file =
    typeof options.replay === "string" ? path.resolve(cwd, options.replay) : path.join(project.root, POLICY_FILE);
  if (!statOf(file)) throw new UserError(`there is no policy to replay at ${file}.`);
  const draft = policyAsWritten(project, roots, file);
  const lostBases = draft.problems.filter((problem) => problem.path === "extends");
  const fault = faultOf(draft) ?? lostBases.map(formatProblem).join("\n");
  if (fault) throw new UserError(`the draft cannot be read.\n${fault}`);
  const warnings = [...draft.problems.map(formatProblem), ...idleAudits(draft)];
  const result = await replay(reader.read(), draft, { ...site, policy: loadPolicy(project, roots) }, options.limit);
  if (options.json) return printJson({ ...result, warnings });
  print(formatReplay(result));
  if (!options.all) pointAbove(site);
  for (const warning of warnings) print(paint("yellow", visible(warning)));
}
