import path from "node:path";
import { isFolder, loadFile, readableNamesIn } from "../../../dialects/config/files.js";
import { DEFAULT_PLUGIN_HOOKS, readManifest } from "../../../dialects/config/plugin-manifest.js";
import { isObject, type JsonObject } from "../../../model/json.js";
import { pluginVariables } from "../../common/variables.js";
import { type CodexFile, type CodexHook, parseCodexJson } from "./config.js";

export interface PluginFile extends CodexFile {
  readonly plugin: string;
  readonly root: string;
}

/** The hook files of the plugins that the `plugins` table enables, from Codex's cache. */
export async function loadCodexPlugins(codexHome: string, plugins: JsonObject): Promise<PluginFile[]> {
  const enabled = Object.keys(plugins).filter((id) => isObject(plugins[id]) && plugins[id].enabled !== false);
  return (await Promise.all(enabled.sort().map((id) => loadPlugin(codexHome, id)))).flat();
}

async function loadPlugin(codexHome: string, plugin: string): Promise<PluginFile[]> {
  const [, name, marketplace] = /^(\w[\w.-]*)@(\w[\w.-]*)$/.exec(plugin) ?? [];
  if (!name || !marketplace) return [];
  const root = activeVersion(path.join(codexHome, "plugins/cache", marketplace, name));
  const manifest = root && readManifest(root, [".codex-plugin", ".claude-plugin"]);
  if (!manifest) return [];

  const parse = (text: string, file: string, place: string) =>
    parseCodexJson(text, file, { keySource: `${plugin}:${place}`, isPlugin: true });
  const declaresHooks = manifest.files.length + manifest.inline.length > 0;
  const parsed = await Promise.all([
    ...(declaresHooks ? manifest.files : [path.join(root, DEFAULT_PLUGIN_HOOKS)]).map((file) =>
      loadFile(file, (text) => parse(text, file, path.relative(root, file).replaceAll(path.sep, "/"))),
    ),
    ...manifest.inline.map((hooks, index) =>
      parse(JSON.stringify(hooks), manifest.file, `plugin.json#hooks[${index}]`),
    ),
  ]);
  const data = path.join(codexHome, "plugins/data", `${name}-${marketplace}`);
  const env = pluginVariables(root, data);
  return parsed.map((file) => ({ ...file, plugin, root, hooks: file.hooks.map((hook) => withVariables(hook, env)) }));
}

/** A `local` copy, else the highest version. */
function activeVersion(folder: string): string | undefined {
  const versions = readableNamesIn(folder).filter((name) => isFolder(path.join(folder, name)));
  const version = versions.includes("local")
    ? "local"
    : versions.sort((a, b) => a.localeCompare(b, "en", { numeric: true })).at(-1);
  return version && path.join(folder, version);
}

/** Codex puts the plugin's folders into the command as it loads it, after hashing. */
function withVariables(hook: CodexHook, env: Readonly<Record<string, string>>): CodexHook {
  const { handler } = hook;
  if (handler.type !== "command") return hook;
  const command = handler.command.replace(/\$\{([A-Z_]+)\}/g, (whole, name: string) => env[name] ?? whole);
  return { ...hook, env, handler: { ...handler, command } };
}
