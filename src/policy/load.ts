import path from "node:path";
import type { Roots, Site } from "../model/roots.js";
import { fewOf } from "../model/shorten.js";
import { digest } from "../system/store/digest.js";
import { POLICY_FILE, projectAt, projectsDownTo } from "../system/store/project.js";
import {
  type Layer,
  ownLayers,
  policyFiles,
  projectLayers,
  type ReadLayers,
  writtenIn,
  writtenLayers,
} from "./layers.js";
import { formatProblem } from "./parse.js";
import type { Loading, Policy, Problem, Standing, TrustState } from "./policy.js";
import type { Section } from "./section.js";

const MOST_PROBLEMS_TOLD = 10;
const INSTALL_THE_BASE = "Hookline cannot guard by a base that it has never read. Install it, or mend `extends`.";

declare module "./policy.js" {
  interface Policy {
    /** What the policy of another folder has in force. Each is read once for this policy, and so once for an event. */
    readonly layersAt: (folder: string) => ReadLayers;
  }
}

type OfTheFiles = "known" | "layersAt" | "trust" | "wasTrusted" | "standings" | "problems" | "digest";

/** Reads every layer, and lets each section merge its own part of them. */
export function assemblePolicy(known: readonly Section[], loading: Loading): Policy {
  const { project, roots, asWritten, draft } = loading;
  const files = policyFiles(project, roots);
  const own = (layer: "user" | "admin") => ownLayers(known, { layer, file: files[layer], folder: project.root }, roots);
  const onTheWay = projectsDownTo(project).map((each) => {
    if (!asWritten) return projectLayers(known, each, roots);
    const file = (each === project && draft) || path.join(each.root, POLICY_FILE);
    return writtenLayers(known, { layer: "project", file, folder: each.root }, roots);
  });
  const middle = onTheWay.filter(({ standing: { trust, folder, isUnconfirmed } }) => {
    return trust !== "none" || isUnconfirmed || folder === project.root;
  });
  const read = [own("user"), ...middle, own("admin")];
  const layers = read.flatMap((each) => each.layers);
  const states = middle.map(({ standing }) => standing.trust);
  return {
    known,
    layersAt: readerOfOthers(known, roots),
    trust: states.findLast(awaitsTrust) ?? states.findLast((state) => state !== "none") ?? "none",
    wasTrusted: onTheWay.some(({ approval }) => approval),
    standings: read.map(({ standing }) => standing),
    problems: read.flatMap((each) => each.problems),
    digest: digest(JSON.stringify(layers.map(({ layer, sections }) => [layer, sections]))),
    ...mergeSections(known, layers, loading),
  };
}

function readerOfOthers(known: readonly Section[], roots: Roots): Policy["layersAt"] {
  const byFolder = new Map<string, ReadLayers>();
  return (folder) => {
    const read = byFolder.get(folder) ?? projectLayers(known, projectAt(folder), roots);
    // Its trust record may yet be confirmed during the event.
    if (!read.standing.isUnconfirmed) byFolder.set(folder, read);
    return read;
  };
}

export function mergeSections(known: readonly Section[], layers: readonly Layer[], loading: Loading) {
  const parts = known.map((section) => section.merge(writtenIn(layers, section), loading));
  return Object.assign({}, ...parts) as Omit<Policy, OfTheFiles>;
}

/** Stores what is out of date about these files. True if it has also found whose a trust record is. Never rejects. */
export async function hasConfirmed(standings: readonly Standing[], { roots, env }: Pick<Site, "roots" | "env">) {
  const stale = standings.filter(({ unsaved, isUnconfirmed }) => unsaved || isUnconfirmed);
  if (stale.length === 0) return false;
  // State that cannot be written is reported where the event is logged.
  await (await import("./approvals.js")).bringUpToDate(stale, roots, env).catch(() => {});
  return stale.some(({ isUnconfirmed }) => isUnconfirmed);
}

export function awaitsTrust(state: TrustState): boolean {
  return state !== "none" && state !== "trusted";
}

/** Why the guard cannot work from this policy, if it cannot. */
export function faultOf({ problems }: Pick<Policy, "problems">): string | undefined {
  const broken = new Set(problems.filter(({ severity }) => severity === "fatal").map(({ file }) => file));
  if (broken.size === 0) return undefined;
  return listProblems(problems.filter(({ file }) => broken.has(file)));
}

/** What the user should know about the state of the policy. */
export function policyNotices(known: readonly Section[], policy: Policy): string[] {
  const { problems, standings } = policy;
  const kept = standings.some(({ keepsProtections }) => keepsProtections)
    ? "\nWhat it protected before stays protected until that is mended."
    : "";
  return [
    ...(problems.length > 0 ? [`Hookline found mistakes in its policy:\n${listProblems(problems)}${kept}`] : []),
    ...(standings.some(({ unread }) => unread?.length) ? [INSTALL_THE_BASE] : []),
    ...standings.flatMap((standing) => trustNotice(standing, standings[0]?.folder) ?? []),
    ...known.flatMap((section) => section.notices?.(policy) ?? []),
  ];
}

function trustNotice({ trust, file, folder, bases }: Standing, root?: string): string | undefined {
  const name = folder === root ? POLICY_FILE : file;
  const orBase = bases.length > 0 ? ", or a policy that it extends," : "";
  const awaiting: Partial<Record<TrustState, string>> = {
    new: `${folder === root ? "this project's " : ""}${name} awaits trust. Its protections apply, but it runs nothing and loosens nothing.`,
    changed: `${name}${orBase} has changed and awaits trust. The trusted copy applies, with any new protections.`,
    removed: `${name} is gone, and that change awaits trust. The trusted copy still applies.`,
  };
  return awaiting[trust] && `Hookline: ${awaiting[trust]} Run \`hookline trust\` to review it.`;
}

function listProblems(problems: readonly Problem[]): string {
  return fewOf(problems.map(formatProblem), MOST_PROBLEMS_TOLD).join("\n");
}
