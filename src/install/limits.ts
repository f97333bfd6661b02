import { PROFILES } from "../agents/profiles.js";
import type { AgentName } from "../model/agent.js";
import type { Capabilities } from "../model/capabilities.js";

/** Each thing that an agent may lack, and what happens instead. */
const LIMITS: readonly (readonly [has: (capabilities: Capabilities) => boolean, text: string])[] = [
  [({ ask }) => ask, "It cannot ask you: `ask` becomes a refusal, which `hookline allow` lifts once."],
  [({ approve }) => approve, "A hook cannot answer its permission prompt: after an `allow` rule, it may still ask."],
  [({ rewrite }) => rewrite, "A hook cannot change a call: the call is refused, and the model is told what to send."],
  [({ deny }) => deny.includes("Stop"), "It cannot be sent back to work: a failed [[before_stop]] is only reported."],
  [({ deny }) => deny.includes("UserPromptSubmit"), "A hook cannot refuse a prompt: it goes ahead, with a notice."],
  [
    ({ context }) => context.includes("PostToolUse"),
    "It takes no text after a tool call: findings reach the model with a later event.",
  ],
  [
    ({ notices }) => notices.length > 0,
    "It shows you no message from a hook: see `hookline log` and `hookline doctor`.",
  ],
];

export function limitsOf(agent: AgentName): string[] {
  return LIMITS.filter(([has]) => !has(PROFILES[agent].capabilities)).map(([, text]) => text);
}
