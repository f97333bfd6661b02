import type { AgentName } from "../model/agent.js";
import { claudeCodeSetup } from "./claude-code/setup.js";
import { codexSetup } from "./codex/setup.js";
import type { AgentSetup } from "./setup.js";

/** Not for the per-call path: import this file on demand there. */
export const SETUPS: Readonly<Partial<Record<AgentName, AgentSetup>>> = {
  codex: codexSetup,
  "claude-code": claudeCodeSetup,
};
