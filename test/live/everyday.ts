import type { Files } from "../support/sandbox.js";
import { runClaudeCode } from "./drivers/claude-code.js";
import { runCodex } from "./drivers/codex.js";
import { installedProject } from "./installed.js";

export const AGENTS = [
  { agent: "codex", run: runCodex },
  { agent: "claude-code", run: runClaudeCode },
];

/** A project with `policy` in force. A control has Hookline installed too, and only lacks the section. */
export function projectFor(agent: string, policy: string, files: Files = {}) {
  return installedProject({ ...files, "hookline.toml": policy }, { agent });
}
