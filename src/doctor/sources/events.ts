import { rowOf } from "../../dialects/shape.js";
import { PROFILES } from "../agents.js";
import type { LintProfile } from "../profile.js";
import type { Group } from "../subjects.js";

const RENAMINGS = PROFILES.flatMap(({ events }) => Object.entries(events.renamed ?? {}));

/** Hookline's name for what any agent calls `event`. */
function momentOf(event: string): string {
  return RENAMINGS.find(([, name]) => name === event)?.[0] ?? event;
}

/** This agent's name for what another calls `event`. */
export function counterpartOf(event: string, { events }: LintProfile): string | undefined {
  const moment = momentOf(event);
  return events.names.includes(moment) ? moment : rowOf(events.renamed ?? {}, moment);
}

/** Whether `event` is, in whichever agent, the moment that Hookline calls one of `names`. */
export function isMoment(event: string, ...names: string[]): boolean {
  return names.includes(momentOf(event));
}

export function isAnyAgentsEvent(event: string): boolean {
  return PROFILES.some(({ events }) => events.names.includes(event));
}

export function matchesTools({ agent, event }: Pick<Group, "agent" | "event">): boolean {
  return agent.events.onTools?.includes(event) ?? isMoment(event, "PreToolUse", "PostToolUse");
}
