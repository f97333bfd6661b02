import path from "node:path";
import type { Capabilities } from "../../model/capabilities.js";
import type { Account } from "../../model/roots.js";
import { TURN_EVENTS } from "../common/events.js";
import { COMMON_TOOLS, commonMcpName } from "../common/tools.js";
import { type AgentFacts, filesIn } from "../facts.js";

export const MOST_STOP_BLOCKS = 8;

export const capabilities: Capabilities = {
  events: [...TURN_EVENTS, "StopFailure", "Notification", "SessionEnd"],
  deny: ["UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "PreCompact", "SubagentStop", "Stop"],
  // Stop takes context too, but it then sends the model back to work.
  context: ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart"],
  notices: ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStop", "Stop"],
  haltsAlone: ["PostToolUse"],
  contextLimit: 10_000,
  ask: true,
  confides: true,
  approve: true,
  rewrite: true,
  replacesResult: true,
  confirmsEdits: true,
};

export const facts: AgentFacts<"claude-code"> = {
  name: "claude-code",
  title: "Claude Code",
  capabilities,
  tools: COMMON_TOOLS,
  canBeResident: true,
  mcpName: commonMcpName,
  programs: ["claude", "claude-code"],
  resumeWords: "--resume -r --continue -c",
  hooksOff: {
    variables: "CLAUDE_CONFIG_DIR CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE",
    isSaidBy: (word, next) =>
      word === "--bare" ||
      word === "--safe-mode" ||
      word === "disableAllHooks" ||
      (word === "--settings" && /disableAllHooks\W*true/.test(next)) ||
      (word === "--setting-sources" && !["user", "project", "local"].every((source) => next.includes(source))),
  },
  folder: claudeCodeHome,
  projectVariable: "CLAUDE_PROJECT_DIR",
  mostStopBlocks: MOST_STOP_BLOCKS,
  promptMarks: {
    wakeUps: [
      ...["<task-notification>", "<cross-session-message", "<teammate-message", "<channel source="],
      ...["[SYSTEM NOTIFICATION - NOT USER INPUT]", "[SCHEDULED TASK - AUTOMATED FIRING", "[Request interrupted"],
      ...["Another Claude session sent a message", "A peer session sent a message", "Stop hook feedback"],
    ],
    insertedTags: ["system-reminder", "command-\\w+", "local-command-\\w+", "bash-\\w+", "ide_\\w+"],
    pastedTag: "pasted_content",
  },
  hookFiles: {
    names: [".claude/settings.json", ".claude/settings.local.json"],
    pattern: /\/(?:etc\/claude-code|(?:Application Support|Program Files)\/ClaudeCode)\//i,
    of: (site) => filesIn(claudeCodeHome(site), "settings.json"),
    serverLists: (site) => [path.join(site.project.root, ".mcp.json"), claudeCodeRecord(site)],
    pluginFolder: ".claude-plugin",
    isSettings: (file) => path.basename(file).startsWith("settings."),
  },
};

export function claudeCodeHome({ roots, env }: Account): string {
  return path.resolve(env.CLAUDE_CONFIG_DIR || path.join(roots.home, ".claude"));
}

/** Where the administrator's settings lie. Under any system root but the machine's own, that is as on Linux. */
export function managedFolder(systemRoot: string): string {
  if (process.platform === "darwin" && systemRoot === "/") return "/Library/Application Support/ClaudeCode";
  // It names this drive, wherever Windows keeps its own folders.
  if (process.platform === "win32" && /\\ProgramData$/i.test(systemRoot)) return "C:\\Program Files\\ClaudeCode";
  return path.join(systemRoot, "etc/claude-code");
}

/** The file in which it keeps the user's MCP servers, and what it knows of each project. */
export function claudeCodeRecord({ roots, env }: Account): string {
  return path.join(env.CLAUDE_CONFIG_DIR || roots.home, ".claude.json");
}
