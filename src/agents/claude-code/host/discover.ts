import path from "node:path";
import { loadFile, readAgentRecord, readableNamesIn, realPathOf, tableAt } from "../../../dialects/config/files.js";
import {
  type Discovery,
  type HookScope,
  type HookState,
  isTrusted,
  type ListedHook,
  type ProjectTrust,
  type Search,
} from "../../../dialects/config/listing.js";
import type { ParsedHook } from "../../../dialects/hook.js";
import type { JsonObject } from "../../../model/json.js";
import { ancestorsOf, findCheckout, mainCheckoutOf } from "../../../system/store/project.js";
import { managedFolder } from "../facts.js";
import { parseClaudeCodeJson, parseClaudeCodeSettings } from "./config.js";
import { type ClaudeCodeLayer, loadPlugins, loadSkills, loadSubagents } from "./extensions.js";
import { identityOf } from "./identity.js";

export async function discoverClaudeCode(search: Search): Promise<Discovery> {
  const project = projectOf(search);
  const projectFolder = path.join(search.cwd, ".claude");
  const isHome = realPathOf(projectFolder) === realPathOf(search.agentHome);
  const files = await loadSettings(search, isHome);
  const inForce = files.filter(({ fromProject }) => project.trusted || !fromProject);
  const extensionsIn = async (folder: string) => [...(await loadSkills(folder)), ...(await loadSubagents(folder))];
  const layers = [
    ...files,
    ...(await loadPlugins(search, mergeTables(inForce, "enabledPlugins"))),
    ...(await extensionsIn(search.agentHome)),
    ...(isHome ? [] : await extensionsIn(projectFolder)).map((layer) => ({ ...layer, fromProject: true })),
  ];
  const hooks = layers.flatMap((layer) => {
    const off = whyOff(layer, inForce);
    return layer.hooks.map((hook) => listed(hook, layer, off, project.trusted));
  });
  const diagnostics = layers.flatMap((layer) => layer.diagnostics);
  return { hooks: markDuplicates(hooks), diagnostics, project, settings: mergeSettings(inForce) };
}

/** Weakest first. From a subfolder, Claude Code loads the git root's local settings, but not its shared ones. */
async function loadSettings(search: Search, isHome: boolean): Promise<ClaudeCodeLayer[]> {
  const load = async (file: string, scope: HookScope) => {
    const fromProject = scope === "project" || scope === "local";
    return { ...(await loadFile(file, parseClaudeCodeJson)), scope, fromProject };
  };
  const localRoots = new Set([search.cwd, findCheckout(search.cwd) ?? search.cwd]);
  const managed = managedFolder(search.systemRoot);
  const dropIns = readableNamesIn(path.join(managed, "managed-settings.d")).filter((name) =>
    /^[^.].*\.json$/.test(name),
  );
  return Promise.all([
    load(path.join(search.agentHome, "settings.json"), "user"),
    ...(isHome ? [] : [load(path.join(search.cwd, ".claude/settings.json"), "project")]),
    ...[...localRoots].map((root) => load(path.join(root, ".claude/settings.local.json"), "local")),
    { ...parseClaudeCodeSettings(search.settings ?? {}, "--settings"), scope: "session" as const },
    load(path.join(managed, "managed-settings.json"), "managed"),
    ...dropIns.map((name) => load(path.join(managed, "managed-settings.d", name), "managed")),
    ...(search.managed ?? []).map(({ name, config }) => ({
      ...parseClaudeCodeSettings(config, name),
      scope: "managed" as const,
    })),
  ]);
}

/** Claude Code's trust in a folder covers everything below it. */
function projectOf(search: Search): ProjectTrust {
  const isMoved = search.agentHome !== path.join(search.home, ".claude");
  const projects = tableAt(
    readAgentRecord(path.join(isMoved ? search.agentHome : search.home, ".claude.json")),
    "projects",
  );
  const cwd = realPathOf(search.cwd);
  const root = mainCheckoutOf(findCheckout(cwd) ?? cwd);
  const recorded = [root, ...ancestorsOf(cwd)].some(
    (folder) => tableAt(projects, folder.replaceAll(path.sep, "/")).hasTrustDialogAccepted === true,
  );
  return { root, recorded, trusted: isTrusted(search, recorded) };
}

/** The switch that silences a layer. Only the administrator's own switches reach the administrator's hooks. */
function whyOff(layer: ClaudeCodeLayer, inForce: readonly ClaudeCodeLayer[]): string | undefined {
  const setting = (key: string, ...scopes: HookScope[]) =>
    inForce.findLast(({ scope, settings }) => scopes.includes(scope) && key in settings)?.settings[key];
  if (setting("disableAllHooks", "managed")) return "the administrator set disableAllHooks";
  const managed = inForce.filter(({ scope }) => scope === "managed");
  if (layer.scope === "managed" || (layer.plugin && mergeTables(managed, "enabledPlugins")[layer.plugin])) {
    return undefined;
  }
  if (setting("allowManagedHooksOnly", "managed")) return "the administrator set allowManagedHooksOnly";
  // A project can switch the user's hooks off, but not back on.
  const isOff =
    setting("disableAllHooks", "user", "session") || setting("disableAllHooks", "project", "local", "session");
  return isOff ? "disableAllHooks is set" : undefined;
}

function listed(parsed: ParsedHook, layer: ClaudeCodeLayer, off: string | undefined, trusted: boolean): ListedHook {
  const { skipped, ...hook } = parsed;
  const { scope, plugin } = layer;
  const as = (state: HookState, reason?: string, willRun = reason === undefined): ListedHook => {
    return { agent: "claude-code", ...hook, scope, plugin, state, willRun, reason };
  };
  if (skipped) return as("skipped", skipped);
  if (off) return as("off", off);
  if (layer.fromProject && !trusted) return as("untrusted-project", "the project is not trusted");
  if (hook.skill) return as("trusted", `it runs once the skill "${hook.skill}" has been used`, true);
  if (hook.subagent) return as("trusted", `it runs inside the subagent "${hook.subagent}"`, true);
  return as(scope === "managed" ? "managed" : "trusted");
}

/** Copies under different matchers are left to the dispatch, which knows whether both match. */
function markDuplicates(hooks: readonly ListedHook[]): ListedHook[] {
  const nameOf = (hook: ListedHook) => JSON.stringify([hook.event, hook.matcher ?? "", identityOf(hook)]);
  const last = new Map(hooks.filter(({ willRun }) => willRun).map((hook) => [nameOf(hook), hook]));
  return hooks.map((hook) => {
    const kept = hook.willRun ? last.get(nameOf(hook)) : undefined;
    if (!kept || kept === hook) return hook;
    return { ...hook, state: "duplicate", willRun: false, reason: `it runs once, as ${kept.path} in ${kept.source}` };
  });
}

function mergeSettings(layers: readonly ClaudeCodeLayer[]): JsonObject {
  const all = layers.map(({ settings }) => settings);
  const permissions = all.map((settings) => tableAt(settings, "permissions"));
  const joined = (tables: JsonObject[], key: string) =>
    tables.some((table) => key in table) ? tables.flatMap((table) => table[key] ?? []) : undefined;
  return {
    env: mergeTables(layers, "env"),
    allowedHttpHookUrls: joined(all, "allowedHttpHookUrls"),
    httpHookAllowedEnvVars: joined(all, "httpHookAllowedEnvVars"),
    permissions: { deny: joined(permissions, "deny"), ask: joined(permissions, "ask") },
  };
}

function mergeTables(layers: readonly ClaudeCodeLayer[], key: string): JsonObject {
  return Object.assign({}, ...layers.map(({ settings }) => tableAt(settings, key)));
}
