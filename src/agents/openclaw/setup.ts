import path from "node:path";
import { parse } from "jsonc-parser";
import { fromJson5 } from "../../documents/json5.js";
import { type JsonObject, objectOr } from "../../model/json.js";
import type { Site } from "../../model/roots.js";
import { readText } from "../../system/store/read.js";
import { listOf } from "../common/handlers.js";
import { LOADER_MARKER, type LoaderParts, loaderPlan, loaderSetup, WHEN_REQUIRED } from "../common/loader.js";
import type { JsonPart, OwnFilePlan } from "../plan.js";
import type { AgentSetup, InstallFlags } from "../setup.js";
import { openclawConfigFile, openclawFolder } from "./facts.js";

const ID = "hookline";

const LOADER: LoaderParts = {
  agent: "openclaw",
  exports: `export default {
  id: "${ID}",
  name: "Hookline",
  register(host) {
    try {
      connect(host);
    } catch (error) {
      // OpenClaw registers a plugin several times in one start.
      if (!globalThis.hooklineHasWarned) host.logger.warn(warningFor(error));
      globalThis.hooklineHasWarned = true;
      ${WHEN_REQUIRED}
    }
  },
};`,
  refuse: `host.on("before_tool_call", async () => ({ block: true, blockReason: REFUSAL }));`,
};

const MANIFESTS = {
  "package.json": {
    name: ID,
    version: "1.0.0",
    private: true,
    type: "module",
    openclaw: { extensions: ["./index.js"] },
  },
  "openclaw.plugin.json": {
    id: ID,
    name: "Hookline",
    activation: { onStartup: true },
    contracts: { agentToolResultMiddleware: ["openclaw", "codex"] },
    configSchema: { type: "object" },
  },
};

/** Without `allowConversationAccess`, a plugin sees neither prompts nor the end of a turn. */
const ENTRY = { enabled: true, hooks: { allowConversationAccess: true } };

const UNREAD_INCLUDE = `Hookline does not read the files that OpenClaw's configuration names in $include. If one has a plugins.allow list, add "${ID}" to it.`;

export const openclawSetup: AgentSetup = {
  // A plugin in a workspace would still have to be switched on in the user's file.
  scopes: ["user"],
  tested: "live",
  versions: { oldest: "2026.9.6", asks: ["openclaw", "--version"] },
  homeVariables: ["OPENCLAW_HOME", "OPENCLAW_PROFILE", "OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH"],
  caveats: {
    guard: "`openclaw agent exec` loads no plugins, so nothing guards it.",
    ask: "It can ask you only in a conversation that came through a channel. Elsewhere `ask` becomes a refusal, which `hookline allow` lifts once.",
    gate: "It can be sent back to work only from a turn that changed nothing and ran no command. After any other, a failed [[before_stop]] is only reported.",
  },
  signs: (site) => ({ programs: ["openclaw"], paths: [openclawFolder(site)] }),
  plan(request) {
    const parts: JsonPart[] = [{ kind: "key", at: ["plugins", "entries", ID], value: ENTRY }];
    // A list of allowed plugins shuts out all others, so one is never started.
    if (listOf(pluginSettings(request).allow).some((id) => id !== ID))
      parts.push({ kind: "item", at: ["plugins", "allow"], item: ID, wanted: true });
    const file = openclawConfigFile(request);
    return [
      openclawLoader(request, request.flags),
      ...openclawManifests(request),
      { kind: "json", file, parts, allowsComments: true, allowsJson5: true, allowsBom: true },
    ];
  },
  ...loaderSetup(LOADER),
  obstacle: openclawObstacle,
  leftToDo: (request) => [
    ...(includesPluginSettings(request) ? [UNREAD_INCLUDE] : []),
    "Run `openclaw gateway restart` if a gateway is running. It needs the hookline command on its own PATH.",
  ],
};

export function openclawLoader(site: Site, flags: InstallFlags): OwnFilePlan {
  return loaderPlan(path.join(pluginFolder(site), "index.js"), LOADER, flags);
}

export function openclawManifests(site: Site): OwnFilePlan[] {
  return Object.entries(MANIFESTS).map(([name, manifest]) => ({
    kind: "own-file",
    file: path.join(pluginFolder(site), name),
    marker: LOADER_MARKER,
    text: `${JSON.stringify({ ...manifest, description: LOADER_MARKER }, null, 2)}\n`,
  }));
}

/** What keeps OpenClaw from loading a plugin that is in place, or from showing it every event. */
export function openclawObstacle(site: Site): string | undefined {
  const file = openclawConfigFile(site);
  const plugins = pluginSettings(site);
  const allowed = listOf(plugins.allow);
  const entry = objectOr(objectOr(plugins.entries)[ID]);
  const cure = "Run `hookline install --agent openclaw`.";
  if (entry.enabled === false) return `plugins.entries.${ID}.enabled is false in ${file}. ${cure}`;
  if (allowed.length > 0 && !allowed.includes(ID)) return `plugins.allow in ${file} leaves out ${ID}. ${cure}`;
  if (objectOr(entry.hooks).allowConversationAccess === true) return shutOut(plugins, file);
  return `plugins.entries.${ID}.hooks.allowConversationAccess is not true in ${file}. ${cure}`;
}

/** The user's own choices, which `install` leaves alone. */
function shutOut({ enabled, deny }: JsonObject, file: string): string | undefined {
  if (enabled === false) return `OpenClaw loads no plugin while plugins.enabled is false in ${file}.`;
  return listOf(deny).includes(ID)
    ? `OpenClaw does not load the plugin while plugins.deny in ${file} lists it.`
    : undefined;
}

function settingsOf(site: Site): JsonObject {
  return objectOr(parse(fromJson5(readText(openclawConfigFile(site)) ?? "").json));
}

function pluginSettings(site: Site): JsonObject {
  return objectOr(settingsOf(site).plugins);
}

function includesPluginSettings(site: Site): boolean {
  return [settingsOf(site), pluginSettings(site)].some((table) => "$include" in table);
}

function pluginFolder(site: Site): string {
  return path.join(openclawFolder(site), "extensions", ID);
}
