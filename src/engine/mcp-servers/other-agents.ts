import path from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { objectOr } from "../../dialects/tools/fields.js";
import type { AgentName } from "../../model/agent.js";
import { asString, type JsonObject } from "../../model/json.js";
import * as folders from "../../store/agent-folders.js";
import { fromJson5 } from "../../store/json5.js";
import { commandOf, listIn, read, type ServerDefinition, stringsIn, tableAt } from "./definitions.js";

type OtherAgent = Exclude<AgentName, "codex" | "claude-code">;

export interface OtherScope extends folders.Account {
  readonly cwd: string;
  /** Without it, servers that the project's own files define are not seen. */
  readonly projectTrusted: boolean;
}

/** `${NAME}`, and OpenCode's `{env:NAME}`. */
const VARIABLE = /\$\{(\w+)\}|\{env:(\w+)\}/g;

/** The server of that name in the configuration of an agent that has no dialect, unless it is switched off. */
export async function findInOtherAgent(
  name: string,
  agent: OtherAgent,
  scope: OtherScope,
): Promise<ServerDefinition | undefined> {
  const entry = await entryIn(agent, name, scope);
  if (!entry || entry.enabled === false) return undefined;
  const { cwd, env } = scope;
  const expand = (text: string) => text.replace(VARIABLE, (whole, plain, tagged) => env[plain ?? tagged] ?? whole);
  const expandAll = (table: unknown) =>
    Object.fromEntries(Object.entries(stringsIn(table)).map(([key, value]) => [key, expand(value)]));

  const url = asString(entry.httpUrl ?? entry.url);
  if (url) {
    const transport = (entry.transport ?? entry.type) === "sse" ? "sse" : "http";
    return { transport, url: expand(url), headers: expandAll(entry.headers) };
  }
  const words = Array.isArray(entry.command) ? listIn(entry.command) : [commandOf(entry, name), ...listIn(entry.args)];
  const [command = "", ...args] = words.map(expand);
  const own = expandAll(entry.env ?? entry.environment);
  return {
    transport: "stdio",
    command,
    args,
    cwd: path.resolve(cwd, asString(entry.cwd) ?? "."),
    env: { ...env, ...own },
  };
}

async function entryIn(agent: OtherAgent, name: string, scope: OtherScope): Promise<JsonObject | undefined> {
  const inProject = (...names: string[]) =>
    scope.projectTrusted ? names.map((each) => path.join(scope.cwd, each)) : [];
  const firstIn = (places: string[], files: string[], ...keys: string[]) =>
    places
      .flatMap((place) => files.map((file) => tableAt(read(path.join(place, file), parseJsonc), ...keys, name)))
      .find(Boolean);
  switch (agent) {
    case "gemini":
      return firstIn([...inProject(".gemini"), folders.geminiFolder(scope)], ["settings.json"], "mcpServers");
    case "opencode": {
      const places = [...inProject(".opencode", "."), folders.opencodeFolder(scope)];
      return firstIn(places, ["opencode.jsonc", "opencode.json"], "mcp");
    }
    case "openclaw": {
      const config = read(folders.openclawConfigFile(scope), (text) => parseJsonc(fromJson5(text).json));
      return tableAt(config, "mcp", "servers", name);
    }
    case "hermes":
      return tableAt(await readYaml(path.join(folders.hermesFolder(scope), "config.yaml")), "mcp_servers", name);
    case "dsh": {
      const patches = await readYaml(path.join(folders.dshFolder(scope), "cordis.patch.yml"));
      const rows = [patches].flat().flatMap((patch) => objectOr(patch).insert ?? []);
      return rows.map((row) => tableAt(row, "config")).find((config) => config?.serverName === name);
    }
  }
}

async function readYaml(file: string): Promise<unknown> {
  const { parse } = await import("yaml");
  return read(file, (text) => parse(text, { logLevel: "error" }));
}
