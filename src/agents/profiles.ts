import type { AgentName } from "../model/agent.js";
import type { AgentProfile } from "./adapter.js";
import { claudeCode } from "./claude-code/adapter.js";
import { codex } from "./codex/adapter.js";
import { dsh } from "./dsh/adapter.js";
import { gemini } from "./gemini/adapter.js";
import { hermes } from "./hermes/adapter.js";
import { openclaw } from "./openclaw/adapter.js";
import { opencode } from "./opencode/adapter.js";

/** Every agent's capabilities and tools. Not for the per-call path. */
export const PROFILES: Readonly<Record<AgentName, AgentProfile>> = {
  codex,
  "claude-code": claudeCode,
  opencode,
  hermes,
  openclaw,
  dsh,
  gemini,
};
