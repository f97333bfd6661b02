import path from "node:path";
import type { AgentFacts } from "../agents/facts.js";
import type { AgentName } from "../agents/registry.js";
import { readableNamesIn, realPathOf } from "../dialects/config/files.js";
import type { HookScope, ListedHook } from "../dialects/config/listing.js";
import type { Dialect } from "../dialects/dialect.js";
import { formatOf } from "../documents/read.js";
import { listHooks } from "../engine/list.js";
import { configOf } from "../install/inspect/listing.js";
import { projectsBelow } from "../install/trust/folders.js";
import type { WorkingSite } from "../model/roots.js";
import { askGit } from "../system/git.js";
import { statOf } from "../system/store/read.js";
import { PROFILES } from "./agents.js";
import { scriptReader } from "./code/scripts.js";
import { distinct } from "./distinct.js";
import type { LintProfile } from "./profile.js";
import { pluginOrigins } from "./sources/plugins.js";
import { loadSource } from "./sources/source.js";
import type { FoundHook, HookSurvey, Origin, Source } from "./subjects.js";

type UnreadOrigin = Omit<Origin, "format">;

export async function surveyOf(site: WorkingSite, agents: readonly AgentName[]): Promise<HookSurvey> {
  const profiles = PROFILES.filter(({ name }) => agents.some((agent) => agent === name));
  const listings = await Promise.all(profiles.flatMap((agent) => listingsOf(agent, site)));
  const found = [...usualOrigins(profiles, site), ...listings.flatMap(({ origins }) => origins)];
  const origins = distinct(
    found.filter(({ file }) => isThere(file)),
    ({ agent, file }) => `${agent.name} ${realPathOf(file)}`,
  ).map((origin): Origin => ({ ...origin, format: formatOf(origin.file), home: site.roots.home }));
  return {
    site,
    agents,
    packages: await projectsBelow(site).catch(() => []),
    scripts: scriptReader(),
    sources: await Promise.all(
      origins.map(async (origin) => loadSource({ ...origin, isCommitted: await isCommitted(origin, site) })),
    ),
    hooks: distinct(
      listings.flatMap(({ hooks }) => hooks),
      ({ agent, source, path }) => `${agent.name} ${source} ${path}`,
    ),
    failingToStart: listings.flatMap(({ agent, startupError }) => (startupError ? agent : [])),
  };
}

/** What an agent's own checks are given. */
export function partOf(survey: HookSurvey, { name }: AgentFacts): HookSurvey {
  const isOwn = ({ agent }: Source | FoundHook) => agent.name === name;
  return { ...survey, sources: survey.sources.filter(isOwn), hooks: survey.hooks.filter(isOwn) };
}

async function isCommitted({ file, scope }: Origin, { env }: WorkingSite): Promise<boolean> {
  const query = ["ls-files", "--error-unmatch", path.basename(file)];
  return scope === "local" && (await askGit(query, { cwd: path.dirname(file), env })).kind === "yes";
}

/** A file that cannot even be looked at is there to be reported. */
function isThere(file: string): boolean {
  try {
    return statOf(file) !== undefined;
  } catch {
    return true;
  }
}

function listingsOf(agent: LintProfile, site: WorkingSite) {
  const { dialect, files } = agent;
  if (!dialect) return [];
  const starts = new Set(files.missedFromSubfolder ? [site.project.root, site.cwd] : [site.cwd]);
  return [...starts].map((cwd) => listAt(agent, dialect, { ...site, cwd }));
}

async function listAt(agent: LintProfile, dialect: Dialect, site: WorkingSite) {
  const trustProject = agent.files.needsRecordedTrust ? "recorded" : true;
  const { hooks, diagnostics, startupError, project } = await listHooks({
    ...configOf(dialect.name, site),
    trustProject,
  });
  const userFolder = agent.files.userFolder(site);
  const projectOf = (file: string, scope: HookScope) => {
    if (scope === "project" || scope === "local") return path.dirname(path.dirname(file));
    return file.startsWith(userFolder + path.sep) || scope === "managed" ? undefined : site.cwd;
  };
  const originOf = (file: string, scope: HookScope, hook?: ListedHook): UnreadOrigin => ({
    agent,
    file,
    scope,
    project: projectOf(file, scope),
    pluginRoot: hook?.env?.[agent.plugins?.variables[0] ?? ""],
    isForeign: scope === "managed" || scope === "plugin" || hook?.plugin !== undefined,
  });
  const origins = [
    ...distinct(hooks, ({ source }) => source).map((hook) => originOf(hook.source, hook.scope, hook)),
    ...distinct(diagnostics, ({ file }) => file).map(({ file }) => originOf(file, scopeOf(file, agent, userFolder))),
  ].filter(({ file }) => path.basename(file) !== "plugin.json");
  const found = hooks.map((hook): FoundHook => {
    const isOfProject = !hook.plugin && projectOf(hook.source, hook.scope) !== undefined;
    return { ...hook, agent, awaitsFolderTrust: isOfProject && !project.recorded };
  });
  return { agent, startupError, origins, hooks: found };
}

/** For a file from which the agent took no hook. */
function scopeOf(file: string, { files }: LintProfile, userFolder: string): HookScope {
  if (file.startsWith(path.join(userFolder, "plugins", path.sep))) return "plugin";
  if (file.endsWith(".md")) return "skill";
  if (path.dirname(file) === userFolder) return "user";
  return path.basename(path.dirname(file)) === files.folder ? "project" : "managed";
}

function usualOrigins(profiles: readonly LintProfile[], site: WorkingSite): UnreadOrigin[] {
  const { root } = site.project;
  const inFolders = (["user", "project", "local"] as const).flatMap((scope) =>
    profiles.flatMap((agent) => {
      const { names, folder, userFolder, dropIns } = agent.files;
      const name = names[scope];
      if (!name) return [];
      const [base, project] = scope === "user" ? [userFolder(site)] : [path.join(root, folder), root];
      const others = dropIns ? readableNamesIn(path.join(base, dropIns)).map((each) => path.join(dropIns, each)) : [];
      const files = [name, ...others.filter((each) => each.endsWith(".json"))];
      return files.map((each) => ({ agent, scope, file: path.join(base, each), project }));
    }),
  );
  return [...inFolders, ...profiles.flatMap((agent) => pluginOrigins(agent, site))];
}
