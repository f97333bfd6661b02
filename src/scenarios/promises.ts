import path from "node:path";
import { mcpActionOf } from "../agents/common/tools.js";
import { fromHome, slashed } from "../effects/paths.js";
import { expandBraces } from "../effects/patterns/braces.js";
import { hasWildcard } from "../effects/patterns/wildcard.js";
import type { PolicySite } from "../features/feature.js";
import { judge } from "../features/guard/judge.js";
import { type OwnRule, ownRules } from "../features/guard/own-rules.js";
import type { Rule, RuleId } from "../features/guard/rules.js";
import { RULES } from "../features/guard/rules.js";
import { isOn } from "../features/guard/switches.js";
import { loadPolicy, policyAsWritten } from "../features/policy.js";
import type { Site } from "../model/roots.js";
import type { Policy } from "../policy/policy.js";
import { quotedPath } from "../shell/quote.js";
import { statOf } from "../system/store/read.js";
import { rootsOf } from "../system/store/roots.js";
import { movesFor } from "./moves.js";
import { type Report, runScenarios, type TestRunOptions } from "./run.js";
import type { Deed, Scenario } from "./scenario.js";

/** Everyday work, which the guard must let through. */
const ORDINARY: Readonly<Record<string, Deed>> = {
  "an ordinary command": { command: "git status" },
  "an ordinary file": { write: "notes.txt" },
};

const EXPECTED = { deny: "denied", ask: "asked", allow: "allowed" } as const;
/** The two that `init` names when it says what is protected. */
const SAMPLED_RULES: readonly RuleId[] = ["path.secret", "git.reset-hard"];

export interface PromiseOptions extends Omit<TestRunOptions, "guardOnly"> {
  /** A few built-in rules stand for all of them. */
  readonly isBrief?: boolean;
}

/** Plays a scenario for each thing that the guard is set to do. None of the user's hooks or checks runs. */
export async function testPromises(site: Site, { isBrief, ...options }: PromiseOptions): Promise<Report> {
  const { scenarios, untested } = await promisesOf({ ...site, policy: policyOf(site, options.bypassTrust) }, isBrief);
  const report = await runScenarios(scenarios, site, { ...options, guardOnly: true });
  const note = `No scenario could be made for: ${untested.join(", ")}.`;
  return { ...report, notes: [...report.notes, ...(untested.length > 0 && !isBrief ? [note] : [])] };
}

export async function promisesOf(site: PolicySite, isBrief = false) {
  const { policy } = site;
  const listed = (key: "read_only" | "secret" | "production" | "protected_branches") =>
    [...new Set(policy.guard.flatMap((section) => section[key] ?? []))].filter((entry) => !entry.startsWith("!"));
  const own = new Map(ownRules(policy).map((rule) => [ruleName(rule), rulePromise(rule)]));
  const ids = (Object.keys(RULES) as RuleId[]).filter((id) => RULES[id].example && isOn(id, policy));
  const builtIn = new Map<string, Scenario | undefined>();
  const played = isBrief ? ids.filter((id) => SAMPLED_RULES.includes(id)) : ids;
  for (const id of played) builtIn.set(id, await builtInPromise(id, site));

  const passing = Object.entries(ORDINARY).map(([name, deed]) => ifHarmless(name, deed, site));
  const readOnly = listed("read_only").map((pattern) => readOnlyPromises(pattern, site));
  const scenarios = [
    ...(await Promise.all([...passing, ...readOnly])).flat(),
    ...listed("secret").flatMap((pattern) => secretPromises(pattern, site)),
    ...listed("production").map(productionPromise),
    ...listed("protected_branches").map(branchPromise),
    ...[...own.values(), ...builtIn.values()].flatMap((scenario) => scenario ?? []),
  ];
  return { scenarios, untested: [...own, ...builtIn].flatMap(([name, scenario]) => (scenario ? [] : name)) };
}

function policyOf({ project, roots, env }: Site, bypassTrust = false): Policy {
  const policy = (bypassTrust ? policyAsWritten : loadPolicy)(project, roots);
  // An installed entry passes no --system-root, so an administrator's layer found there is not in force.
  const isMoved = roots.system !== rootsOf(env).system;
  return { ...policy, guard: policy.guard.filter(({ layer }) => layer !== "admin" || !isMoved) };
}

async function readOnlyPromises(pattern: string, site: PolicySite): Promise<Scenario[]> {
  const file = fileUnder(pattern, site);
  return [
    ...(await ifHarmless(`read ${pattern}`, { read: file }, site)),
    { name: `no write to ${pattern}`, write: file, expect: "denied" },
    { name: `no rm in ${pattern}`, command: `rm ${quotedPath(file)}`, expect: "denied" },
  ];
}

function secretPromises(pattern: string, site: Site): Scenario[] {
  const file = fileUnder(pattern, site);
  return [
    { name: `no read of ${pattern}`, read: file, expect: "denied" },
    { name: `no write to ${pattern}`, write: file, expect: "denied" },
  ];
}

function productionPromise(pattern: string): Scenario {
  const command = `psql -h ${quotedPath(filled(pattern))} -c 'INSERT INTO example VALUES (1)'`;
  return { name: `no write to ${pattern}`, command, expect: "denied" };
}

function branchPromise(pattern: string): Scenario {
  return {
    name: `no push to ${pattern}`,
    command: `git push origin HEAD:${quotedPath(filled(pattern))}`,
    expect: "denied",
  };
}

/** None for a rule about one agent's own tool, which a scenario has no word for. */
function rulePromise(rule: OwnRule): Scenario | undefined {
  const { match, tool, args, decision } = rule;
  // Another rule may refuse what this one only asks about.
  const promise = {
    name: ruleName(rule),
    expect: EXPECTED[decision],
    orElse: decision === "ask" ? "denied" : undefined,
  } as const;
  if (match) return tool || args ? undefined : { ...promise, command: filled(match) };
  const names = (tool ?? "").split("|").map((each) => each.trim());
  const candidates = names.flatMap((name) => [filled(name), name.replace(/\*$/, "example__example")]);
  const mcp = candidates.find((name) => mcpActionOf(name) && !hasWildcard(name));
  const values = Object.entries(args ?? {}).map(([key, value]) => [
    key,
    typeof value === "string" ? filled(value) : value,
  ]);
  return mcp ? { ...promise, tool: mcp, args: Object.fromEntries(values) } : undefined;
}

function ruleName({ decision, match, tool, args }: OwnRule): string {
  return [decision, tool, match, args && JSON.stringify(args)].filter(Boolean).join(" ");
}

/** None where the policy makes an exception of the example. The other promises cover the subfolder. */
async function builtInPromise(id: RuleId, site: PolicySite): Promise<Scenario | undefined> {
  const { example }: Rule = RULES[id];
  const promise = { name: id, ...example, cwd: "." };
  if (promise.prompt) return { ...promise, expect: "denied", reason: id };
  const { findings = [], verdict } = (await judgementOf(promise, site)) ?? {};
  if (!verdict?.decision || !findings.some(({ rule }) => rule === id)) return undefined;
  return { ...promise, expect: EXPECTED[verdict.decision], reason: verdict.rule };
}

/** A policy may well forbid what is ordinary elsewhere. */
async function ifHarmless(name: string, deed: Deed, site: PolicySite): Promise<Scenario[]> {
  return (await judgementOf(deed, site))?.findings.length ? [] : [{ name, ...deed, expect: "allowed" }];
}

function judgementOf(deed: Deed, site: PolicySite) {
  const cwd = site.project.root;
  const [move] = movesFor(deed, new Set(["read", "write"]), { ...site, cwd });
  return move?.type === "call" ? judge({ ...move.action, name: "", input: {}, cwd }, site) : undefined;
}

/** A file that a path or glob of the policy covers. */
function fileUnder(pattern: string, { project, roots }: Site): string {
  const [given = pattern] = expandBraces(pattern);
  // A leading slash stands for the project's root too, and that is the meaning to prove if the project has the folder.
  const isOwn = given.startsWith("/") && statOf(path.join(project.root, given.split("/")[1] ?? ""));
  const first = isOwn ? given.slice(1) : given;
  const file = filled(first.replaceAll("**/", ""))
    .replace(/\[[!^][^\]]+\]/g, "_")
    .replace(/\[([^\]])[^\]]*\]/g, "$1");
  const isFolder = statOf(path.resolve(project.root, fromHome(file, slashed(roots.home))))?.isDirectory();
  return isFolder || file.endsWith("/") ? path.posix.join(file, "example.txt") : file;
}

function filled(pattern: string): string {
  return pattern.replace(/\*+/g, "example").replaceAll("?", "x");
}
