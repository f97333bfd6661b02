import { eventsInstalled, hooksPartsOf, textNamingHookline } from "../agents/installed.js";
import type { FilePlan } from "../agents/plan.js";
import { AGENT_NAMES, AGENTS, type AgentName } from "../agents/registry.js";
import type { AgentSetup, InstallFlags, InstallScope, SetupRequest } from "../agents/setup.js";
import { loadPolicy, policyAsWritten } from "../features/policy.js";
import { eventsNeeded } from "../features/registry.js";
import { keyVariableOf } from "../llm/settings.js";
import { codeOf, messageOf, UserError } from "../model/errors.js";
import type { EventType } from "../model/event.js";
import type { Site } from "../model/roots.js";
import { withCure } from "../system/store/access.js";
import { aboutFile } from "./draft.js";
import { editorFor } from "./editors/editors.js";
import type { AgentTrust } from "./trust/agent-trust.js";

export interface Target {
  readonly agent: AgentName;
  readonly scope: InstallScope;
}

/** Hookline in one agent, at one scope. */
export interface Installation extends Target {
  readonly events: readonly EventType[];
  readonly flags: InstallFlags;
  /** The version of the agent that it is written for, where that was asked and could be read. */
  readonly version?: string;
}

/** Whatever installs or inspects looks at every agent, so all the set-ups are loaded together. */
const setups = Object.fromEntries(
  await Promise.all(AGENT_NAMES.map(async (agent) => [agent, await AGENTS[agent].setup()])),
) as Readonly<Record<AgentName, AgentSetup>>;

export function setupOf(agent: AgentName): AgentSetup {
  return setups[agent];
}

export async function trustOf(agent: AgentName): Promise<AgentTrust | undefined> {
  return AGENTS[agent].trust?.();
}

export function titleOf(agent: AgentName): string {
  return AGENTS[agent].facts.title;
}

export function requestFor(
  { scope, events, flags, version }: Installation,
  { project, roots, env }: Site,
): SetupRequest {
  const serverVariables = flags.resident ? variablesNeededAt({ project, roots, env }) : [];
  return { project, roots, env, scope, events, flags, version, serverVariables };
}

/** Those that move an agent's files, which the guard protects, and those that the policy's requests need. */
function variablesNeededAt({ project, roots }: Site): string[] {
  const policies = [loadPolicy(project, roots), policyAsWritten(project, roots)];
  const keys = policies.flatMap(({ model }) => (model && keyVariableOf(model)) || []);
  const makesRequests = policies.some(({ model, hook }) => model || hook.some(({ url }) => url));
  const proxies = makesRequests ? ["http_proxy", "https_proxy", "no_proxy"] : [];
  return [...AGENT_NAMES.flatMap((agent) => setupOf(agent).homeVariables), ...keys, ...proxies];
}

export function plansFor(installation: Installation, site: Site): FilePlan[] {
  return setupOf(installation.agent).plan(requestFor(installation, site));
}

/** The installation that has every event, whose plans therefore name all that may be ours. */
export function fullest(target: Target, flags: InstallFlags = {}): Installation {
  return { agent: target.agent, scope: target.scope, events: AGENTS[target.agent].facts.capabilities.events, flags };
}

/** Every agent and scope. */
export function allTargets(site: Site): Target[] {
  return AGENT_NAMES.flatMap((agent) => setupOf(agent).scopes.map((scope) => ({ agent, scope }))).filter(
    (target) => !isUserScopeInDisguise(target, site),
  );
}

/** In the home folder, a project's files are the user's own. */
export function isUserScopeInDisguise({ agent, scope }: Target, site: Site): boolean {
  if (scope !== "project" || !setupOf(agent).scopes.includes("user")) return false;
  const filesAt = (each: InstallScope) => plansFor(fullest({ agent, scope: each }), site).map(({ file }) => file);
  return filesAt("project").some((file) => filesAt("user").includes(file));
}

/** What the agent's files hold today. Throws if one that names Hookline cannot be read. */
export function findInstallation(target: Target, site: Site): Installation | undefined {
  const setup = setupOf(target.agent);
  const ours = plansFor(fullest(target), site).map(ourPartOf).join("");
  if (!ours) return undefined;
  const whole = fullest(target, setup.flagsIn?.(ours));
  return { ...whole, events: eventsInstalled(setup, requestFor(whole, site)) ?? whole.events };
}

/** The installations that apply to this project. One whose files cannot be read is left to `onBroken`. */
export function findInstallations(site: Site, onBroken?: (error: UserError) => void): Installation[] {
  return allTargets(site).flatMap((target) => {
    try {
      return findInstallation(target, site) ?? [];
    } catch (error) {
      if (!onBroken || !(error instanceof UserError || codeOf(error))) throw error;
      onBroken(new UserError(messageOf(withCure(error, site.roots))));
      return [];
    }
  });
}

export function ourPartOf(plan: FilePlan): string {
  const text = textNamingHookline(plan.file);
  return text ? aboutFile(plan.file, () => editorFor(plan).oursIn(text, plan)) : "";
}

/**
 * What the installation should become. Events and flags that it has are kept: a teammate's own policy, or another
 * project's, may need them. An entry only calls Hookline, so a policy that awaits trust gets its events too.
 */
export function wantedFor(target: Target, site: Site, flags: InstallFlags = {}, eventsOf = eventsNeeded): Installation {
  const present = findInstallation(target, site);
  // It serves every project's policy. Unless Hookline is required, a user could switch it off by changing PATH.
  if (target.scope === "system") return fullest(target, systemFlags(present?.flags ?? { require: true }, flags));
  const policies = [loadPolicy(site.project, site.roots), policyAsWritten(site.project, site.roots)];
  const needed = new Set([...(present?.events ?? []), ...policies.flatMap((policy) => eventsOf(policy, target.agent))]);
  const whole = fullest(target, flagsFor(target, present?.flags ?? {}, flags));
  if (hooksPartsOf(plansFor(whole, site)).length === 0) return whole;
  return { ...whole, events: whole.events.filter((event) => needed.has(event)) };
}

function systemFlags(present: InstallFlags, { resident, require = present.require }: InstallFlags): InstallFlags {
  if (resident)
    throw new UserError(
      "nothing was changed: the system scope cannot be resident, since users can switch a server off.",
    );
  return { require };
}

/** What the resident route implies comes and goes with it. */
function flagsFor({ agent }: Target, present: InstallFlags, { resident = present.resident, ...given }: InstallFlags) {
  if (resident && AGENTS[agent].facts.canBeResident) {
    if (given.require !== false) return { ...present, ...given, resident, require: true };
    throw new UserError(
      `nothing was changed: ${titleOf(agent)} is resident, which implies --require. Add --no-resident.`,
    );
  }
  return present.resident ? { require: given.require ?? false } : { ...present, ...given };
}
