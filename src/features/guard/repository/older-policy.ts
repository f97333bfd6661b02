// Every approved text of a policy needs no new trust, so going back to an older one could lift a protection unasked.
import path from "node:path";
import type { Analysis, Run } from "../../../effects/index.js";
import { isOneOf } from "../../../effects/options.js";
import { isWithin, pathFrom, resolved, slashed } from "../../../effects/paths.js";
import { isKnown } from "../../../effects/unknown.js";
import { attempt } from "../../../model/errors.js";
import type { Project } from "../../../model/roots.js";
import { layersOf, projectLayers } from "../../../policy/layers.js";
import { sourcesOf } from "../../../policy/reading.js";
import { parseRemembered } from "../../../policy/remembered.js";
import { type Approval, approvalsOf, readTrust } from "../../../policy/trust.js";
import { findProject, POLICY_FILE, projectAt } from "../../../system/store/project.js";
import { readText } from "../../../system/store/read.js";
import type { PolicySite } from "../../feature.js";
import { aboutRun, type GuardFinding } from "../finding.js";
import { looseningsOf } from "../loosenings.js";
import { commitNamed, type GitRun, gitRunOf, isPicked } from "./git-run.js";

const MOST_TOLD = 3;

interface Looser {
  readonly project: Project;
  readonly approval: Approval;
  readonly phrases: readonly string[];
}

export async function olderPolicyFindings({ runs, disk }: Analysis, site: PolicySite): Promise<GuardFinding[]> {
  const looser = site.policy.standings
    .filter(({ layer, trust }) => layer === "project" && trust !== "new")
    .flatMap(({ folder }) => looserApprovals(projectAt(folder), site));
  const findings: GuardFinding[] = [];
  const changesFolder = runs.some(({ program }) => isOneOf(program, "cd pushd"));
  for (const run of runs) {
    const git = looser.length > 0 && run.program === "git" ? gitRunOf(run, site, disk) : undefined;
    if (git?.name === "worktree" && !changesFolder) continue;
    for (const each of looser) {
      const comesBack = git
        ? await bringsBack(git, each, site)
        : checksOutUnseen(run) || entersWorktree(run, each, site);
      if (!comesBack) continue;
      const detail = `That policy ${each.phrases.slice(0, MOST_TOLD).join("; ")}.`;
      findings.push({ ...aboutRun("self.older-policy", run), detail });
      break;
    }
  }
  return findings;
}

function looserApprovals(project: Project, { policy: { known }, roots }: PolicySite): Looser[] {
  const approvals = approvalsOf(readTrust(project, roots), project, roots);
  const inForce = approvals.length > 1 ? projectLayers(known, project, roots).approval : undefined;
  if (!inForce) return [];
  const layersIn = (approval: Approval) =>
    layersOf(sourcesOf(known, approval, path.join(project.root, POLICY_FILE)), {
      layer: "project",
      folder: project.root,
    });
  return approvals
    .filter(({ trustedAt }) => trustedAt < inForce.trustedAt)
    .map((approval) => {
      const phrases = looseningsOf(known, layersIn(inForce), layersIn(approval)).map(({ phrase }) => phrase);
      return { project, approval, phrases };
    })
    .filter(({ phrases }) => phrases.length > 0);
}

/** What a pull request's branch holds cannot be told before it is fetched. */
function checksOutUnseen({ program, args, host }: Run): boolean {
  return !host && isOneOf(program, "gh glab") && /^(?:co|(?:pr|mr) (?:checkout|co)) /.test(args.join(" "));
}

/** A conversation that moves to another worktree comes under the policy there. */
function entersWorktree({ program, args, cwd, host }: Run, { project, approval }: Looser, site: PolicySite): boolean {
  const folder = isOneOf(program, "cd pushd") && !host ? resolved(cwd, args.at(-1) ?? ".") : undefined;
  const there = folder && isKnown(folder) ? findProject(folder) : undefined;
  if (!there || there.mainRoot !== project.mainRoot || there.root === project.root) return false;
  return projectLayers(site.policy.known, there, site.roots).approval?.trustedAt === approval.trustedAt;
}

/** Whether the policy and its bases would say what the approval does, once the command has run. Also true if git cannot tell. */
async function bringsBack(git: GitRun, { project, approval }: Looser, { policy }: PolicySite): Promise<boolean> {
  const { name, paths = [] } = sourceOf(git) ?? {};
  if (!name || !isKnown(name) || !isWithin(slashed(project.root), git.top)) return false;
  const commit = await commitNamed(name, git);
  if (!commit) return commit === undefined;
  for (const { file, parsed } of sourcesOf(policy.known, approval, path.join(project.root, POLICY_FILE))) {
    const isTaken = isWithin(slashed(file), git.top) && isPicked(slashed(file), paths, git);
    const local = pathFrom(git.top, slashed(file));
    const answer = isTaken ? await git.ask("cat-file", "blob", `${commit}:${local}`) : undefined;
    // What git does not track, such as a package, stays as it is.
    const listed = answer && answer.kind !== "yes" ? await git.ask("ls-files", "--", local) : undefined;
    if (listed?.kind === "unknown" || answer?.isLate) return true;
    const text = answer?.kind === "yes" ? answer.stdout : listed?.stdout ? "" : attempt(() => readText(file));
    const { sections } = parseRemembered(policy.known, (text ?? "").replace(/^\uFEFF/, ""), file);
    if (JSON.stringify(sections) !== JSON.stringify(parsed.sections)) return false;
  }
  return true;
}

/** The commit from which a command takes files, and which of them if not all. */
function sourceOf({ name, options, run }: GitRun): { name: string; paths?: readonly string[] } | undefined {
  const { operands, separator } = options;
  const [first, ...rest] = operands;
  if (options.has("--help -h --dry-run")) return undefined;
  if (name === "checkout" && (separator === 0 || first === ".")) return { name: "HEAD", paths: operands };
  if (name === "checkout") return first ? { name: first, paths: rest } : undefined;
  if (name === "switch") return first ? { name: operands.at(-1) ?? first } : undefined;
  if (name === "worktree") return first === "add" && rest[1] ? { name: rest[1] } : undefined;
  if (name === "reset") return options.hasAbbreviated("--hard --keep --merge") ? { name: first ?? "HEAD" } : undefined;
  if (name === "rebase") return options.values("--onto").map((onto) => ({ name: onto }))[0];
  // The search goes back as far as the good commit, which is named last.
  if (name === "bisect")
    return isOneOf(first, "start good old") ? { name: operands.slice(1, separator).at(-1) ?? "HEAD" } : undefined;
  if (name === "revert") return first ? { name: `${first}^` } : undefined;
  if (name === "restore") {
    const isIndexOnly = run.args.includes("--staged") && !options.has("-W --worktree");
    return isIndexOnly ? undefined : { name: options.values("-s --source")[0] ?? "HEAD", paths: operands };
  }
  if (name !== "stash") return undefined;
  const [verb = "push", ...paths] = separator === 0 ? ["push", ...operands] : operands;
  return isOneOf(verb, "push save") ? { name: "HEAD", paths: verb === "push" ? paths : [] } : undefined;
}
