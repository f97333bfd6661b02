import fs from "node:fs";
import path from "node:path";
import { AGENT_NAMES, type AgentName, USUAL_AGENTS } from "../agents/registry.js";
import type { InstallScope } from "../agents/setup.js";
import { UserError } from "../model/errors.js";
import type { Environment, Site } from "../model/roots.js";
import { allTargets, findInstallation, isUserScopeInDisguise, setupOf, type Target, titleOf } from "./installations.js";

/** What `--agent` and `--scope` say. */
export interface Choice {
  readonly agent?: readonly AgentName[];
  readonly scope?: InstallScope;
}

export interface Selection {
  readonly targets: readonly Target[];
  /** The agents that show on this machine. Nobody looks for them when some were named. */
  readonly inUse: readonly AgentName[];
  /** No agent was named or found, so the targets are the usual ones. */
  readonly isGuess: boolean;
}

export function agentsInUse(site: Site): AgentName[] {
  return AGENT_NAMES.filter((agent) => {
    const { programs, paths } = setupOf(agent).signs(site);
    return paths.some((each) => fs.existsSync(each)) || programs.some((program) => isOnPath(program, site.env));
  });
}

/** The agents that were named, else those in use or already installed. For the whole machine, any may be in use. */
export function selectTargets({ agent, scope }: Choice, site: Site): Selection {
  const inUse = agent ? [] : agentsInUse(site);
  const agents = agent ?? agentsPresent(scope === "system" ? AGENT_NAMES : inUse, scope, site);
  const isGuess = agents.length === 0;
  const targets = (isGuess ? USUAL_AGENTS : agents).map((name) => checked(targetOf(name, scope), site));
  return { targets, inUse, isGuess };
}

/** The agents that were named, else those that have Hookline. What guards other projects too has to be asked for. */
export function targetsInstalled({ agent, scope }: Choice, site: Site): Target[] {
  if (agent) return agent.map((name) => checked(targetOf(name, scope), site));
  return allTargets(site).filter((target) => target.scope === (scope ?? "project") && findInstallation(target, site));
}

function agentsPresent(inUse: readonly AgentName[], scope: InstallScope | undefined, site: Site): AgentName[] {
  return AGENT_NAMES.filter((name) => {
    const target = targetOf(name, scope);
    return hasScope(target) && (inUse.includes(name) || findInstallation(target, site));
  });
}

function targetOf(agent: AgentName, scope = setupOf(agent).scopes[0]): Target {
  return { agent, scope };
}

function hasScope({ agent, scope }: Target): boolean {
  return setupOf(agent).scopes.includes(scope);
}

function checked(target: Target, site: Site): Target {
  const title = titleOf(target.agent);
  const { scopes } = setupOf(target.agent);
  if (!hasScope(target)) throw new UserError(`${title} has no ${target.scope} scope. Use --scope ${scopes[0]}.`);
  if (isUserScopeInDisguise(target, site)) {
    throw new UserError(
      `in ${site.project.root}, ${title}'s project files are your own settings. Go to a project, or use --scope user.`,
    );
  }
  return target;
}

export function isOnPath(program: string, env: Environment): boolean {
  return programsOnPath(program, env).length > 0;
}

export function programsOnPath(program: string, env: Environment): string[] {
  const endings = process.platform === "win32" ? (env.PATHEXT ?? ".EXE;.CMD").split(";") : [""];
  const folders = (env.PATH ?? "").split(path.delimiter).filter(Boolean);
  return folders
    .flatMap((folder) => endings.map((ending) => path.join(folder, program + ending)))
    .filter((file) => fs.existsSync(file));
}
