import type { AgentName } from "../model/agent.js";
import { dsh } from "./dsh/adapter.js";
import { openclaw } from "./openclaw/adapter.js";
import { opencode } from "./opencode/adapter.js";
import type { PluginAdapter } from "./plugin.js";

/** The agents that load Hookline into their own process. The others are in `ADAPTERS`. */
export const PLUGINS = { opencode, dsh, openclaw } as Readonly<Partial<Record<AgentName, PluginAdapter>>>;
