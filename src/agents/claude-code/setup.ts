import path from "node:path";
import { attempt } from "../../model/errors.js";
import type { EventType } from "../../model/event.js";
import type { JsonObject } from "../../model/json.js";
import { findPowerShell } from "../../system/process/shell.js";
import { findCheckout } from "../../system/store/project.js";
import { entryProbe, handlerLimits } from "../common/command-entries.js";
import {
  callsHookline,
  flagsInHandlers,
  hookCommand,
  MISSING_REFUSAL,
  MISSING_WARNING,
  rejectionIn,
} from "../common/entries.js";
import { gitExclusion } from "../common/git-exclusion.js";
import { goesToServer, residentHandler } from "../common/resident-entries.js";
import { stringsIn } from "../common/server-entries.js";
import { settingsIn, variableSet } from "../common/settings.js";
import type { HookGroup, JsonPart, JsonPlan } from "../plan.js";
import type { AgentSetup, SetupRequest } from "../setup.js";
import { isBefore } from "../versions.js";
import { claudeCodeHome, managedFolder } from "./facts.js";
import {
  approvalParts,
  awaitsApproval,
  fieldsOf,
  keepsServerOutOfGit,
  projectServerPlans,
  userServerPlan,
} from "./resident.js";
import { unfitShell, windowsBash } from "./shell.js";

const LONGEST_SESSION_END_SECONDS = 60;
const DROP_IN = "managed-settings.d/hookline.json";

/** A skill's inline command raises no PreToolUse, and a command that fails raises no PostToolUse. */
const COMPANIONS: Partial<Record<EventType, string>> = {
  PreToolUse: "PreSkillShellCommand",
  PostToolUse: "PostToolUseFailure",
};

/** An earlier version stops at a warning about the settings when they name PreSkillShellCommand. */
const SKILL_EVENT_FROM = "2.1.332";

export const claudeCodeSetup: AgentSetup = {
  scopes: ["project", "user", "system"],
  tested: "live",
  versions: { oldest: "2.1.283", asks: ["claude", "--version"] },
  caveats: {
    masking: "A secret in the output of a command that fails cannot be masked: you are told afterwards.",
  },
  homeVariables: ["CLAUDE_CONFIG_DIR"],
  projectHooks: { file: ".claude/settings.json", needsRoot: true },
  signs: (site) => ({
    programs: ["claude"],
    paths: [path.join(site.project.root, ".claude"), path.join(site.project.root, "CLAUDE.md"), claudeCodeHome(site)],
  }),
  plan(request) {
    // A file of its own, since the tools that deliver managed-settings.json replace it whole.
    if (request.scope === "system")
      return [settingsPlan(path.join(managedFolder(request.roots.system), DROP_IN), request)];
    if (request.scope === "user") {
      return [settingsPlan(path.join(claudeCodeHome(request), "settings.json"), request), userServerPlan(request)];
    }
    // Started in a subfolder, Claude Code loads only the local file. It runs identical entries once.
    const folder = path.join(request.project.root, ".claude");
    const local = path.join(folder, "settings.local.json");
    return [
      // Entries that fail closed without a server would lock out a teammate who has not installed one.
      settingsPlan(path.join(folder, "settings.json"), request.flags.resident ? { ...request, events: [] } : request),
      { ...settingsPlan(local, request, approvalParts(request)), personal: true },
      ...gitExclusion(local),
      ...projectServerPlans(request),
    ];
  },
  flagsIn: flagsInHandlers,
  keepsServerOutOfGit,
  awaitsApproval,
  async rejects(file, text) {
    if (!path.basename(file).startsWith("settings.") && !file.endsWith(path.normalize(DROP_IN))) return undefined;
    const { parseClaudeCodeJson } = await import("./host/config.js");
    return rejectionIn(parseClaudeCodeJson(text, file).diagnostics);
  },
  windowsShell: (env) => windowsBash(env) ?? findPowerShell(env),
  probe: (request) => entryProbe("claude-code", request, commandFor("PreToolUse", "PreToolUse", request)),
  obstacle: (request) => unfitShell(request.env) ?? switchIn(request),
  leftToDo: ({ scope, project }) =>
    scope === "project" && findCheckout(project.root) !== project.root
      ? [
          "Start Claude Code in the project's own folder: from a subfolder it finds hooks only at the top of a git repository. `hookline install --scope user` covers every folder.",
        ]
      : [],
};

/** The user's settings can set these variables, and a project's cannot. Neither reaches the administrator's hooks. */
function switchIn(request: SetupRequest): string | undefined {
  if (request.scope === "system") return undefined;
  const file = path.join(claudeCodeHome(request), "settings.json");
  const names = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];
  const inSettings = variableSet("Claude Code", names, stringsIn(attempt(() => settingsIn(file).env)));
  return inSettings ? `${inSettings} It is under \`env\` in ${file}.` : variableSet("Claude Code", names, request.env);
}

function settingsPlan(file: string, request: SetupRequest, more: readonly JsonPart[] = []): JsonPlan {
  const groups: Record<string, HookGroup> = {};
  for (const event of request.events) {
    const isAlone = event === "PreToolUse" && isBefore(request.version, SKILL_EVENT_FROM);
    for (const name of isAlone ? [event] : [event, COMPANIONS[event] ?? event])
      groups[name] = { hooks: [handlerFor(event, name, request)] };
  }
  return {
    kind: "json",
    file,
    allowsBom: true,
    parts: [{ kind: "hooks", at: ["hooks"], groups, isOurs: callsHookline }, ...more],
  };
}

function handlerFor(event: EventType, name: string, request: SetupRequest): JsonObject {
  if (goesToServer(event, request) && name !== COMPANIONS.PreToolUse)
    return residentHandler(event, fieldsOf(name), request);
  return {
    type: "command",
    command: commandFor(event, name, request),
    ...handlerLimits(event, request.flags, LONGEST_SESSION_END_SECONDS),
  };
}

/** One string has to serve sh, Git Bash and PowerShell. */
function commandFor(event: EventType, name: string, { scope, flags }: SetupRequest): string {
  const command = hookCommand("claude-code", scope);
  const orAnswer = (answer: JsonObject) => `${command} || echo '${JSON.stringify(answer)}'`;
  if (event === "SessionStart") return orAnswer({ systemMessage: MISSING_WARNING });
  if (event === "PreToolUse" && flags.require) {
    const refusal = { hookEventName: name, permissionDecision: "deny", permissionDecisionReason: MISSING_REFUSAL };
    return orAnswer({ hookSpecificOutput: refusal });
  }
  // Passes the exit code on, but makes a missing program silent. Each shell takes the other's variable for empty.
  return `${command}; exit $(($LASTEXITCODE + \${?-0} % 127))`;
}
