import path from "node:path";
import { yamlData } from "../../documents/yaml.js";
import { attempt } from "../../model/errors.js";
import { asString, type JsonObject, objectOr } from "../../model/json.js";
import type { Site } from "../../model/roots.js";
import { readRecord, readText } from "../../system/store/read.js";
import { hookCommand } from "../common/entries.js";
import { listOf } from "../common/handlers.js";
import { isOn, variableSet } from "../common/settings.js";
import type { YamlList } from "../plan.js";
import type { AgentSetup, InstallFlags } from "../setup.js";
import { hermesFolder, LONGEST_WAIT_SECONDS } from "./facts.js";
import { WAIT_SETTING } from "./wait.js";

/** All of them, since the one file serves every project's policy. */
const HERMES_EVENTS = [
  "pre_llm_call",
  "pre_tool_call",
  "post_tool_call",
  "pre_verify",
  "post_llm_call",
  "subagent_stop",
  "pre_approval_request",
  "on_session_finalize",
] as const;

/** Hermes has one scope, so the entry need not name it. Hermes runs it without a shell. */
export const HERMES_COMMAND = hookCommand("hermes", "project");

/** A little more than the hook itself gets, so that its own timeout comes first. */
const WAIT_SECONDS = LONGEST_WAIT_SECONDS + 10;

export const hermesSetup: AgentSetup = {
  scopes: ["user"],
  tested: "from recordings",
  // Of July 2026. `pre_verify` came at the end of June.
  versions: { oldest: "0.18.2", asks: ["hermes", "--version"] },
  homeVariables: ["HERMES_HOME"],
  caveats: {
    gate: "It can be sent back to work three times at most, and only from a turn that used its file tools. After any other, a failed [[before_stop]] is only reported.",
    notices: "It shows no message from a hook, so the model is asked to pass each on with your next prompt.",
  },
  signs: (site) => ({ programs: [], paths: [hermesFolder(site)] }),
  plan: (request) => [
    {
      kind: "yaml",
      file: hermesConfigFile(request),
      lists: HERMES_EVENTS.map((event) => listFor(event, request.flags)),
      settings: [
        {
          at: WAIT_SETTING,
          value: WAIT_SECONDS,
          suffices: (seconds) => seconds === 0 || Number(seconds) >= LONGEST_WAIT_SECONDS,
        },
      ],
    },
  ],
  flagsIn: (ours) => ({ require: /"fail_closed":\s*true/.test(ours) }),
  probe: () => ({ command: HERMES_COMMAND }),
  obstacle: hermesObstacle,
  leftToDo: (request) =>
    acceptsAll(request) || HERMES_EVENTS.every((event) => hasConsent(request, event)) ? [] : [CONSENT],
};

export const CONSENT =
  "Start `hermes` in a terminal and approve each of Hookline's entries. Without a terminal, Hermes skips the ones that are not approved.";

export function hermesConfigFile(site: Site): string {
  return path.join(hermesFolder(site), "config.yaml");
}

export function isHermesEntry(entry: JsonObject): boolean {
  return asString(entry.command)?.startsWith(HERMES_COMMAND) ?? false;
}

/** Whether it is set to run every hook without asking. */
export function acceptsAll(site: Site): boolean {
  const config = attempt(() => yamlData(readText(hermesConfigFile(site)) ?? ""));
  return isOn(objectOr(config).hooks_auto_accept) || isOn(site.env.HERMES_ACCEPT_HOOKS);
}

export function hermesObstacle({ env }: Site): string | undefined {
  return variableSet("Hermes", ["HERMES_SAFE_MODE"], env);
}

/** Whether the user has approved a command, by default ours, for this event. */
export function hasConsent(site: Site, event: string, command = HERMES_COMMAND): boolean {
  const allowlist = readRecord(path.join(hermesFolder(site), "shell-hooks-allowlist.json"));
  return listOf(allowlist?.approvals)
    .map(objectOr)
    .some((approval) => approval.event === event && approval.command === command);
}

function listFor(event: string, flags: InstallFlags): YamlList {
  const failsClosed = event === "pre_tool_call" && flags.require;
  const item = { command: HERMES_COMMAND, timeout: LONGEST_WAIT_SECONDS, ...(failsClosed && { fail_closed: true }) };
  return { at: ["hooks", event], item, isOurs: isHermesEntry };
}
