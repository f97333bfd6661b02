import path from "node:path";
import type { EventType } from "../../model/event.js";
import type { JsonObject } from "../../model/json.js";
import type { Site } from "../../model/roots.js";
import { findGitBash } from "../../system/process/shell.js";
import {
  callsHookline,
  hookCommand,
  MISSING_REFUSAL,
  MISSING_WARNING,
  startAtRoot,
  timeoutFor,
} from "../common/entries.js";
import { groupsFor, WITH_FAILURES } from "../common/hooks-part.js";
import { allHooksDisabled, variableSet } from "../common/settings.js";
import type { AgentSetup, InstallScope, SetupRequest } from "../setup.js";
import { facts } from "./facts.js";
import { shellIn } from "./shell.js";

/** It takes a timeout of this much or more for milliseconds. */
export const LEAST_MILLISECONDS = 1000;

export const setup: AgentSetup = {
  scopes: ["project", "user"],
  tested: "live",
  versions: { oldest: "0.24.4", asks: ["qwen", "--version"] },
  homeVariables: ["QWEN_HOME"],
  caveats: {
    masking: "The output of a command or tool that fails cannot be changed: a secret in it is not masked.",
    failure: "`qwen -p` does not announce a turn that dies of an error, so that brings no notification.",
    notices: "It shows a hook's message only when a turn ends, and `qwen -p` does not say why a prompt was refused.",
  },
  signs: (site) => ({
    programs: ["qwen"],
    paths: [path.join(site.project.root, ".qwen"), path.join(site.project.root, "QWEN.md"), settingsFile(site, "user")],
  }),
  plan(request) {
    const groups = groupsFor(request.events, WITH_FAILURES, (event) => handlerFor(event, request));
    const parts = [{ kind: "hooks", at: ["hooks"], groups, isOurs: callsHookline }] as const;
    return [{ kind: "json", file: settingsFile(request, request.scope), parts, allowsComments: true }];
  },
  flagsIn: (ours) => ({ require: ours.includes(MISSING_REFUSAL) }),
  windowsShell: (env) => (shellIn(env) === "posix" ? (findGitBash(env) ?? "bash.exe") : (env.ComSpec ?? "cmd.exe")),
  probe: (request) => ({ command: commandFor("PreToolUse", request) }),
  obstacle,
  leftToDo: ({ scope }) => (scope === "project" ? [startAtRoot(facts.title)] : []),
};

function settingsFile(site: Site, scope: InstallScope): string {
  return path.join(scope === "project" ? path.join(site.project.root, ".qwen") : facts.folder(site), "settings.json");
}

function handlerFor(event: EventType, request: SetupRequest): JsonObject {
  const seconds = timeoutFor(event);
  const timeout = seconds < LEAST_MILLISECONDS ? seconds : seconds * 1000;
  return { name: "hookline", type: "command", command: commandFor(event, request), timeout };
}

/** One line for bash and cmd.exe. Any code but 2 lets a call through, and so does 2 with nothing on stderr. */
function commandFor(event: EventType, { scope, flags }: SetupRequest): string {
  const command = hookCommand(facts.name, scope);
  if (event === "Stop") return `${command} || echo '${JSON.stringify({ systemMessage: MISSING_WARNING })}'`;
  return event === "PreToolUse" && flags.require ? `${command} || (echo ${MISSING_REFUSAL} 1>&2 && exit 2)` : command;
}

function obstacle(request: SetupRequest): string | undefined {
  const { env } = request;
  const variable = variableSet(facts.title, ["QWEN_CODE_SAFE_MODE", "QWEN_CODE_SIMPLE"], env);
  if (variable) return variable;
  if (shellIn(env) === "powershell" && !/pwsh/i.test(env.ComSpec ?? ""))
    return "ComSpec names Windows PowerShell, which cannot run Hookline's entries. Set it to cmd.exe or pwsh.exe.";
  return allHooksDisabled(facts.title, [settingsFile(request, "project"), settingsFile(request, "user")]);
}
