import fs from "node:fs";
import path from "node:path";
import { AGENT_NAMES, type AgentName } from "../agents/registry.js";
import { realPathOf } from "../dialects/config/files.js";
import { formatOf, readDocument } from "../documents/read.js";
import { UserError } from "../model/errors.js";
import type { WorkingSite } from "../model/roots.js";
import { checksOf, PROFILES } from "./agents.js";
import { checkSource } from "./check.js";
import { type ScriptReader, scriptReader } from "./code/scripts.js";
import { distinct } from "./distinct.js";
import { type LintFinding, placer } from "./finding.js";
import { type Mending, planMending } from "./mend.js";
import { checkPolicyHooks } from "./policy-hooks.js";
import type { PlacedRemark, Rule } from "./rule.js";
import { countHooks } from "./sources/groups.js";
import { identify } from "./sources/identify.js";
import { loadSource, textOf } from "./sources/source.js";
import type { HookSurvey, Source } from "./subjects.js";
import { partOf, surveyOf } from "./survey.js";

export interface Request {
  /** Without any, whatever the agents would load here, and Hookline itself. */
  readonly files: readonly string[];
  readonly agents?: readonly AgentName[];
  readonly rules: readonly Rule[];
}

export interface Examination {
  readonly sources: readonly Source[];
  readonly hookCount: number;
  /** By file, then by line. One has edits only if `--fix` would make them. */
  readonly findings: readonly LintFinding[];
  readonly mendings: readonly Mending[];
}

/** Reads configuration and scripts, and runs none of them. */
export async function examine({ files, agents, rules }: Request, site: WorkingSite): Promise<Examination> {
  const survey = files.length === 0 ? await surveyOf(site, agents ?? AGENT_NAMES) : undefined;
  const sources = survey?.sources ?? (await Promise.all(files.map((file) => loadNamed(file, agents, site)))).flat();
  const scripts = survey?.scripts ?? scriptReader();
  const realFiles = sources.map(({ file }) => realPathOf(file));
  const isShared = (at: number) => realFiles.some((file, other) => other !== at && file === realFiles[at]);
  const [checked, ofSite, policies] = await Promise.all([
    Promise.all(sources.map((source, at) => checkAndPlan(source, isShared(at), rules, scripts))),
    survey ? checkSite(survey, rules) : [],
    survey ? checkPolicyHooks(survey, rules) : [],
  ]);
  const findings = distinct(
    [...[...checked, ...policies].flatMap((each) => each.findings), ...ofSite],
    ({ rule, file, path, line, message }) => [rule, file, path, line, message].join(),
  );
  const hookCounts = [...sources.map(countHooks), ...policies.map(({ hookCount }) => hookCount)];
  return {
    sources: [...sources, ...policies.map(({ source }) => source)],
    mendings: checked.flatMap(({ mending }) => mending ?? []),
    hookCount: hookCounts.reduce((sum, each) => sum + each, 0),
    findings: findings.sort((a, b) =>
      a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1,
    ),
  };
}

async function checkAndPlan(source: Source, isShared: boolean, rules: readonly Rule[], scripts: ScriptReader) {
  const found = await checkSource(source, rules, scripts);
  // What mends a file for one agent may break it for another.
  const isMendable = !isShared && found.some(({ edits }) => edits.length > 0);
  const mending = isMendable ? await planMending(source, found, rules, scripts) : undefined;
  return { mending, findings: found.map((each) => (mending?.mended.has(each) ? each : { ...each, edits: [] })) };
}

async function loadNamed(name: string, agents: Request["agents"], site: WorkingSite): Promise<Source[]> {
  const file = path.resolve(site.cwd, name);
  if (!fs.lstatSync(file, { throwIfNoEntry: false })) throw new UserError(`there is no file ${name}.`);
  const named = PROFILES.filter(({ name }) => agents?.some((agent) => agent === name));
  if (agents && named.length === 0)
    throw new UserError(`only the files of ${PROFILES.map(({ name }) => name).join(", ")} can be named.`);
  return Promise.all(identify(file, await textOf(file), named, site).map(loadSource));
}

async function checkSite(survey: HookSurvey, rules: readonly Rule[]): Promise<LintFinding[]> {
  const placers = new Map(survey.sources.map((source) => [source.file, placer(source.file, source)]));
  const isCi = !["", "0", "false"].includes(survey.site.env.CI ?? "");
  const findings: LintFinding[] = [];
  for (const rule of rules) {
    for (const remark of await remarksOn(survey, rule)) {
      const { file } = remark;
      const place =
        placers.get(file) ??
        placer(file, await readDocument((await textOf(file)).replace(/^\uFEFF/, ""), formatOf(file)));
      placers.set(file, place);
      findings.push(place(rule, rule.personal && isCi ? { ...remark, severity: "note" } : remark));
    }
  }
  return findings;
}

async function remarksOn(survey: HookSurvey, rule: Rule): Promise<PlacedRemark[]> {
  const remarks: PlacedRemark[] = [];
  for (const { checks, agent } of checksOf(rule)) {
    if (agent && !survey.agents.includes(agent.name)) continue;
    const said = await checks.site?.(agent ? partOf(survey, agent) : survey);
    remarks.push(...[said ?? []].flat().map((remark) => ({ agent, ...remark })));
  }
  return remarks;
}
