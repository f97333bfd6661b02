import path from "node:path";
import { pluginVariables } from "../../agents/common/variables.js";
import { loadDialect } from "../../agents/registry.js";
import { describeDiagnostic } from "../../dialects/diagnostic.js";
import type { Dialect } from "../../dialects/dialect.js";
import { DEFAULT_DIALECT, type Handler, type Hook } from "../../dialects/hook.js";
import { type JsonObject, objectOr } from "../../model/json.js";
import type { Roots } from "../../model/roots.js";
import { shortened } from "../../model/shorten.js";
import type { FromLayer } from "../../policy/policy.js";
import { digest } from "../../system/store/digest.js";
import { packageFolder, selfCommand } from "../../system/store/installation.js";
import type { PolicySite } from "../feature.js";
import type { HookFile } from "./hook-files.js";
import { eventTypeOf, type HookEntry, kindOf } from "./section.js";

const LONGEST_NAME = 100;
const MODULE_SECONDS = 60;

/** A hook that the policy brings in, by itself or as part of a file. */
export interface OwnHook extends Hook {
  readonly dialect: Dialect;
  /** What messages call it. */
  readonly name: string;
  /** It is written against the neutral event. */
  readonly isModule?: boolean;
  /** The MCP server, where the policy defines it. */
  readonly server?: Exclude<HookEntry["server"], string>;
  /** A person has trusted it for this project, so it may use the project's MCP servers. */
  readonly isOfProject: boolean;
  /** Where it starts. */
  readonly folder: string;
  readonly settings?: JsonObject;
}

export interface Loaded {
  readonly hooks: readonly OwnHook[];
  /** What is wrong with the files. */
  readonly mistakes: readonly string[];
}

/** Every hook that Hookline runs for this agent. */
export async function loadHooks(agent: string, { policy, roots }: PolicySite): Promise<Loaded> {
  const files = policy.hookFiles.filter(({ loadedBy }) => !loadedBy.includes(agent));
  const loaded = await Promise.all(files.map((file) => loadFile(file, file.inForce, roots)));
  const own = policy.hook.flatMap((entry, index) => (entry.file ? [] : hookOf(entry, index)));
  return {
    hooks: [...loaded.flatMap(({ hooks }) => hooks), ...(await Promise.all(own))],
    mistakes: loaded.flatMap(({ mistakes }) => mistakes),
  };
}

/** The hooks in one version of a file, read by the rules of the agent that it was written for. */
export async function loadFile(file: HookFile, settings: JsonObject, roots: Roots): Promise<Loaded> {
  const { name, folder } = file;
  const dialect = await loadDialect(file.dialect);
  const parsed = await dialect.parse(settings, name);
  const env = environmentOf(file, settings, roots);
  const running = settings.disableAllHooks === true ? [] : parsed.hooks.filter(({ skipped }) => !skipped);
  const hooks = running.map((hook): OwnHook => {
    // A name such as "haiku" means nothing to the policy's provider.
    const handler = "model" in hook.handler ? { ...hook.handler, model: undefined } : hook.handler;
    return { ...hook, handler, dialect, env, settings, folder, name: nameOf(handler), isOfProject: file.needsTrust };
  });
  const stranded = [...new Set(hooks.map(({ event }) => event))].filter((event) => !eventTypeOf(event));
  const mistakes = [
    ...parsed.diagnostics.filter(({ code }) => code !== "unknown-key").map(describeDiagnostic),
    ...stranded.map((event) => `${name}: only ${dialect.name} has ${event}, so Hookline does not run those hooks`),
  ];
  return { hooks, mistakes };
}

function environmentOf({ pluginRoot }: HookFile, settings: JsonObject, roots: Roots): Record<string, string> {
  if (!pluginRoot) {
    return Object.fromEntries(Object.entries(objectOr(settings.env)).map(([name, value]) => [name, String(value)]));
  }
  const data = path.join(roots.data, "plugins", `${path.basename(pluginRoot)}-${digest(pluginRoot)}`);
  return pluginVariables(pluginRoot, data);
}

async function hookOf(entry: FromLayer<HookEntry>, index: number): Promise<OwnHook> {
  const { event = "", matcher, dialect = DEFAULT_DIALECT, layer, policyFile, folder, module, server, ...keys } = entry;
  const hook = {
    event,
    matcher,
    dialect: await loadDialect(dialect),
    source: policyFile,
    folder,
    path: `hook[${index}]`,
    isOfProject: layer === "project",
  };
  if (module) {
    const args = [path.join(packageFolder(), "dist", "run-module.js"), path.resolve(folder, module)];
    const handler = { timeout: MODULE_SECONDS, ...keys, type: "command", command: selfCommand()[0], args } as const;
    return { ...hook, handler, name: keys.statusMessage ?? module, isModule: true };
  }
  const defined = typeof server === "object" ? server : undefined;
  const serverName = defined ? `policy-${digest(JSON.stringify(defined))}` : server;
  // The schema has checked that the keys fit the type.
  const handler = { ...keys, type: kindOf(entry), server: serverName } as Handler;
  return { ...hook, handler, name: nameOf(handler), server: defined };
}

function nameOf(handler: Handler): string {
  return shortened((handler.statusMessage ?? subjectOf(handler)).replace(/\s+/g, " "), LONGEST_NAME);
}

function subjectOf(handler: Handler): string {
  if (handler.type === "command") return [handler.command, ...(handler.args ?? [])].join(" ");
  // The rest of an address may hold a token.
  if (handler.type === "http") return new URL(handler.url).origin;
  return handler.type === "mcp_tool" ? handler.tool : handler.prompt;
}
