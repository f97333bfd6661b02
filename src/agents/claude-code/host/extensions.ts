import path from "node:path";
import {
  loadFile,
  type ParsedFile,
  readAgentRecord,
  readableNamesIn,
  tableAt,
} from "../../../dialects/config/files.js";
import type { HookScope, Search } from "../../../dialects/config/listing.js";
import { DEFAULT_PLUGIN_HOOKS, readManifest } from "../../../dialects/config/plugin-manifest.js";
import type { ParsedHook } from "../../../dialects/hook.js";
import { asString, isObject, type JsonObject } from "../../../model/json.js";
import { parseClaudeCodeJson, parseClaudeCodeSettings } from "./config.js";
import { parseClaudeCodeFrontmatter } from "./frontmatter.js";

export interface ClaudeCodeLayer extends ParsedFile {
  readonly scope: HookScope;
  readonly plugin?: string;
  /** It comes with the project, and so needs the project to be trusted. */
  readonly fromProject?: boolean;
}

/** The hooks of the installed plugins that `enabled` switches on, and of the host's plugin folders. */
export async function loadPlugins(search: Search, enabled: JsonObject): Promise<ClaudeCodeLayer[]> {
  const installed = tableAt(readAgentRecord(path.join(search.agentHome, "plugins/installed_plugins.json")), "plugins");
  const fromSettings = Object.keys(enabled).flatMap((id) => {
    const copies = [installed[id]].flat().filter(isObject);
    const copy = copies.find(({ projectPath }) => projectPath === search.cwd) ?? copies[0];
    const root = asString(copy?.installPath);
    return enabled[id] && root ? [loadPlugin(search, root, id)] : [];
  });
  const fromHost = (search.pluginDirs ?? []).map((root) => loadPlugin(search, path.resolve(search.cwd, root)));
  return (await Promise.all([...fromSettings, ...fromHost])).flat();
}

async function loadPlugin(search: Search, root: string, id?: string): Promise<ClaudeCodeLayer[]> {
  const manifest = readManifest(root, [".claude-plugin"]);
  const name = asString(manifest?.name) ?? id?.split("@")[0] ?? path.basename(root);
  const plugin = id ?? `${name}@inline`;
  const files = new Set([path.join(root, DEFAULT_PLUGIN_HOOKS), ...(manifest?.files ?? [])]);
  const own = [
    ...(await Promise.all([...files].map((file) => loadFile(file, parseClaudeCodeJson)))),
    ...(manifest?.inline.map((hooks) => parseClaudeCodeSettings(hooks.hooks ? hooks : { hooks }, manifest.file)) ?? []),
  ];
  const data = path.join(search.agentHome, "plugins/data", plugin.replace(/[^\w-]/g, "-"));
  const env = { CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data };
  const layers = [
    ...own.map((file) => ({ ...file, scope: "plugin" as const })),
    ...(await loadSkills(root, `${name}:`)),
  ];
  return layers.map((layer) => ({ ...mapHooks(layer, (hook) => ({ ...hook, env })), plugin }));
}

/** The frontmatter hooks of the skills and slash commands under a `.claude` folder or a plugin. */
export function loadSkills(folder: string, prefix = ""): Promise<ClaudeCodeLayer[]> {
  const skills = readableNamesIn(path.join(folder, "skills")).map((name) => ({
    name,
    file: path.join(folder, "skills", name, "SKILL.md"),
  }));
  return Promise.all(
    [...skills, ...markdownIn(path.join(folder, "commands"))].map(async ({ name, file }) => {
      const env = { CLAUDE_PLUGIN_ROOT: path.dirname(file) };
      const parsed = await loadFile(file, parseClaudeCodeFrontmatter);
      return mapHooks({ ...parsed, scope: "skill" }, (hook) => ({ ...hook, env, skill: prefix + name }));
    }),
  );
}

/** The frontmatter hooks of the subagents under a `.claude` folder. A subagent's Stop is its SubagentStop. */
export function loadSubagents(folder: string): Promise<ClaudeCodeLayer[]> {
  return Promise.all(
    markdownIn(path.join(folder, "agents")).map(async ({ name, file }) => {
      const parsed = await loadFile(file, parseClaudeCodeFrontmatter);
      const subagent = asString(parsed.settings.name) ?? name;
      return mapHooks({ ...parsed, scope: "subagent" }, (hook) => {
        return { ...hook, subagent, event: hook.event === "Stop" ? "SubagentStop" : hook.event };
      });
    }),
  );
}

function markdownIn(folder: string): { name: string; file: string }[] {
  const names = readableNamesIn(folder).filter((name) => name.endsWith(".md"));
  return names.map((name) => ({ name: path.parse(name).name, file: path.join(folder, name) }));
}

function mapHooks(layer: ClaudeCodeLayer, change: (hook: ParsedHook) => ParsedHook): ClaudeCodeLayer {
  return { ...layer, hooks: layer.hooks.map(change) };
}
