import path from "node:path";
import type { EventType } from "../../model/event.js";
import { type JsonObject, objectOr } from "../../model/json.js";
import type { Site } from "../../model/roots.js";
import { isPowerShell } from "../../system/process/shell.js";
import { hookCommand, MISSING_REFUSAL, MISSING_WARNING, startAtRoot, timeoutFor } from "../common/entries.js";
import { listOf } from "../common/handlers.js";
import { settingsIn } from "../common/settings.js";
import type { HookGroup } from "../plan.js";
import type { AgentSetup, InstallFlags, InstallScope } from "../setup.js";
import { GEMINI_EVENTS, geminiFolder } from "./facts.js";

const NAME = "hookline";
/** The same at both scopes, since Gemini CLI runs entries with one name and one command once. */
const COMMAND = hookCommand("gemini", "project");

export const geminiSetup: AgentSetup = {
  scopes: ["project", "user"],
  tested: "live",
  versions: { oldest: "0.72.0", asks: ["gemini", "--version"] },
  homeVariables: ["GEMINI_CLI_HOME"],
  signs: (site) => ({
    programs: ["gemini"],
    paths: [
      path.dirname(geminiSettingsFile(site, "project")),
      path.join(site.project.root, "GEMINI.md"),
      geminiSettingsFile(site, "user"),
    ],
  }),
  plan(request) {
    const groups: Record<string, HookGroup> = {};
    for (const [event, name] of Object.entries(GEMINI_EVENTS) as [EventType, string][]) {
      if (!request.events.includes(event)) continue;
      const command = geminiCommand(event, request.flags);
      groups[name] = { hooks: [{ name: NAME, type: "command", command, timeout: timeoutFor(event) * 1000 }] };
    }
    const parts = [{ kind: "hooks", at: ["hooks"], groups, isOurs: isGeminiEntry }] as const;
    return [{ kind: "json", file: geminiSettingsFile(request, request.scope), parts, allowsComments: true }];
  },
  flagsIn: (ours) => ({ require: ours.includes(MISSING_REFUSAL) }),
  windowsShell: ({ ComSpec = "" }) => (isPowerShell(ComSpec) ? ComSpec : "powershell.exe"),
  probe: ({ flags }) => ({ command: geminiCommand("PreToolUse", flags) }),
  obstacle: geminiObstacle,
  leftToDo: ({ scope }) => (scope === "project" ? [startAtRoot("Gemini CLI")] : []),
};

function geminiSettingsFile(site: Site, scope: InstallScope): string {
  return path.join(scope === "project" ? path.join(site.project.root, ".gemini") : geminiFolder(site), "settings.json");
}

export function isGeminiEntry({ name, command }: JsonObject): boolean {
  return name === NAME && typeof command === "string" && command.includes(COMMAND);
}

/** What keeps Gemini CLI from running an entry that is in place. */
function geminiObstacle(site: Site): string | undefined {
  const layers = (["project", "user"] as const).map((scope) => {
    const file = geminiSettingsFile(site, scope);
    return { file, config: objectOr(settingsIn(file).hooksConfig) };
  });
  const decisive = layers.find(({ config }) => config.enabled !== undefined);
  if (decisive?.config.enabled === false)
    return `Gemini CLI runs no hook while hooksConfig.enabled is false in ${decisive.file}.`;
  const disabling = layers.find(({ config }) => listOf(config.disabled).includes(NAME));
  return (
    disabling && `hooksConfig.disabled in ${disabling.file} lists ${NAME}. Run \`/hooks enable ${NAME}\` in Gemini CLI.`
  );
}

/**
 * One line for bash and for Windows PowerShell, which has no `||`: each takes the other's half for a comment.
 * Neither half may end with a code above 1, which Gemini CLI takes for a refusal.
 */
export function geminiCommand(event: EventType, flags: InstallFlags): string {
  const answer = answerWhenMissing(event, flags);
  const [bash, powershell] = answer
    ? [
        `${COMMAND} || echo '${JSON.stringify(answer)}'`,
        `try { ${COMMAND}; if ($LASTEXITCODE) { throw } } catch { echo '${JSON.stringify(answer)}'; exit 0 }`,
      ]
    : [
        `command -v hookline >/dev/null || exit 0; ${COMMAND} || exit 1`,
        `try { ${COMMAND} } catch { exit 0 }; if ($LASTEXITCODE) { exit 1 }`,
      ];
  return `echo \`# <#\` >/dev/null; ${bash} #> | Out-Null; ${powershell}`;
}

function answerWhenMissing(event: EventType, flags: InstallFlags): JsonObject | undefined {
  if (event === "SessionStart") return { systemMessage: MISSING_WARNING };
  return event === "PreToolUse" && flags.require ? { decision: "deny", reason: MISSING_REFUSAL } : undefined;
}
