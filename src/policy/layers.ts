// Which text of each policy file is in force.
import path from "node:path";
import type { Project, Roots } from "../model/roots.js";
import { POLICY_FILE } from "../system/store/project.js";
import { draftsWith, readLastSeen, unlessStored } from "./last-seen.js";
import type { PolicyFile } from "./parse.js";
import type { Copy, LastSeen, LayerName, Origin, Problem, Standing, TrustState } from "./policy.js";
import { hasNewMistake, type Reading, readPolicy, type Source, saysTheSame, sourcesOf } from "./reading.js";
import type { Layered, Section } from "./section.js";
import { type Approval, approvalsOf, findTrust, standingApproval, wasGivenIn } from "./trust.js";

export interface Layer extends Origin {
  readonly sections: PolicyFile;
}

/** What one policy file adds. */
export interface ReadLayers {
  readonly layers: readonly Layer[];
  readonly problems: readonly Problem[];
  readonly standing: Standing;
  /** The approved text that is in force. */
  readonly approval?: Approval;
}

/** A policy file, and where its paths and commands start. */
export type Place = Pick<Standing, "layer" | "file" | "folder">;

const NO_FILE: Reading = {
  sources: [{ name: "", file: "", text: "", parsed: { sections: {}, problems: [] } }],
  problems: [],
  missing: [],
};

export function policyFiles(project: Project, roots: Roots): Record<LayerName, string> {
  return {
    user: path.join(roots.config, POLICY_FILE),
    project: path.join(project.root, POLICY_FILE),
    admin: adminFile(roots),
  };
}

export function adminFile(roots: Roots): string {
  return path.join(roots.system, "etc", "hookline", POLICY_FILE);
}

/** A file as it stands, whoever has trusted it. */
export function writtenLayers(known: readonly Section[], place: Place, roots: Roots): ReadLayers {
  const { sources = [], problems = [] } = readPolicy(known, place.file, roots) ?? {};
  const trust = sources.length > 0 ? "new" : "none";
  return { layers: layersOf(sources, place), problems, standing: { ...place, trust, bases: basesIn(sources) } };
}

/** The user's or the administrator's file, which needs no trust. */
export function ownLayers(known: readonly Section[], place: Place, roots: Roots): ReadLayers {
  const current = readPolicy(known, place.file, roots);
  if (!current) return { layers: [], problems: [], standing: { ...place, trust: "none", bases: [] } };
  const seen = readLastSeen(place.file, roots);
  const kept = keptProtections(known, current, seen, place);
  const unsaved = unlessStored({ drafts: draftsWith(current, seen) }, seen);
  return {
    layers: [...kept, ...layersOf(current.sources, place)],
    problems: current.problems,
    standing: {
      ...place,
      trust: "trusted",
      bases: basesIn(current.sources),
      unread: unreadOf(current, seen.drafts),
      keepsProtections: kept.length > 0,
      unsaved,
    },
  };
}

/** The approved text that the project's file holds. Failing that, the trusted copy, and whatever the file tightens. */
export function projectLayers(known: readonly Section[], project: Project, roots: Roots): ReadLayers {
  const place = { layer: "project", file: path.join(project.root, POLICY_FILE), folder: project.root } as const;
  const current = readPolicy(known, place.file, roots);
  const { record, isUnconfirmed } = findTrust(project, roots);
  if (!current && !record)
    return { layers: [], problems: [], standing: { ...place, trust: "none", bases: [], isUnconfirmed } };

  const reading = current ?? NO_FILE;
  const seen = readLastSeen(place.file, roots);
  const sourcesIn = (approval?: Approval) => (approval ? sourcesOf(known, approval, place.file) : []);
  const isHeld = (approval: Approval) => {
    const sources = sourcesIn(approval);
    return saysTheSame(reading, sources) && !hasNewMistake(reading, sources);
  };
  const isUsual = record && reading.missing.length === 0 && isHeld(record);
  const approvals = isUsual ? [record] : approvalsOf(record, project, roots);
  const fallback = standingApproval(approvals, project, seen.approval);
  // Approvals that differ only in a base that is missing are all held, and the one that was in force stays so.
  const held = isUsual ? record : [fallback, ...approvals].find((approval) => approval && isHeld(approval));
  const approval = held ?? fallback;
  const trusted = sourcesIn(approval);

  const kept = held ? [] : keptProtections(known, reading, seen, place);
  const isSame = held !== undefined || (approval !== undefined && saysTheSame(reading, trusted));
  const tightened = isSame ? [] : tighteningsOf(known, reading.sources, place);
  const isPlain = approval === record && approval !== undefined && wasGivenIn(project, approval);
  const now = { approval: isPlain ? undefined : approval?.trustedAt, drafts: held ? [] : draftsWith(current, seen) };
  return {
    layers: [...layersOf(trusted, place), ...kept, ...tightened],
    problems: reading.problems.map((problem) => (approval ? withCopyInForce(problem, reading, trusted) : problem)),
    approval,
    standing: {
      ...place,
      trust: stateOf(current, approval, isSame),
      bases: [...new Set([...basesIn(trusted), ...basesIn(reading.sources)])],
      unread: unreadOf(reading, [approval, ...(held ? [] : (seen.drafts ?? []))]),
      keepsProtections: kept.length > 0,
      unsaved: unlessStored(now, seen),
      isUnconfirmed,
    },
  };
}

/** What each of the layers that have `section` says under it. */
export function writtenIn<Written>(layers: readonly Layer[], section: Section<Written>): Layered<Written>[] {
  return layers.flatMap(({ sections, ...origin }) => {
    const written = sections[section.name] as Written | undefined;
    return written ? { ...origin, written } : [];
  });
}

export function layersOf(sources: readonly Source[], { layer, folder }: Omit<Place, "file">): Layer[] {
  return sources.map(({ file, parsed }) => ({ layer, policyFile: file, folder, sections: parsed.sections }));
}

function stateOf(current: Reading | undefined, approval: Approval | undefined, isSame: boolean): TrustState {
  if (isSame) return current ? "trusted" : "none";
  if (!current) return "removed";
  return approval?.policy ? "changed" : "new";
}

/** With a trusted copy to guard by, a broken file is no reason to refuse every call. */
function withCopyInForce(problem: Problem, { missing }: Reading, trusted: readonly Source[]): Problem {
  if (problem.severity === "fatal") return { ...problem, severity: "error" };
  const isCopied = (name: string) => trusted.some((source) => source.name === name);
  const isCovered = problem.path === "extends" && missing.length > 0 && missing.every(isCopied);
  return isCovered ? { ...problem, message: `${problem.message}. Its trusted copy stays in force` } : problem;
}

/** While a file has a mistake, which may have cost it a protection, those of its earlier texts stay. */
function keptProtections(
  known: readonly Section[],
  current: Reading,
  { drafts = [] }: LastSeen,
  place: Place,
): Layer[] {
  if (current.problems.length === 0) return [];
  const isCurrent = ({ file, text }: Source) =>
    current.sources.some((each) => each.file === file && each.text === text);
  const earlier = drafts.flatMap((draft) => sourcesOf(known, draft, place.file)).filter((each) => !isCurrent(each));
  return tighteningsOf(known, earlier, place);
}

function tighteningsOf(known: readonly Section[], sources: readonly Source[], place: Place): Layer[] {
  return layersOf(sources, place).flatMap(({ sections, ...origin }) =>
    known.flatMap(({ name, beforeTrust }) =>
      sections[name] && beforeTrust ? { ...origin, sections: { [name]: beforeTrust(sections[name]) } } : [],
    ),
  );
}

function unreadOf({ missing }: Reading, copies: readonly (Copy | undefined)[] = []): string[] {
  return missing.filter((name) => !copies.some((copy) => copy?.bases?.some((base) => base.name === name)));
}

function basesIn(sources: readonly Source[]): string[] {
  return sources.slice(0, -1).map(({ file }) => file);
}
