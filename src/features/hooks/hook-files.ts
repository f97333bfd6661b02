import path from "node:path";
import { AGENTS } from "../../agents/registry.js";
import { DEFAULT_PLUGIN_HOOKS, readManifest } from "../../dialects/config/plugin-manifest.js";
import { DEFAULT_DIALECT, DIALECT_NAMES, type DialectName } from "../../dialects/hook.js";
import { messageOf, UserError } from "../../model/errors.js";
import { isObject, type JsonObject, objectOr } from "../../model/json.js";
import type { Project, Roots } from "../../model/roots.js";
import type { FromLayer } from "../../policy/policy.js";
import { POLICY_SIZE_LIMIT } from "../../policy/reading.js";
import { trustedText } from "../../policy/trust.js";
import { projectAt } from "../../system/store/project.js";
import { readText, statOf } from "../../system/store/read.js";
import type { HookEntry } from "./section.js";

/** Hookline's own entries, and a wrapper around one, which would call Hookline from inside itself. */
const CALLS_HOOKLINE = /\bhookline(?:\.\w+)?["']?\s+hook\s/;
/** The settings that change what a hook does. */
const SETTINGS = ["env", "disableAllHooks", "allowedHttpHookUrls", "httpHookAllowedEnvVars"];

/** An agent's file of hooks that the policy names. */
export interface HookFile {
  /** As the policy spells it. */
  readonly name: string;
  readonly path: string;
  /** That of the policy which names it. */
  readonly folder: string;
  readonly dialect: DialectName;
  readonly loadedBy: readonly string[];
  readonly pluginRoot?: string;
  readonly needsTrust: boolean;
  /** What the file says about hooks, as JSON. Undefined if it is missing or has a `problem`. */
  readonly current?: string;
  readonly trusted?: string;
  readonly problem?: string;
  /** The settings whose hooks run. */
  readonly inForce: JsonObject;
}

type Naming = FromLayer<HookEntry>;

export function readHookFiles(entries: readonly Naming[], project: Project, roots: Roots): HookFile[] {
  const files = entries.flatMap((entry) => (entry.file ? readHookFile(entry.file, entry, project, roots) : []));
  return files.filter((file, at) => files.findLastIndex((other) => other.path === file.path) === at);
}

export function hookFileAwaitsTrust({ needsTrust, current, trusted, problem }: HookFile): boolean {
  return needsTrust && !problem && current !== trusted;
}

export function hookFileNotices(file: HookFile): string[] {
  const { name, problem, trusted } = file;
  const meanwhile = trusted ? "Its trusted hooks still run." : "Hookline runs none of its hooks.";
  if (problem) return [`Hookline: ${name}, which the policy names, ${problem}. ${meanwhile}`];
  if (!hookFileAwaitsTrust(file)) return [];
  const state = trusted ? "have changed, and no new one runs in the other agents" : "do not run in the other agents";
  return [`Hookline: the hooks in ${name} ${state} until they are trusted. Run \`hookline trust\` to review them.`];
}

function readHookFile(name: string, entry: Naming, project: Project, roots: Roots): HookFile {
  const isInHome = name.startsWith("~/");
  const file = isInHome ? path.join(roots.home, name.slice(2)) : path.resolve(entry.folder, name);
  // A relative path leads into whichever project is open, so even the user's own policy cannot vouch for it.
  const isFixed = isInHome || path.isAbsolute(name);
  const needsTrust = entry.layer === "project" || !isFixed;
  const owner = entry.folder === project.root ? project : projectAt(entry.folder);
  const known = { name, path: file, folder: entry.folder, needsTrust, ...originOf(file, entry) };
  const trustedAs = (current?: string) => (needsTrust ? trustedText(owner, roots, name, current) : undefined);
  try {
    const live = readEssence(file);
    const current = live && `${JSON.stringify(live, null, 2)}\n`;
    const trusted = trustedAs(current);
    if (!live && (entry.layer === "project" || isFixed || trusted)) throw new UserError("does not exist");
    const kept = JSON.parse(trusted ?? "{}") as JsonObject;
    return { ...known, current, trusted, inForce: live && (!needsTrust || addsNothing(live, kept)) ? live : kept };
  } catch (error) {
    const trusted = trustedAs();
    return { ...known, trusted, problem: messageOf(error), inForce: JSON.parse(trusted ?? "{}") };
  }
}

/** Whose file it is, going by its place. */
function originOf(file: string, entry: HookEntry): Pick<HookFile, "dialect" | "loadedBy" | "pluginRoot"> {
  const folder = path.dirname(file);
  const root = path.basename(folder) === "hooks" ? path.dirname(folder) : folder;
  const has = (name?: string) => name !== undefined && statOf(path.join(root, name)) !== undefined;
  const owners = DIALECT_NAMES.filter((name) => has(AGENTS[name].facts.hookFiles.pluginFolder));
  // The default dialect is the first, so another's claim to the file outranks its own.
  const reader = DIALECT_NAMES.findLast((name) => AGENTS[name].facts.hookFiles.isSettings?.(file));
  const dialect = entry.dialect ?? reader ?? owners[0] ?? DEFAULT_DIALECT;
  if (reader) return { dialect, loadedBy: entry.loaded_by ?? [reader] };
  return {
    dialect,
    loadedBy: entry.loaded_by ?? owners.filter((name) => isInManifest(file, root, name)),
    pluginRoot: root,
  };
}

/** Whether the agent would load this file, once it had installed the plugin. */
function isInManifest(file: string, root: string, agent: DialectName): boolean {
  const { pluginFolder = "", manifestReplaces } = AGENTS[agent].facts.hookFiles;
  const { files = [], inline = [] } = readManifest(root, [pluginFolder]) ?? {};
  const loadsUsual = !manifestReplaces || files.length + inline.length === 0;
  return files.includes(file) || (loadsUsual && file === path.join(root, DEFAULT_PLUGIN_HOOKS));
}

/** The part of a file that trust covers. Installing Hookline there, or changing another setting, leaves it as it is. */
export function readEssence(file: string): JsonObject | undefined {
  let settings: unknown;
  try {
    const text = readText(file, POLICY_SIZE_LIMIT);
    if (text === undefined) return undefined;
    settings = JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw new UserError(`cannot be read as JSON: ${messageOf(error).replace(/\s+/g, " ").replace(/\.$/, "")}`);
  }
  if (!isObject(settings) || !isObject(settings.hooks ?? {})) throw new UserError('has no "hooks" object');
  const events = Object.entries(objectOr(settings.hooks))
    .map(([event, groups]) => [event, Array.isArray(groups) ? groups.flatMap(withoutOurs) : groups] as const)
    .filter(([, groups]) => !Array.isArray(groups) || groups.length > 0)
    .sort(([first], [second]) => (first < second ? -1 : 1));
  return { ...settingsOf(settings), hooks: Object.fromEntries(events) };
}

function settingsOf(settings: JsonObject): JsonObject {
  return Object.fromEntries(SETTINGS.filter((key) => key in settings).map((key) => [key, settings[key]]));
}

function withoutOurs(group: unknown): unknown[] {
  if (!isObject(group) || !Array.isArray(group.hooks)) return [group];
  const hooks = group.hooks.filter((handler) => !callsHookline(objectOr(handler)));
  return hooks.length > 0 ? [{ ...group, hooks }] : [];
}

function callsHookline({ type, server, command, args }: JsonObject): boolean {
  return type === "mcp_tool" ? server === "hookline" : CALLS_HOOKLINE.test([command, args].flat().join(" "));
}

/** Taking a hook out needs nobody's consent. Any other change leaves the trusted version in force. */
function addsNothing(live: JsonObject, trusted: JsonObject): boolean {
  const known = new Set(piecesOf(trusted));
  return piecesOf(live).every((piece) => known.has(piece));
}

function piecesOf(essence: JsonObject): string[] {
  const handlers = Object.entries(objectOr(essence.hooks)).flatMap(([event, groups]) =>
    [groups].flat().flatMap((group) => {
      const { matcher, hooks } = objectOr(group);
      return [hooks].flat().map((handler) => [event, matcher, handler]);
    }),
  );
  return [settingsOf(essence), ...handlers].map((piece) => JSON.stringify(piece));
}
