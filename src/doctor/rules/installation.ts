// Hookline's own entries in the agents.

import { AGENTS } from "../../agents/registry.js";
import { loadPolicy } from "../../features/policy.js";
import { hookGaps } from "../../install/hook-gaps.js";
import { checkInstall } from "../../install/install.js";
import {
  allTargets,
  findInstallations,
  fullest,
  type Installation,
  ourPartOf,
  plansFor,
  requestFor,
  setupOf,
} from "../../install/installations.js";
import { prove } from "../../install/probe.js";
import { ageWarning, skipWarning, versionOf } from "../../install/version.js";
import type { LogEntry } from "../../log/entry.js";
import { logFolder } from "../../log/files.js";
import { entriesOf, findInLog } from "../../log/read.js";
import { UserError } from "../../model/errors.js";
import type { WorkingSite } from "../../model/roots.js";
import { policyFiles } from "../../policy/layers.js";
import { findCheckout, findProject } from "../../system/store/project.js";
import { PROFILES } from "../agents.js";
import type { PlacedRemark, Remark, Rule } from "../rule.js";
import type { HookSurvey } from "../subjects.js";
import { callNotJudged } from "./unread-calls.js";

const notInstalled: Rule = {
  id: "not-installed",
  severity: "error",
  summary: "The project has a policy, but Hookline is installed in no agent.",
  personal: true,
  site({ site }) {
    const { trust } = loadPolicy(site.project, site.roots);
    if (trust === "none" || trust === "removed" || isInstalledAnywhere(site)) return undefined;
    return {
      file: policyFiles(site.project, site.roots).project,
      message: "No agent calls Hookline here, so this policy does nothing.",
      fix: "Run `hookline install`.",
    };
  },
};

const installDrift: Rule = {
  id: "install-drift",
  severity: "error",
  summary: "Hookline's entries are missing or changed, or lack an event that the policy needs.",
  site: async (survey) => [...unreadableFiles(survey), ...(await eachInstallation(driftOf)(survey))],
};

const hooklineDoesNotStart: Rule = {
  id: "hookline-does-not-start",
  severity: "error",
  summary: "The installed command or plugin failed a test call.",
  personal: true,
  // This runs Hookline's command as `install` writes it, never the text that is in the file.
  site: eachInstallation(async (installation, site, title) => {
    const problem = (await prove(installation, site))?.problem;
    return problem ? [{ message: `The command that ${title} runs failed a test call.`, fix: problem }] : [];
  }),
};

const hooklineSwitchedOff: Rule = {
  id: "hookline-switched-off",
  severity: "error",
  summary: "A setting or variable keeps an agent from loading Hookline.",
  personal: true,
  site: eachInstallation((installation, site) => {
    const message = setupOf(installation.agent).obstacle?.(requestFor(installation, site));
    return message ? [{ message }] : [];
  }),
};

const agentTooOld: Rule = {
  id: "agent-too-old",
  severity: "error",
  summary: "The installed agent skips Hookline's entry or, as a warning, is older than any that Hookline supports.",
  personal: true,
  site: eachInstallation(async (found, site) => {
    const installation = { ...found, version: await versionOf(found.agent, site) };
    const [skipped, aged] = [skipWarning(installation), ageWarning(installation)];
    if (skipped) return [{ message: skipped }];
    return aged ? [{ message: aged, severity: "warning" }] : [];
  }),
};

const notCarriedOver: Rule = {
  id: "not-carried-over",
  severity: "warning",
  summary: "A `[[hook]]` relies on something that an agent lacks, or is left to one that has not installed its plugin.",
  personal: true,
  site: eachInstallation(async ({ agent }, site) => {
    const file = policyFiles(site.project, site.roots).project;
    return (await hookGaps([agent], site)).map((message) => ({ file, message }));
  }),
};

const neverSeenFiring: Rule = {
  id: "never-seen-firing",
  severity: "note",
  summary: "Hookline is installed, but its log has no call from this agent in this project.",
  isAlwaysShown: true,
  site: eachInstallation(({ agent }, { project, roots }, title) => {
    if (loadPolicy(project, roots).log?.enabled === false) return [];
    if (findInLog(logFolder(project, roots), (entry) => entry.agent === agent)) return [];
    const message = `Hookline is installed, but never seen firing: ${title} has not called it in this project.`;
    return [{ message, fix: `Restart ${title}, have it run a command, and look at \`hookline log\`.` }];
  }),
};

const notificationFailed: Rule = {
  id: "notification-failed",
  severity: "warning",
  summary: "The last notification was not delivered.",
  personal: true,
  site({ site: { project, roots } }) {
    if (!loadPolicy(project, roots).notify) return undefined;
    let last: LogEntry | undefined;
    for (const entry of entriesOf(logFolder(project, roots))) if (entry.rule?.startsWith("notify.")) last = entry;
    if (last?.rule !== "notify.failed") return undefined;
    const fix = "Mend that channel under `[notify]`. This stays until a notification gets through.";
    return { file: policyFiles(project, roots).project, message: last.reason ?? "", fix };
  },
};

export const INSTALLATION_RULES = [
  notInstalled,
  installDrift,
  hooklineDoesNotStart,
  hooklineSwitchedOff,
  agentTooOld,
  notCarriedOver,
  neverSeenFiring,
  callNotJudged,
  notificationFailed,
];

/** By default, they are about the first file that holds a part of ours. */
type Remarks = (Remark & { readonly file?: string })[];

function eachInstallation(
  check: (installation: Installation, site: WorkingSite, title: string) => Remarks | Promise<Remarks>,
) {
  return async ({ site, agents }: HookSurvey): Promise<PlacedRemark[]> => {
    const installations = findInstallations(site, () => {}).filter(({ agent }) => agents.includes(agent));
    const remarks = installations.map(async (installation) => {
      const agent = AGENTS[installation.agent].facts;
      const file = plansFor(installation, site).find(ourPartOf)?.file ?? site.project.root;
      return (await check(installation, site, agent.title)).map((remark) => ({ file, agent, ...remark }));
    });
    return (await Promise.all(remarks)).flat();
  };
}

async function driftOf(installation: Installation, site: WorkingSite, title: string): Promise<Remarks> {
  const { agent, scope, flags } = installation;
  if (skipWarning({ ...installation, version: await versionOf(agent, site) })) return [];
  const inScope = scope === setupOf(agent).scopes[0] ? "" : ` --scope ${scope}`;
  const fix = `Run \`hookline install --agent ${agent}${inScope}\`; --dry-run shows the difference.`;
  try {
    const { changes } = await checkInstall([{ agent, scope }], site, flags);
    return changes.map(({ file }) => ({
      file,
      message: `Hookline's part of this file is not what ${title} needs.`,
      fix,
    }));
  } catch (error) {
    if (error instanceof UserError) return [{ message: error.message, fix }];
    throw error;
  }
}

/** In any agent, also one that was not asked about or whose file does not parse. */
function isInstalledAnywhere(site: WorkingSite): boolean {
  const broken: UserError[] = [];
  if (findInstallations(site, (error) => broken.push(error)).length + broken.length > 0) return true;
  // An agent started in a subfolder that has a policy of its own still loads the entries at the repository's root.
  const checkout = findCheckout(site.project.root);
  if (!checkout || checkout === site.project.root) return false;
  return findInstallations({ ...site, project: findProject(checkout) }, () => {}).length > 0;
}

/** Those that name Hookline. The files of an agent with a profile have rules of their own. */
function unreadableFiles({ site, agents }: HookSurvey): PlacedRemark[] {
  const targets = allTargets(site).filter(
    ({ agent }) => agents.includes(agent) && !PROFILES.some(({ name }) => name === agent),
  );
  return targets.flatMap(({ agent, scope }) =>
    plansFor(fullest({ agent, scope }), site).flatMap((plan) => {
      try {
        ourPartOf(plan);
        return [];
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        return { agent: AGENTS[agent].facts, file: plan.file, message: error.message };
      }
    }),
  );
}
