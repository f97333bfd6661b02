import type { AgentName } from "../model/agent.js";
import type { Adapter } from "./adapter.js";
import { claudeCode } from "./claude-code/adapter.js";
import { codex } from "./codex/adapter.js";

export const ADAPTERS: Readonly<Partial<Record<AgentName, () => Adapter | Promise<Adapter>>>> = {
  codex: () => codex,
  "claude-code": () => claudeCode,
};
