import { AGENT_NAMES } from "../agents/registry.js";
import type { ListedHook } from "../dialects/config/listing.js";
import { isDialectName } from "../dialects/hook.js";
import { listHooks } from "../engine/list.js";
import { loadPolicy, noticesOf } from "../features/policy.js";
import type { Site } from "../model/roots.js";
import { type Installation, requestFor, setupOf, titleOf, trustOf } from "./installations.js";
import { ownHookTest } from "./own-hooks.js";
import type { Proof } from "./probe.js";
import { ageWarning } from "./version.js";

/** What still stands between these installations, as they are on disk, and a hook that fires. In whole sentences. */
export async function leftToDo(
  installations: readonly (Installation & { readonly proof?: Proof })[],
  site: Site,
): Promise<string[]> {
  const { project, roots } = site;
  const steps = noticesOf(loadPolicy(project, roots)).map((notice) =>
    notice.replace(/^Hookline: (this)?/, (_, word) => (word ? "This" : "")),
  );
  steps.push(...(await ownHooks(installations, site)).flatMap((hook) => obstacleTo(hook) ?? []));
  for (const each of installations) {
    const [setup, request] = [setupOf(each.agent), requestFor(each, site)];
    if (each.flags.resident && setup.awaitsApproval?.(request)) {
      steps.push(
        `Run \`hookline trust\`: ${titleOf(each.agent)} asks before it starts Hookline's server, and its default answer, no, has every tool call refused.`,
      );
    }
    steps.push(...[setup.obstacle?.(request) ?? [], setup.leftToDo?.(request) ?? [], ageWarning(each) ?? []].flat());
  }
  return [...new Set([...installations.flatMap(({ proof }) => proof?.problem ?? []), ...steps])];
}

/** Why an agent does not run these entries, whoever trusts them. */
export async function switchedOff(installations: readonly Installation[], site: Site): Promise<string[]> {
  const off = (await ownHooks(installations, site, true)).filter(
    ({ state }) => state === "off" || state === "disabled",
  );
  const obstacles = installations.flatMap((each) => setupOf(each.agent).obstacle?.(requestFor(each, site)) ?? []);
  return [...new Set([...off.flatMap((hook) => obstacleTo(hook) ?? []), ...obstacles])];
}

async function ownHooks(installations: readonly Installation[], site: Site, asTrusted = false): Promise<ListedHook[]> {
  const { project, roots, env } = site;
  const isOwn = await ownHookTest(installations, site);
  const own: ListedHook[] = [];
  for (const agent of AGENT_NAMES.filter(isDialectName)) {
    if (!installations.some((installation) => installation.agent === agent)) continue;
    // An agent that asks about a new folder by itself leaves nothing to do here.
    const trustProject = !asTrusted && (await trustOf(agent))?.keptBy === "agent" ? "recorded" : true;
    const { hooks } = await listHooks({ agent, cwd: project.root, env, systemRoot: roots.system, trustProject });
    own.push(...hooks.filter(isOwn));
  }
  return own;
}

function obstacleTo({ agent, event, state, reason, willRun }: ListedHook): string | undefined {
  const title = titleOf(agent);
  if (willRun || state === "duplicate") return undefined;
  if (state === "disabled") return `Hookline's ${event} hook is switched off in ${title}. See \`hookline enable\`.`;
  if (state === "off" || state === "skipped") return `${title} will not run Hookline: ${reason}.`;
  return `Run \`hookline trust\`: until then, ${title} skips Hookline without a word.`;
}
