import type { AgentName } from "../model/agent.js";
import type { Adapter } from "./adapter.js";
import { claudeCode } from "./claude-code/adapter.js";
import { codex } from "./codex/adapter.js";

/** The agents that run `hookline hook`. The others are in `PLUGINS`, and `PROFILES` has them all. */
export const ADAPTERS: Readonly<Partial<Record<AgentName, () => Adapter | Promise<Adapter>>>> = {
  codex: () => codex,
  "claude-code": () => claudeCode,
  hermes: async () => (await import("./hermes/adapter.js")).hermes,
  gemini: async () => (await import("./gemini/adapter.js")).gemini,
};
