import path from "node:path";
import type { EventType } from "../../model/event.js";
import type { JsonObject } from "../../model/json.js";
import type { Site } from "../../model/roots.js";
import { findPowerShell } from "../../system/process/shell.js";
import { findCheckout } from "../../system/store/project.js";
import { statOf } from "../../system/store/read.js";
import { entryProbe, handlerLimits } from "../common/command-entries.js";
import {
  callsHookline,
  flagsInHandlers,
  hookCommand,
  MISSING_REFUSAL,
  MISSING_WARNING,
  rejectionIn,
} from "../common/entries.js";
import { groupsFor } from "../common/hooks-part.js";
import { goesToServer, residentHandler } from "../common/resident-entries.js";
import type { FilePlan } from "../plan.js";
import type { AgentSetup, SetupRequest } from "../setup.js";
import { codexHome, managedFolder } from "./facts.js";
import { fieldsOf, serverPlan } from "./resident.js";

const LONGEST_SESSION_END_SECONDS = 3;

export const codexSetup: AgentSetup = {
  scopes: ["project", "user", "system"],
  tested: "live",
  // An earlier one leaves `onFailure` out of a hook's hash, so it takes the entry for changed and skips it.
  versions: { oldest: "0.157.1", asks: ["codex", "--version"], failsClosedFrom: "0.177.3" },
  caveats: {
    masking: "A secret in the output of a command that is still running cannot be masked.",
  },
  homeVariables: ["CODEX_HOME"],
  projectHooks: { file: ".codex/hooks.json", needsRoot: false },
  signs: (site) => ({ programs: ["codex"], paths: [projectFolder(site), codexHome(site)] }),
  plan(request) {
    if (request.scope === "system") return managedPlans(request);
    return foldersFor(request).flatMap((folder) => [
      hooksPlan(folder, request),
      serverPlan(path.join(folder, "config.toml"), request),
    ]);
  },
  flagsIn: flagsInHandlers,
  async rejects(file, text) {
    if (!file.endsWith(".json")) return undefined;
    const { parseCodexJson } = await import("./host/config.js");
    return rejectionIn((await parseCodexJson(text, file)).diagnostics);
  },
  windowsShell: findPowerShell,
  probe(request) {
    const isWindows = process.platform === "win32";
    return entryProbe(
      "codex",
      request,
      isWindows ? hookCommand("codex", request.scope) : commandFor("PreToolUse", request),
    );
  },
  leftToDo: ({ scope, project }) =>
    scope === "project" && !findCheckout(project.root)
      ? [
          "Start Codex in the project's own folder: outside a git repository it looks no higher. `hookline install --scope user` covers every folder.",
        ]
      : [],
};

/** In a linked worktree, Codex takes the project's hooks from the main checkout. */
function projectFolder({ project }: Site): string {
  const isBare = statOf(path.join(project.mainRoot, "HEAD")) && !statOf(path.join(project.mainRoot, ".git"));
  return path.join(isBare ? project.root : project.mainRoot, ".codex");
}

/** Codex looks in the main checkout only if the linked worktree has a `.codex` of its own. */
function foldersFor(request: SetupRequest): string[] {
  if (request.scope === "user") return [codexHome(request)];
  return [...new Set([projectFolder(request), path.join(request.project.root, ".codex")])];
}

/** A user's `features.hooks = false` silences managed hooks too, unless the requirements say otherwise. */
function managedPlans(request: SetupRequest): FilePlan[] {
  const folder = managedFolder(request.roots.system);
  const file = path.join(folder, "requirements.toml");
  return [hooksPlan(folder, request), { kind: "toml-switch", file, at: ["features", "hooks"], wanted: true }];
}

function hooksPlan(folder: string, request: SetupRequest): FilePlan {
  const groups = groupsFor(request.events, {}, (event) => handlerFor(event, request));
  const file = path.join(folder, "hooks.json");
  return { kind: "json", file, parts: [{ kind: "hooks", at: ["hooks"], groups, isOurs: callsHookline }] };
}

function handlerFor(event: EventType, request: SetupRequest): JsonObject {
  if (goesToServer(event, request)) return residentHandler(event, fieldsOf(event), request);
  return {
    type: "command",
    command: commandFor(event, request),
    // It may meet cmd or PowerShell, so it is bare words.
    commandWindows: hookCommand("codex", request.scope),
    ...handlerLimits(event, request.flags, LONGEST_SESSION_END_SECONDS),
  };
}

function commandFor(event: EventType, { scope, flags }: SetupRequest): string {
  const whenMissing =
    event === "SessionStart"
      ? `{ echo '${JSON.stringify({ systemMessage: MISSING_WARNING })}'; exit 0; }`
      : event === "PreToolUse" && flags.require
        ? `{ echo '${MISSING_REFUSAL}' >&2; exit 2; }`
        : "exit 0";
  return `command -v hookline >/dev/null || ${whenMissing}; exec ${hookCommand("codex", scope)}`;
}
