export type { AgentName } from "../model/agent.js";
