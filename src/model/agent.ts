export const AGENT_NAMES = ["codex", "claude-code", "opencode", "hermes", "openclaw", "dsh", "gemini"] as const;

export type AgentName = (typeof AGENT_NAMES)[number];

export function isAgentName(name: unknown): name is AgentName {
  return AGENT_NAMES.includes(name as AgentName);
}
