import path from "node:path";
import { eventsInstalled } from "../agents/installed.js";
import { AGENTS, isAgentName } from "../agents/registry.js";
import type { EventSite } from "../features/feature.js";
import { adviceWithout, eventsNeeded, eventsRequired } from "../features/registry.js";
import { digest } from "../system/store/digest.js";
import { isFirstTime } from "../system/store/private.js";

/** Tells the user of events that the policy needs, but for which this agent does not call Hookline. */
export async function missingEventNotices(agent: string, site: EventSite): Promise<string[]> {
  if (!isAgentName(agent)) return [];
  const setup = await AGENTS[agent].setup();
  const events = eventsNeeded(site.policy, agent).filter((event) => site.capabilities.events.includes(event));
  const found = setup.scopes.map((scope) => eventsInstalled(setup, { ...site, scope, events, flags: {} }));
  // Entries that someone wrote by hand, or elsewhere, cannot be judged.
  if (!found.some(Boolean)) return [];
  const missing = events.filter((event) => !found.some((installed) => installed?.includes(event)));
  if (missing.length === 0) return [];
  const { title } = AGENTS[agent].facts;
  const required = missing.filter((event) => eventsRequired(site.policy, agent).includes(event));
  if (required.length === 0) return onceInProject(`Hookline: ${adviceWithout(missing, title)}`, site);
  return [
    `Hookline: the policy needs ${required.join(", ")}, which ${title} does not send to Hookline yet, so that part of it is off. Run \`hookline trust\`, then restart the agent.`,
  ];
}

function onceInProject(notice: string, { roots, project }: EventSite): string[] {
  const marker = path.join(roots.state, "told", `${project.id}-${digest(notice)}`);
  return isFirstTime(marker) ? [notice] : [];
}
