import path from "node:path";
import { readableNamesIn } from "../../../dialects/config/files.js";
import { awaitsTrust, type HookListing, type ListedHook } from "../../../dialects/config/listing.js";
import { listHooksBy } from "../../../dialects/config/search.js";
import { Draft } from "../../../install/draft.js";
import type { WorkingSite } from "../../../model/roots.js";
import { gitList } from "../../../system/git.js";
import { withLock } from "../../../system/store/lock.js";
import { findCheckout } from "../../../system/store/project.js";
import { codexDialect } from "../host/dialect.js";
import { codexProjectLevel, setHookState, trustCodexProject } from "./config.js";

export interface CodexProjectReview {
  /** The folder under which Codex records the trust. */
  readonly root: string;
  /** The user has told Codex not to trust it. */
  readonly declined: boolean;
  /** The files besides `hooks.json` that Codex loads from a trusted project. They can start programs. */
  readonly unlocks: readonly string[];
  /** Git could not list the repository, so its subfolders may hold more of them. */
  readonly unsearched: boolean;
}

export interface CodexReview {
  /** Set if the project has hooks, and Codex does not trust it. */
  readonly project?: CodexProjectReview;
  /** Those that are new or have changed. */
  readonly hooks: readonly ListedHook[];
  /** The hooks of plugins, whose trust only Codex can judge. */
  readonly pluginHooks: readonly ListedHook[];
  readonly warnings: readonly string[];
}

const GIT_TIMEOUT_MS = 30_000;
const UNSEARCHED = "Git could not list the project's files, so look for .codex folders in its subfolders yourself.";

export async function reviewCodex(site: WorkingSite): Promise<CodexReview> {
  const listings = await listingsFor(site);
  const untrusted = listings.find(
    ({ project, hooks }) => !project.recorded && hooks.some(({ scope }) => scope === "project"),
  );
  const byKey = new Map(listings.flatMap(({ hooks }) => hooks).map((hook) => [hook.key, hook]));
  const project = untrusted && (await reviewProject(untrusted.project.root, site));
  return {
    project,
    hooks: [...byKey.values()].filter((hook) => !hook.plugin && awaitsTrust(hook.trust)),
    pluginHooks: [...byKey.values()].filter(({ plugin }) => plugin),
    warnings: [...new Set(listings.flatMap(({ warnings }) => warnings)), ...(project?.unsearched ? [UNSEARCHED] : [])],
  };
}

/** Records what Codex's own screens would, by the hashes that were reviewed. */
export function trustInCodex(
  { project, hooks }: Pick<CodexReview, "project" | "hooks">,
  site: WorkingSite,
): Promise<void> {
  // Every project's trust goes into the one file.
  return withLock(path.join(site.roots.state, "installs", "codex-trust"), () => {
    const draft = new Draft(site);
    if (project) trustCodexProject(draft, site, project.root);
    for (const { key, hash } of hooks) if (key) setHookState(draft, site, key, { trusted_hash: hash });
    draft.commit();
  });
}

function listingsFor({ project, cwd, env, roots }: WorkingSite): Promise<HookListing[]> {
  const list = (folder: string) =>
    listHooksBy(codexDialect, { cwd: folder, env, systemRoot: roots.system, trustProject: true });
  return Promise.all([...new Set([project.root, cwd])].map(list));
}

async function reviewProject(root: string, site: WorkingSite): Promise<CodexProjectReview> {
  const declined = codexProjectLevel(new Draft(site), site, root) !== undefined;
  const checkout = findCheckout(site.project.root);
  const tracked = checkout ? await trackedCodexFiles(checkout, site) : [];
  const nearby = [checkout ?? root, site.project.root]
    .map((folder) => path.join(folder, ".codex"))
    .flatMap((folder) => readableNamesIn(folder).map((name) => path.join(folder, name)));
  const unlocks = [...new Set([...nearby, ...(tracked ?? [])])].filter((file) => path.basename(file) !== "hooks.json");
  return { root, declined, unlocks, unsearched: !tracked };
}

/** Trust in a repository covers a `.codex` in any of its folders. Undefined if git fails. */
async function trackedCodexFiles(checkout: string, { env }: WorkingSite): Promise<string[] | undefined> {
  const patterns = [":(glob,icase)**/.codex", ":(glob,icase)**/.codex/**"];
  const listing = gitList(["ls-files", "--", ...patterns], { cwd: checkout, env, timeoutMs: GIT_TIMEOUT_MS });
  return (await listing.catch(() => undefined))?.map((name) => path.join(checkout, name));
}
