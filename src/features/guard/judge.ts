import { type Analysis, type Run, subcommandOf } from "../../effects/index.js";
import { isOneOf } from "../../effects/options.js";
import { slashed } from "../../effects/paths.js";
import type { ToolCall } from "../../model/tool-call.js";
import type { Verdict } from "../../model/verdict.js";
import type { Policy } from "../../policy/policy.js";
import { LimitError } from "../../shell/limits.js";
import type { PolicySite } from "../feature.js";
import { agentCommandFinding } from "./agent-commands.js";
import { refusalByBrokenPolicy } from "./broken-policies.js";
import { rulesBrokenBy } from "./commands/table.js";
import { easeEnvFile } from "./credentials/env-files.js";
import { credentialFindings } from "./credentials/findings.js";
import { queryFindings } from "./databases.js";
import { aboutRun, type GuardFinding } from "./finding.js";
import { forgeryFindings } from "./forgery.js";
import { analyseWithGit } from "./git-informed.js";
import { Losses } from "./losses.js";
import { entersPolicyFolder, NearbyPolicies, withNearbyGuards } from "./nearby.js";
import { allowing, approvingId, isLifted, ownFindings, ownRules } from "./own-rules.js";
import { ProtectedPaths } from "./protected-paths.js";
import { causeOf, decisionOf, isLiftable, verdictOf } from "./refusal.js";
import { handedAt } from "./scripts/handed.js";
import { selfCommandFinding } from "./self-commands.js";
import { selfFileJudge } from "./self-files.js";
import { isOn } from "./switches.js";
import { unparsedFinding } from "./unparsed.js";

/** An `allow` rule for a command or a path says nothing about the secrets that it may meet. */
const NEVER_LIFTED_BY_RULES: readonly string[] = ["path.secret", "secret.placeholder", "secret.leak"];

export interface GuardJudgement {
  /** Missing for a call past the limits. */
  readonly analysis?: Analysis;
  /** The site's, with the rules of the other policies that the call has met. Missing in the same case. */
  readonly policy?: Policy;
  /** The decisive one first. */
  readonly findings: readonly GuardFinding[];
  readonly verdict: Verdict;
}

/** Tells whether an undo could bring back all that these paths hold. */
export type IsSaved = (paths: readonly string[]) => Promise<boolean>;

/** Without `isSaved`, nothing is stored and every doubt is asked about. */
export async function judge(call: ToolCall, site: PolicySite, isSaved?: IsSaved): Promise<GuardJudgement> {
  try {
    const { analysis, informed, doubts } = await analyseWithGit(call, site);
    const nearby = new NearbyPolicies(site, analysis.disk);
    const refusal = refusalByBrokenPolicy(analysis, site, nearby);
    if (refusal) return { analysis, findings: [], verdict: refusal };
    const judgement = await judgeAnalysed(call, analysis, withNearbyGuards(informed, analysis, nearby), doubts);
    return isSaved ? await excusedIfSaved(judgement, isSaved) : judgement;
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    const reason = `Hookline refused this call (guard.limit): ${error.message}.\nSplit it into smaller calls, and write large files with a file tool.`;
    return { findings: [], verdict: { decision: "deny", rule: "guard.limit", reason } };
  }
}

async function excusedIfSaved(judgement: GuardJudgement, isSaved: IsSaved): Promise<GuardJudgement> {
  const { findings } = judgement;
  const paths = findings.flatMap(({ atStake }) => atStake ?? []);
  const [first] = findings;
  if (!first || paths.length < findings.length || !(await isSaved([...new Set(paths)]))) return judgement;
  const notice = `Hookline could not tell whether ${first.subject} holds uncommitted work (${causeOf(first)}). It is saved: \`hookline undo\` brings it back.`;
  return { ...judgement, findings: [], verdict: { notices: [notice] } };
}

async function judgeAnalysed(
  call: ToolCall,
  analysis: Analysis,
  site: PolicySite,
  doubts: readonly GuardFinding[],
): Promise<GuardJudgement> {
  const rules = ownRules(site.policy);
  const canBeLifted = (finding: GuardFinding) =>
    isLiftable(finding, site.policy) && !finding.source && !NEVER_LIFTED_BY_RULES.includes(finding.rule);
  const own = ownFindings(call, analysis, rules);
  const plain = await builtInFindings(call, analysis, site);
  const isAllowed = (finding: GuardFinding) =>
    (canBeLifted(finding) && isLifted(finding, call, rules, site)) ||
    finding.starters?.some((run) => isLifted({ ...finding, run, touch: undefined }, call, rules, site));
  const { beneath, policy, refusal } = await findingsBeneath(call, analysis, plain, site);
  if (refusal) return { analysis, findings: [], verdict: refusal };
  const unread = await whileIncomplete(call, analysis, policy);
  const builtIn = [...plain, ...beneath, ...doubts, ...unread].filter(
    (each) => !isAllowed(each) && (each.rule !== "guard.unsure" || isOn(each.rule, site.policy)),
  );
  const weight = (finding: GuardFinding) =>
    (decisionOf(finding) === "deny" ? 4 : 0) + (finding.isIncidental ? 0 : isLiftable(finding, site.policy) ? 1 : 2);
  const findings = [...own, ...builtIn].sort((a, b) => weight(b) - weight(a));
  const [first] = findings;
  if (first) return { analysis, policy, findings, verdict: verdictOf(first, findings, site.policy) };
  const approval: Verdict = {
    decision: "allow",
    rule: approvingId(call, analysis, rules) ?? "guard.rule",
    reason: "The Hookline policy allows every part of this call.",
  };
  const allowed = allowing(rules, call);
  const mayBeApproved = allowed.length > 0 || analysis.runs.some(({ program }) => program === "hookline");
  const isApproved = mayBeApproved && (await import("./approval.js")).isApproved(analysis, allowed, site);
  return { analysis, policy, findings, verdict: isApproved ? approval : {} };
}

async function whileIncomplete(call: ToolCall, analysis: Analysis, policy: Policy): Promise<GuardFinding[]> {
  if (!policy.standings.some(({ unread }) => unread?.length) || !isOn("policy.missing-base", policy)) return [];
  return (await import("./missing-bases.js")).missingBaseFindings(call, analysis, policy.standings);
}

/** What lies inside scripts, behind a slip, or among the arguments of an unknown program. Most calls have none of these. */
async function findingsBeneath(call: ToolCall, analysis: Analysis, plain: readonly GuardFinding[], site: PolicySite) {
  if (analysis.leftOut.size === 0 && !analysis.runs.some((run) => run.isUnknown && handedAt(run, site) >= 0))
    return { beneath: [], policy: site.policy };
  const { closerFindings } = await import("./scripts/closer.js");
  let widened = site;
  let refusal: Verdict | undefined;
  const beneath = await closerFindings(call, analysis, plain, site, {
    inPackages(outer) {
      const guard = withNearbyGuards(site, outer).policy.guard.slice(site.policy.guard.length);
      return ownFindings(call, outer, ownRules({ ...site.policy, guard }));
    },
    async findingsIn(inner) {
      const nearby = new NearbyPolicies(site, inner.disk);
      widened = withNearbyGuards(site, inner, nearby);
      refusal = refusalByBrokenPolicy(inner, site, nearby);
      return [
        ...ownFindings(call, inner, ownRules(widened.policy)),
        ...(await builtInFindings(call, inner, widened, { mayUseSecrets: true })),
      ];
    },
    isCertain: (finding) =>
      decisionOf(finding) === "deny" || isOneOf(finding.rule, "self.config self.entries guard.rule"),
    isLiftable: (finding) => isLiftable(finding, site.policy),
  });
  return { beneath, policy: widened.policy, refusal };
}

async function builtInFindings(
  call: ToolCall,
  analysis: Analysis,
  site: PolicySite,
  { mayUseSecrets = false } = {},
): Promise<GuardFinding[]> {
  const { runs, touches, queries, unparsed, runsDownload, disk } = analysis;
  const paths = new ProtectedPaths(site, disk);
  // What a policy names is protected for as long as it names it.
  const applies = ({ rule, source }: GuardFinding) =>
    source !== undefined || rule === "guard.rule" || isOn(rule, site.policy);
  const findings: (GuardFinding | undefined)[] = [];
  for (const run of runs) {
    findings.push(selfCommandFinding(run), agentCommandFinding(run, runs));
    for (const rule of rulesBrokenBy(run, site)) findings.push(aboutRun(rule, run));
  }
  findings.push(...forgeryFindings(call, runs, site));
  if (mayReachProtectedBranch(call, runs, site.policy))
    findings.push(...(await (await import("./branches/findings.js")).branchFindings(call, runs, site)));
  if (touches.length > 0)
    for (const finding of await fileFindings(analysis, paths, site))
      findings.push(finding && easeEnvFile(finding, call, analysis));
  if (!mayUseSecrets) findings.push(...(await credentialFindings(call, analysis, site)));
  for (const query of queries) findings.push(...queryFindings(query, runs, site));
  for (const text of unparsed) findings.push(unparsedFinding(text, slashed(call.cwd), site, paths, applies));
  if (runsDownload) findings.push({ rule: "shell.run-download", subject: "a download" });
  if (runs.some(mayChangePolicy) || entersPolicyFolder(analysis, site))
    findings.push(...(await (await import("./repository/older-policy.js")).olderPolicyFindings(analysis, site)));
  const found = findings.filter((finding) => finding !== undefined);
  if (!runs.some(dependsOnRepository)) return found.filter(applies);
  const { checkedWithGit } = await import("./repository/findings.js");
  return (await checkedWithGit(found, analysis, site)).filter(applies);
}

function mayReachProtectedBranch(call: ToolCall, runs: readonly Run[], { guard }: Policy): boolean {
  const mayChange = ({ program, args }: Run) =>
    isOneOf(program, "gh glab") ||
    (program === "git" && isOneOf(subcommandOf(program, args).name, "push send-pack subtree branch update-ref"));
  return guard.some((layer) => layer.protected_branches?.length) && (call.kind === "mcp" || runs.some(mayChange));
}

function dependsOnRepository({ program, args }: Run): boolean {
  return (
    program === "git" &&
    isOneOf(subcommandOf(program, args).name, "branch worktree submodule stash clean checkout switch reset revert")
  );
}

function mayChangePolicy({ program, args }: Run): boolean {
  if (isOneOf(program, "gh glab")) return args.includes("checkout") || args.includes("co");
  const moves = "checkout switch reset restore revert stash worktree rebase bisect";
  return program === "git" && isOneOf(subcommandOf(program, args).name, moves);
}

async function fileFindings(analysis: Analysis, paths: ProtectedPaths, site: PolicySite) {
  const findings: (GuardFinding | undefined)[] = await new Losses(site, analysis.disk).findingsFor(analysis);
  const selfFileFinding = selfFileJudge(site, analysis.disk, paths.nearby);
  for (const touch of analysis.touches) {
    analysis.keepDeadline();
    findings.push(...paths.findingsFor(touch), selfFileFinding(touch));
  }
  return findings;
}
