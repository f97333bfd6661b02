import path from "node:path";
import type { ToolTable } from "../../dialects/tools/table.js";
import type { Account } from "../../model/roots.js";
import { withHome } from "../../system/store/roots.js";
import { TURN_EVENTS } from "../common/events.js";
import { commonMcpName } from "../common/tools.js";
import { type AgentFacts, filesIn } from "../facts.js";

const shell = { command: "command", workdir: "directory" };

const tools: ToolTable = [
  { name: "run_shell_command", kind: "shell", args: shell },
  { name: "monitor", kind: "shell", args: shell },
  { name: "read_file", kind: "read", args: { path: "file_path" } },
  { name: "zoom_image", kind: "read", args: { path: "file_path" } },
  { name: "write_file", kind: "write", args: { path: "file_path", content: "content" } },
  { name: "edit", kind: "edit", args: { path: "file_path", oldText: "old_string", newText: "new_string" } },
  { name: "notebook_edit", kind: "edit", args: { path: "notebook_path", newText: "new_source" } },
  { name: "grep_search", kind: "search", args: { path: "path", pattern: "pattern", glob: "glob" } },
  { name: "glob", kind: "list", args: { path: "path", glob: "pattern" } },
  { name: "list_directory", kind: "list", args: { path: "path" } },
];

export const facts: AgentFacts<"qwen"> = {
  name: "qwen",
  title: "Qwen Code",
  capabilities: {
    events: [...TURN_EVENTS, "StopFailure", "Notification", "SessionEnd"],
    deny: ["UserPromptSubmit", "PreToolUse", "PermissionRequest", "SubagentStop", "Stop"],
    context: ["SessionStart", "UserPromptSubmit", "PostToolUse", "SubagentStart"],
    // `systemMessage` is documented for every event, but reaches only the debug log from the others.
    notices: ["Stop"],
    contextLimit: 10_000,
    ask: true,
    approve: true,
    // `updatedInput` is documented, but the call runs as it was.
    rewrite: false,
    replacesResult: true,
  },
  tools,
  mcpName: commonMcpName,
  programs: ["qwen"],
  resumeWords: "--continue -c --resume -r",
  hooksOff: {
    variables: "QWEN_HOME QWEN_CODE_SAFE_MODE QWEN_CODE_SIMPLE",
    isSaidBy: (word) => word === "--bare" || word === "--safe-mode",
  },
  folder,
  projectVariable: "QWEN_PROJECT_DIR",
  credentialFiles: [".qwen/oauth_creds.json"],
  mostStopBlocks: 8,
  promptMarks: { wakeUps: ["<task-notification>"], insertedTags: ["system-reminder"] },
  hookFiles: {
    names: [".qwen/settings.json"],
    pattern: /\/etc\/qwen-code\//,
    of: (site) => filesIn(folder(site), "settings.json", "trustedFolders.json"),
  },
};

function folder({ roots, env }: Account): string {
  return path.resolve(withHome(env.QWEN_HOME || "~/.qwen", roots.home));
}
