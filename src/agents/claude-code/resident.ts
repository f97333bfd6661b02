import path from "node:path";
import { isObject, parseObject } from "../../model/json.js";
import type { Site } from "../../model/roots.js";
import { readText, statOf } from "../../system/store/read.js";
import { gitExclusion } from "../common/git-exclusion.js";
import { listOf } from "../common/handlers.js";
import { isOurServer, serverCommand } from "../common/resident-entries.js";
import type { FilePlan, ItemPart, JsonPlan } from "../plan.js";
import { RESIDENT_SERVER } from "../resident.js";
import type { SetupRequest } from "../setup.js";
import { claudeCodeRecord } from "./facts.js";

const FIELDS = [
  ...["hook_event_name", "session_id", "transcript_path", "cwd", "permission_mode", "agent_id", "agent_type"],
  ...["tool_name", "tool_input", "tool_use_id"],
];
const RESULT_FIELDS: Readonly<Record<string, string>> = { PostToolUse: "tool_response", PostToolUseFailure: "error" };

export function fieldsOf(event: string): string[] {
  return FIELDS.concat(RESULT_FIELDS[event] ?? []);
}

/** A server of the user's own needs no approval. */
export function userServerPlan(request: SetupRequest): JsonPlan {
  return serverPlan(path.resolve(claudeCodeRecord(request)), request);
}

/** `.mcp.json` stays out of git only while it holds no server but ours. */
export function projectServerPlans(request: SetupRequest): FilePlan[] {
  const file = path.join(request.project.root, ".mcp.json");
  return [serverPlan(file, request), ...gitExclusion(file, request.flags.resident === true && !hasOtherServers(file))];
}

/** An `.mcp.json` that is there already may be committed. */
export function keepsServerOutOfGit({ project }: Site): boolean {
  return !statOf(path.join(project.root, ".mcp.json"));
}

/** Claude Code asks before it starts a project's server, and records the answer in one of these lists. */
export function approvalParts({ flags }: SetupRequest): ItemPart[] {
  const listing = (list: string, wanted: boolean): ItemPart => ({
    kind: "item",
    at: [list],
    item: RESIDENT_SERVER,
    wanted,
  });
  return flags.serverApproved
    ? [listing("enabledMcpjsonServers", true), listing("disabledMcpjsonServers", false)]
    : [listing("enabledMcpjsonServers", false)];
}

export function awaitsApproval({ scope, project, flags }: SetupRequest): boolean {
  const local = parseObject(readText(path.join(project.root, ".claude", "settings.local.json")) ?? "");
  return (
    scope === "project" && (!flags.serverApproved || listOf(local?.disabledMcpjsonServers).includes(RESIDENT_SERVER))
  );
}

export function serverStart() {
  // On Windows `hookline` is a .cmd file, which Claude Code cannot start by itself.
  const [command, ...args] = [...(process.platform === "win32" ? ["cmd", "/c"] : []), ...serverCommand("claude-code")];
  return { command, args };
}

function serverPlan(file: string, { flags }: SetupRequest): JsonPlan {
  const value = flags.resident ? { type: "stdio", ...serverStart() } : undefined;
  const part = { kind: "key", at: ["mcpServers", RESIDENT_SERVER], value, isOurs: isOurServer } as const;
  return { kind: "json", file, allowsBom: true, parts: [part] };
}

function hasOtherServers(file: string): boolean {
  const servers = parseObject(readText(file) ?? "")?.mcpServers;
  return isObject(servers) && Object.keys(servers).some((name) => name !== RESIDENT_SERVER);
}
