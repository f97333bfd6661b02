import path from "node:path";
import type { EventType } from "../../model/event.js";
import { asString, type JsonObject } from "../../model/json.js";
import type { Site } from "../../model/roots.js";
import { findPowerShell } from "../../system/process/shell.js";
import { ancestorsOf, findCheckout } from "../../system/store/project.js";
import { hookCommand, MISSING_REFUSAL, MISSING_WARNING, timeoutFor } from "../common/entries.js";
import { listOf } from "../common/handlers.js";
import { groupsFor, WITH_FAILURES } from "../common/hooks-part.js";
import { allHooksDisabled, settingsIn } from "../common/settings.js";
import type { AgentSetup, InstallFlags, InstallScope, SetupRequest } from "../setup.js";
import { facts, HOOKS_FILE, PROJECT_SETTINGS } from "./facts.js";

const COMMAND = hookCommand(facts.name, "project");

/** Under these names, which are Claude Code's, a payload is the same as through Claude Code's files. */
const EVENT_NAMES = { ...WITH_FAILURES, StopFailure: ["SessionEnd"] };

export const setup: AgentSetup = {
  scopes: ["project", "user"],
  tested: "live",
  versions: { oldest: "1.0.102", asks: ["copilot", "--version"] },
  homeVariables: ["COPILOT_HOME"],
  caveats: {
    failure: "A turn that dies of an error brings a notification only from `copilot -p`.",
    masking: "The message of a tool that ends in an error cannot be changed: a secret in it is not masked.",
    compaction: "It announces the start of a compaction but not the end, so memory is restored with your next prompt.",
  },
  // AWS has a program of the same name.
  signs: (site) => ({ programs: [], paths: [facts.folder(site), path.join(site.project.root, ".github", "hooks")] }),
  plan(request) {
    const groups = groupsFor(request.events, EVENT_NAMES, (event) => handlerFor(event, request.flags));
    const parts = [{ kind: "hooks", at: ["hooks"], isFlat: true, groups, isOurs }] as const;
    return [{ kind: "json", file: hooksFile(request, request.scope), header: { version: 1 }, parts }];
  },
  flagsIn: (ours) => ({ require: ours.includes(MISSING_REFUSAL) }),
  windowsShell: findPowerShell,
  probe: ({ flags }) => ({
    command: String(handlerFor("PreToolUse", flags)[process.platform === "win32" ? "powershell" : "bash"]),
  }),
  obstacle,
  leftToDo: (request) => (request.scope === "project" ? stepsForProject(request) : []),
};

function hooksFile(site: Site, scope: InstallScope): string {
  return path.join(scope === "project" ? path.join(site.project.root, ".github") : facts.folder(site), HOOKS_FILE);
}

export function isOurs({ bash }: JsonObject): boolean {
  return asString(bash)?.includes(COMMAND) === true;
}

/** Any failure of a hook refuses the call, so a missing program must not be one. */
function handlerFor(event: EventType, flags: InstallFlags): JsonObject {
  const answer = answerWhenMissing(event, flags);
  const otherwise = `${answer ? `echo '${JSON.stringify(answer)}'; ` : ""}exit 0`;
  return {
    type: "command",
    bash: `command -v hookline >/dev/null || { ${otherwise}; }; exec ${COMMAND}`,
    powershell: `if (-not (Get-Command hookline -ErrorAction Ignore)) { ${otherwise} }; ${COMMAND}; exit $LASTEXITCODE`,
    timeoutSec: timeoutFor(event),
  };
}

function answerWhenMissing(event: EventType, flags: InstallFlags): JsonObject | undefined {
  if (event === "SessionStart") return { type: "progress", message: MISSING_WARNING };
  if (event !== "PreToolUse" || !flags.require) return undefined;
  return {
    hookSpecificOutput: { hookEventName: event, permissionDecision: "deny", permissionDecisionReason: MISSING_REFUSAL },
  };
}

function obstacle(site: Site): string | undefined {
  const inProject = PROJECT_SETTINGS.map((file) => path.join(site.project.root, file));
  return allHooksDisabled(facts.title, [...inProject, path.join(facts.folder(site), "settings.json")]);
}

function stepsForProject(request: SetupRequest): string[] {
  const { root } = request.project;
  const cure = "`hookline install --scope user` covers every folder.";
  const checkout = findCheckout(root);
  if (checkout && checkout !== root)
    return [`Copilot CLI looks for a project's hooks at the top of the repository, ${checkout}. ${cure}`];
  const trusted = listOf(settingsIn(path.join(facts.folder(request), "config.json")).trustedFolders);
  return ancestorsOf(root).some((folder) => trusted.includes(folder))
    ? []
    : [
        `Start Copilot CLI here, and have it remember that you trust this folder: until then, \`copilot -p\` skips the project's hooks without a word. ${cure}`,
      ];
}
