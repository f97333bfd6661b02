// The plugins that a repository is, or holds.
import fs from "node:fs";
import path from "node:path";
import { listOf } from "../../agents/common/handlers.js";
import { readAgentRecord, readableNamesIn, tableAt } from "../../dialects/config/files.js";
import { DEFAULT_PLUGIN_HOOKS, readManifest } from "../../dialects/config/plugin-manifest.js";
import { frontmatterIn } from "../../documents/frontmatter.js";
import { asString, isObject } from "../../model/json.js";
import type { WorkingSite } from "../../model/roots.js";
import { ancestorsOf } from "../../system/store/project.js";
import { scriptText } from "../code/script-text.js";
import type { LintProfile } from "../profile.js";
import type { Origin } from "../subjects.js";

export function isPluginFor({ plugins }: LintProfile, root: string): boolean {
  return plugins !== undefined && fs.existsSync(path.join(root, plugins.manifestFolder));
}

export function pluginOrigins(agent: LintProfile, { cwd, project: { root } }: WorkingSite): Omit<Origin, "format">[] {
  const around = ancestorsOf(cwd).filter((folder) => isWithin(root, folder));
  const roots = [
    ...[root, ...around].filter((folder) => isPluginFor(agent, folder) || isBarePlugin(agent, folder)),
    ...listedIn(root, agent),
  ];
  return [...new Set(roots)].flatMap((pluginRoot) => [
    ...hookFilesOf(pluginRoot, agent).map((file) => ({ agent, file, scope: "plugin" as const, pluginRoot })),
    ...skillsOf(pluginRoot, agent).map((file) => ({ agent, file, scope: "skill" as const, pluginRoot })),
  ]);
}

/** A plugin needs no manifest, but then its folders have to show what it is. */
function isBarePlugin({ signs }: LintProfile, root: string): boolean {
  const names = readableNamesIn(root);
  const hasManifest = names.some((name) => /^\..+-plugin$|-extension\.json$/.test(name));
  return signs.isDefault === true && !hasManifest && names.some((name) => /^(?:commands|agents|skills)$/.test(name));
}

function listedIn(root: string, { plugins }: LintProfile): string[] {
  const marketplace = plugins?.marketplace ? readAgentRecord(path.join(root, plugins.marketplace)) : {};
  const base = asString(tableAt(marketplace, "metadata").pluginRoot) ?? "";
  return listOf(marketplace.plugins)
    .filter(isObject)
    .flatMap((plugin) => asString(plugin.source) ?? asString(tableAt(plugin, "source").path) ?? [])
    .map((source) => path.resolve(root, source.startsWith(".") ? "" : base, source))
    .filter((folder) => isWithin(root, folder));
}

function hookFilesOf(root: string, { plugins, files }: LintProfile): string[] {
  const manifest = plugins && readManifest(root, [plugins.manifestFolder]);
  const declared = manifest?.files ?? [];
  if (plugins?.manifestReplacesDefault && declared.length > 0) return [...declared];
  // With its events right under `hooks`, a manifest reads as a hooks file, unless its other keys would be refused.
  const holdsEvents = !files.isStrict && declared.length === 0 && manifest?.inline.some(({ hooks }) => !hooks);
  return [path.join(root, DEFAULT_PLUGIN_HOOKS), ...declared, ...(holdsEvents && manifest ? [manifest.file] : [])];
}

function skillsOf(root: string, { signs }: LintProfile): string[] {
  if (signs.format !== "markdown") return [];
  const under = (folder: string) =>
    readableNamesIn(path.join(root, folder)).map((name) => path.join(root, folder, name));
  return [...under("skills").map((skill) => path.join(skill, "SKILL.md")), ...under("commands")].filter(
    (file) => file.endsWith(".md") && /^hooks\s*:/m.test(frontmatterIn(scriptText(file) ?? "") ?? ""),
  );
}

function isWithin(root: string, folder: string): boolean {
  return path.join(folder, path.sep).startsWith(path.join(root, path.sep));
}
