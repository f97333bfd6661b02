import { objectOr } from "../../dialects/tools/fields.js";
import { childOf } from "../../effects/paths.js";
import { mentions } from "../../model/text.js";
import {
  dshFolder,
  geminiFolder,
  hermesFolder,
  openclawConfigFile,
  openclawFolder,
  opencodeFolder,
} from "../../store/agent-folders.js";
import { readRecord, statOf } from "../../store/read.js";
import type { Setting } from "../feature.js";

/** Where agents keep their hooks, in a project or in the home folder. */
const HOOK_FILES = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".codex/hooks.json",
  ".codex/config.toml",
  ".gemini/settings.json",
  ".hermes/config.yaml",
  ".hermes/shell-hooks-allowlist.json",
  ".openclaw/openclaw.json",
  ".opencode/plugins/hookline.js",
];
const OTHER_HOOK_FILES =
  /\/hookline\.toml$|\/\.?(?:opencode|hermes|openclaw|dsh)\/(?:.*\/)?hookline[^/]*(?:\/|$)|\/\.dsh\/.*\.ya?ml$|\/etc\/(?:codex|claude-code|gemini-cli)\//;

/** By its name alone, so in any project and for any account. */
export function isHookFile(file: string): boolean {
  return (
    HOOK_FILES.some((name) => file.endsWith(`/${name}`)) ||
    (mentions(file, "hookline /.dsh/ /etc/") && OTHER_HOOK_FILES.test(file))
  );
}

/** Spares most calls the list of `hookFiles`. `.js` also finds `.json`. Only OpenClaw's file can be given any name. */
export function mayNameConfig(name: string, { env }: Setting): boolean {
  return Boolean(env.OPENCLAW_CONFIG_PATH) || mentions(name, ".js .mjs .toml .yaml .yml");
}

/** This project's and this account's, wherever a variable has moved them. */
export function hookFiles(setting: Setting): string[] {
  const { project, roots, env } = setting;
  return [
    ...under(project.root, HOOK_FILES),
    ...under(roots.home, HOOK_FILES),
    ...under(env.CODEX_HOME, ["hooks.json", "config.toml"]),
    ...under(env.CLAUDE_CONFIG_DIR, ["settings.json"]),
    ...under(geminiFolder(setting), ["settings.json"]),
    ...under(hermesFolder(setting), ["config.yaml", "shell-hooks-allowlist.json"]),
    ...under(dshFolder(setting), ["cordis.patch.yml", "hookline.mjs"]),
    ...under(opencodeFolder(setting), ["plugins/hookline.js"]),
    ...under(`${openclawFolder(setting)}/extensions/hookline`, ["index.js", "package.json", "openclaw.plugin.json"]),
    openclawConfigFile(setting),
  ];
}

/** Claude Code's lists of MCP servers, which are hook files only while `listsOurServer`. */
export function serverLists({ project, roots, env }: Setting): string[] {
  return [childOf(project.root, ".mcp.json"), childOf(env.CLAUDE_CONFIG_DIR || roots.home, ".claude.json")];
}

export function listsOurServer(file: string): boolean {
  return statOf(file)?.isFile() === true && "hookline" in objectOr(readRecord(file)?.mcpServers);
}

function under(folder: string | undefined, names: readonly string[]): string[] {
  return folder ? names.map((name) => childOf(folder, name)) : [];
}
