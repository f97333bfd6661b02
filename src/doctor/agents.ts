import type { AgentFacts } from "../agents/facts.js";
import { AGENT_NAMES, AGENTS } from "../agents/registry.js";
import type { Checks, Rule } from "./rule.js";
import { toolsOf } from "./sources/matching.js";

export const LINTS = await Promise.all(
  AGENT_NAMES.map(async (name) => ({ facts: AGENTS[name].facts, ...(await AGENTS[name].lint()) })),
);

export const PROFILES = LINTS.flatMap(({ profile }) => profile ?? []);

/** Whose rules apply to a hook that does not show its agent. */
export const DEFAULT_PROFILE = PROFILES.reduce((chosen, each) => (each.signs.isDefault ? each : chosen));

/** Of every agent, past and present. */
export const AGENTS_TOOLS = PROFILES.flatMap((agent) => [...toolsOf(agent), ...(agent.matchers.retiredTools ?? [])]);

export const PLUGIN_VARIABLES = PROFILES.flatMap(({ plugins }) => plugins?.variables ?? []);
export const PLUGIN_ROOTS = PLUGIN_VARIABLES.filter((name) => name.endsWith("_ROOT"));

/** A rule's own checks, then those that agents add to it. With `agent`, they are for that agent alone. */
export function checksOf(rule: Rule): { checks: Checks; agent?: AgentFacts }[] {
  const added = LINTS.flatMap(({ facts, cases }) => {
    const checks = cases?.[rule.id];
    return checks ? { checks, agent: facts } : [];
  });
  return [{ checks: rule, agent: LINTS.find(({ rules }) => rules.includes(rule))?.facts }, ...added];
}
