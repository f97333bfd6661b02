import { AGENTS } from "../../agents/registry.js";
import { childOf } from "../../effects/paths.js";
import { objectOr } from "../../model/json.js";
import type { Site } from "../../model/roots.js";
import { POLICY_FILE } from "../../system/store/project.js";
import { readRecord, statOf } from "../../system/store/read.js";

const HOOK_FILES = Object.values(AGENTS).map(({ facts }) => facts.hookFiles);
const NAMES = HOOK_FILES.flatMap(({ names }) => names);

/** By its name alone, so in any project and for any account. */
export function isHookFile(file: string): boolean {
  return (
    [POLICY_FILE, ...NAMES].some((name) => file.endsWith(`/${name}`)) ||
    HOOK_FILES.some(({ pattern }) => pattern.test(file))
  );
}

/** This project's and this account's, wherever a variable has moved them. */
export function hookFiles(site: Site): string[] {
  const under = (folder: string) => NAMES.map((name) => childOf(folder, name));
  return [...under(site.project.root), ...under(site.roots.home), ...HOOK_FILES.flatMap((files) => files.of(site))];
}

/** Lists of MCP servers, which are hook files only while `listsOurServer`. */
export function serverLists(site: Site): string[] {
  return HOOK_FILES.flatMap((files) => files.serverLists?.(site) ?? []);
}

export function listsOurServer(file: string): boolean {
  return statOf(file)?.isFile() === true && "hookline" in objectOr(readRecord(file)?.mcpServers);
}
