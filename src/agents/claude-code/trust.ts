import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { tableAt } from "../../dialects/config/files.js";
import type { ListedHook } from "../../dialects/config/listing.js";
import { searchOf } from "../../dialects/config/search.js";
import type { AgentReview, AgentTrust, OwnHookTest } from "../../install/trust/agent-trust.js";
import { attempt } from "../../model/errors.js";
import { isObject, type JsonObject } from "../../model/json.js";
import type { WorkingSite } from "../../model/roots.js";
import { isSameRepository } from "../../policy/approvals.js";
import { repositoryOf } from "../../policy/trust.js";
import { identify } from "../../system/repository.js";
import { readOwnRecord } from "../../system/store/read.js";
import { writeRecord } from "../../system/store/write.js";
import { listOf } from "../common/handlers.js";
import { RESIDENT_SERVER } from "../resident.js";
import type { ServerDefinition } from "../servers.js";
import { claudeCodeDialect } from "./host/dialect.js";
import { serverStart } from "./resident.js";
import { findServer } from "./servers.js";

/** What a project brings to Claude Code's hooks, where Claude Code has not been told to trust the folder. */
interface ProjectHooks {
  readonly hooks: readonly ListedHook[];
  /** The variables that the project's settings give to every hook. */
  readonly env: JsonObject;
  /** The project's own definitions of the MCP servers that hooks call, by name. */
  readonly servers: JsonObject;
}

const UNTRUSTED = "Claude Code has not been told to trust this folder (`claude -p` runs it all the same)";

export const trust: AgentTrust = {
  keptBy: "hookline",
  review,
  async trustOwn(scopes, site, isOwn) {
    if (scopes.length === 0) return undefined;
    const { hooks, json, grant } = await review(site, isOwn);
    const { CLAUDE_CONFIG_DIR } = site.env;
    const ownServer = { [RESIDENT_SERVER]: { transport: "stdio", ...serverStart(), env: { CLAUDE_CONFIG_DIR } } };
    if (hooks.length === 0 && isDeepStrictEqual(json, { env: {}, servers: ownServer })) await grant();
    return undefined;
  },
  judge: async (hooks) => ({
    hooks: hooks.map((hook) => (hook.state === "untrusted-project" ? { ...hook, reason: UNTRUSTED } : hook)),
    warnings: [],
  }),
};

async function review(site: WorkingSite, isOwn: OwnHookTest): Promise<AgentReview> {
  const { hooks, env, servers } = await awaitingConsent(site, isOwn);
  const items = [...hooks.map(nameOf), ...[env, servers].flatMap(Object.entries).map((entry) => JSON.stringify(entry))];
  const notes = [
    ...Object.entries(env).map(([name, value]) => `env: ${name}=${value}`),
    ...Object.entries(servers).map(([name, value]) => `MCP server ${name}: ${JSON.stringify(value)}`),
  ];
  return {
    hooks,
    warnings: [],
    awaitsConsent: items.length > 0,
    json: { env, servers },
    sections: () => [
      { title: "Claude Code: the project's hooks, for `hookline run` and `hookline test`", hooks, notes },
    ],
    async grant() {
      if (items.length === 0) return;
      const trusted = [...(await readConsent(site)), ...items];
      const identity = await identify(repositoryOf(site.project), site.env);
      writeRecord(consentFile(site), { version: 1, project: site.project.mainRoot, identity, trusted });
    },
  };
}

async function awaitingConsent(site: WorkingSite, isOwn: OwnHookTest): Promise<ProjectHooks> {
  const agreed = new Set(await readConsent(site));
  const hooks = new Map<string, ListedHook>();
  const env = new Map<string, unknown>();
  const servers = new Map<string, unknown>();
  for (const cwd of new Set([site.project.root, site.cwd])) {
    const search = searchOf(claudeCodeDialect, { cwd, env: site.env, systemRoot: site.roots.system });
    const [now, once] = await Promise.all([
      claudeCodeDialect.discover({ ...search, trustProject: "recorded" }),
      claudeCodeDialect.discover({ ...search, trustProject: true }),
    ]);
    if (!once.hooks.some(({ willRun }) => willRun)) continue;
    const running = new Set(now.hooks.filter(({ willRun }) => willRun).map(nameOf));
    for (const hook of once.hooks) {
      if (hook.willRun && !isOwn(hook) && !running.has(nameOf(hook))) hooks.set(nameOf(hook), hook);
    }
    for (const [name, value] of Object.entries(tableAt(once.settings, "env"))) {
      if (tableAt(now.settings, "env")[name] !== value) env.set(name, value);
    }
    if (!now.project.recorded)
      for (const [name, server] of projectServers(once.hooks, { ...site, cwd })) servers.set(name, server);
  }
  const notAgreed = (entries: Map<string, unknown>) =>
    Object.fromEntries([...entries].filter((entry) => !agreed.has(JSON.stringify(entry))));
  return {
    hooks: [...hooks.values()].filter((hook) => !agreed.has(nameOf(hook))),
    env: notAgreed(env),
    servers: notAgreed(servers),
  };
}

/** Even the user's own hook would start a server that the project's `.mcp.json` defines under the same name. */
function projectServers(hooks: readonly ListedHook[], { cwd, roots, env }: WorkingSite): [string, unknown][] {
  // The user's variables stay unexpanded, so that no secret is shown or stored.
  const search = { cwd, roots, env: { CLAUDE_CONFIG_DIR: env.CLAUDE_CONFIG_DIR } };
  // A broken definition starts nothing, and the hook that calls it reports why.
  const find = (name: string, projectTrusted: boolean) =>
    attempt(() => findServer(name, { ...search, projectTrusted }));
  return hooks.flatMap(({ handler, willRun }) => {
    if (handler.type !== "mcp_tool" || !willRun) return [];
    const server = find(handler.server, true);
    return server && !isDeepStrictEqual(server, find(handler.server, false))
      ? [[handler.server, fromAnyFolder(server)]]
      : [];
  });
}

/** Consent covers what the project wrote, wherever in it the agent is started. */
function fromAnyFolder(server: ServerDefinition) {
  if (server.transport !== "stdio") return server;
  const { cwd, env, ...written } = server;
  const { CLAUDE_PROJECT_DIR: folder, ...others } = env;
  return { ...written, env: folder === cwd ? others : env };
}

function nameOf({ event, matcher, handler, plugin, skill, subagent }: ListedHook): string {
  return JSON.stringify({ event, matcher, handler, plugin, skill, subagent });
}

async function readConsent(site: WorkingSite): Promise<readonly unknown[]> {
  const record = readOwnRecord(consentFile(site));
  if (record?.project !== site.project.mainRoot) return [];
  const { identity } = record;
  const isOurs = !isObject(identity) || (await isSameRepository(identity, repositoryOf(site.project), site.env));
  return isOurs ? listOf(record.trusted) : [];
}

function consentFile({ project, roots }: WorkingSite): string {
  return path.join(roots.state, "trust", "claude-code", `${project.id}.json`);
}
