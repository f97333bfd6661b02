import path from "node:path";
import { looseningsOf } from "../../features/guard/loosenings.js";
import { policyAsWritten, SECTIONS } from "../../features/policy.js";
import { commandEntries, wordsOf } from "../../features/policy-commands.js";
import type { Project, Site } from "../../model/roots.js";
import { recordTrust } from "../../policy/approvals.js";
import { layersOf, projectLayers } from "../../policy/layers.js";
import { awaitsTrust, hasConfirmed } from "../../policy/load.js";
import type { Copy, Policy, Problem, TrustState } from "../../policy/policy.js";
import { copyOf, hasNewMistake, readPolicy, sourcesOf } from "../../policy/reading.js";
import { type Approval, repositoryOf, wasTrusted } from "../../policy/trust.js";
import { identify } from "../../system/repository.js";
import { POLICY_FILE } from "../../system/store/project.js";
import type { Change } from "../draft.js";
import { type HookFilesReview, reviewHookFiles } from "./hook-files.js";

/** The trusted copy of `hookline.toml`, and the text that is to replace it. */
export interface PolicyReview extends Change {
  readonly state: TrustState;
  /** The same for each file that it extends, where they differ. */
  readonly bases: readonly Change[];
  /** What is in force now and would not be afterwards, each worded to follow "it". */
  readonly loosenings: readonly string[];
}

/** What awaits trust in one policy's folder. */
export interface FolderReview {
  readonly project: Project;
  readonly policy?: PolicyReview;
  readonly hookFiles: HookFilesReview;
  readonly problems: readonly Problem[];
  /** What is trusted once the changes are. */
  readonly approved: Copy;
}

/** `isStart`: the folder in which the user's and the administrator's commands would start. */
export async function reviewFolder(site: Site, isStart = true): Promise<FolderReview> {
  const { project, roots } = site;
  const first = projectLayers(SECTIONS, project, roots);
  const inForce = (await hasConfirmed(
    [first.standing].filter(({ isUnconfirmed }) => isUnconfirmed),
    site,
  ))
    ? projectLayers(SECTIONS, project, roots)
    : first;
  const { approval, standing, problems } = inForce;
  const { file, trust: state } = standing;
  const unchanged = { policy: approval?.policy ?? "", bases: approval?.bases };
  const review = { project, problems, hookFiles: await reviewHookFiles(site), approved: unchanged };
  if (state === "none" && isStart && !wasTrusted(project, roots) && runsCommands(policyAsWritten(project, roots)))
    return { ...review, policy: { file, state, before: undefined, after: "", bases: [], loosenings: [] } };
  if (!awaitsTrust(state)) return review;

  const current = readPolicy(SECTIONS, file, roots);
  const approved = current ? copyOf(current) : { policy: "" };
  const loosened = approval ? looseningsOf(SECTIONS, inForce.layers, layersOf(current?.sources ?? [], standing)) : [];
  const policy = {
    ...{ file, state, before: approval?.policy, after: current && approved.policy },
    bases: changedBases(unchanged, approved, project.root),
    loosenings: loosened.map(({ phrase }) => phrase),
  };
  // The key that is ignored may be the protection that would go, and with `--yes` nobody reads the review.
  const isSlip =
    approval && current && loosened.length > 0 && hasNewMistake(current, sourcesOf(SECTIONS, approval, file));
  const grave = problems.map((each) => (isSlip ? { ...each, severity: "error" as const } : each));
  return { ...review, problems: grave, policy, approved };
}

export function hasChanges({ policy, hookFiles }: FolderReview): boolean {
  return policy !== undefined || hookFiles.changes.length > 0;
}

/** Records a review, if it found a change. */
export async function trustReviewed(review: FolderReview, site: Omit<Site, "project">): Promise<void> {
  if (hasChanges(review))
    await trustPolicy({ ...review.approved, files: review.hookFiles.files }, { ...site, project: review.project });
}

/** Trusts the texts that were reviewed, whatever the files hold by now. */
export async function trustPolicy(approved: Omit<Approval, "trustedAt">, { project, roots, env }: Site) {
  await recordTrust(project, roots, approved, await identify(repositoryOf(project), env));
}

/** A base is known by the way to it, since a package manager may give each version a folder of its own. */
function changedBases({ bases: before = [] }: Copy, { bases: after = [] }: Copy, folder: string): Change[] {
  const changes = [...new Set([...after, ...before].map(({ name }) => name))].map((name) => {
    const [old, now] = [before, after].map((bases) => bases.find((base) => base.name === name));
    return { file: path.resolve(folder, (now ?? old)?.file ?? POLICY_FILE), before: old?.text, after: now?.text };
  });
  return changes.filter((change) => change.before !== change.after);
}

/** A project without a policy needs trust only for these, which may then use its scripts and tools. */
function runsCommands(policy: Policy): boolean {
  return policy.hook.length > 0 || commandEntries(policy).some((entry) => wordsOf(entry).length > 0);
}
