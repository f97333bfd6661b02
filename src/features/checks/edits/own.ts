// The changes that a conversation answers for, out of those that the history has seen.

import fs from "node:fs";
import path from "node:path";
import { analyse } from "../../../agents/effects.js";
import { isKnown } from "../../../effects/unknown.js";
import type { Event, EventOf } from "../../../model/event.js";
import { groupBy } from "../../../model/groups.js";
import { isFileEdit } from "../../../model/tool-call.js";
import { findCheckout } from "../../../system/store/project.js";
import { rehearsalFolder } from "../../../system/store/roots.js";
import type { EventSite, PolicySite } from "../../feature.js";
import { type ChangedFile, filesChangedBy, turnSoFar } from "../../history/changes.js";
import { makesCommit } from "../../history/tree/reflog.js";
import { pathFrom } from "../file-names.js";
import { liesInToolFolder } from "../tree/walk.js";
import { broughtByGit, type HeadMoves, ignoredByGit } from "./brought.js";
import { remembering, rootOver, siteOf } from "./places.js";

export interface Edit extends Pick<ChangedFile, "path" | "change" | "version" | "since" | "original" | "originalMode"> {
  /** The project's root, in the worktree that holds the file. */
  readonly root: string;
  /** From that root, with `/` as the separator. */
  readonly name: string;
  /** Whether it is known what the file was before the agent edited it, or that there was none. */
  readonly hasOriginal: boolean;
}

export interface TurnEdits {
  readonly edits: readonly Edit[];
  /** False if there may be others, which the history could not see. */
  readonly isWhole: boolean;
}

export function hasHistory({ policy, env }: PolicySite): boolean {
  return policy.history?.enabled !== false && !rehearsalFolder(env);
}

/** What a finished call changed. Without the history, that is what it names. */
export async function editsOfCall(event: EventOf<"PostToolUse">, site: EventSite): Promise<Edit[]> {
  const touches = analyse(event.call, site).touches.filter(
    ({ kind, host, real }) => kind !== "read" && !host && isKnown(real),
  );
  const pathsOf = (some: typeof touches) => new Set(some.map(({ real }) => path.normalize(real)));
  const named = pathsOf(touches.filter(({ run }) => run?.program !== "git"));
  const restored = pathsOf(touches.filter(({ manner }) => manner === "restore"));
  const isFileTool = isFileEdit(event.call);
  const seen = hasHistory(site) ? filesChangedBy(event, site) : [];
  // The history does not follow build output, and has nothing to compare with if it never heard of the call.
  const isUnseen = seen.length === 0 && (isFileTool ? !event.failed : !hasHistory(site));
  const files = isUnseen ? [...named].map((file) => unknownChange(file, site)) : seen;
  const changed = files.filter((file) => named.has(file.path) || !restored.has(file.path));
  const moves = isFileTool || seen.length === 0 ? [] : turnSoFar(event, site).headMoves;
  return ownAmong(changed, moves, site, named);
}

/** What the turn at hand has changed, after the `earlier` turns that are counted with it. */
export async function editsOfTurn(event: Event, site: EventSite, earlier: readonly string[] = []): Promise<TurnEdits> {
  if (!hasHistory(site)) return { edits: [], isWhole: false };
  const turns = [...earlier, undefined].map((id) => turnSoFar(event, site, id));
  const steps = groupBy(
    turns.flatMap(({ files }) => files),
    (file) => `${file.root}\0${file.path}`,
  );
  const files = [...steps.values()].map(([first, ...later]) => {
    const last = later.at(-1);
    if (!last) return first;
    return { ...first, version: last.version, calls: [first, ...later].flatMap(({ calls }) => calls) };
  });
  const moves = turns.flatMap(({ headMoves }) => headMoves);
  const isWhole = !turns.some(({ gaps }) => gaps.some(({ cause }) => cause === "late" || cause === "wide"));
  return { edits: await ownAmong(files, moves, site), isWhole };
}

/** Those that lie in the site's project, named from its root. Another policy's folder has others, by other names. */
export function editsIn(edits: readonly Edit[], { project }: PolicySite): Edit[] {
  const rootOf = remembering((folder) => rootOver(folder, project));
  return edits.flatMap((edit) => {
    const root = rootOf(path.dirname(edit.path));
    const name = root && pathFrom(root, edit.path);
    return root && name ? { ...edit, root, name } : [];
  });
}

/** Leaves out what lies outside every policy's folder, and, unless it is `named`, what git brought or ignores. */
async function ownAmong(all: readonly ChangedFile[], moves: HeadMoves, site: PolicySite, named = new Set<string>()) {
  const top = siteOf(
    site.policy.standings.find(({ layer }) => layer === "project") ?? { folder: site.project.root },
    site,
  );
  const rootOf = remembering((folder) => rootOver(folder, site.project) ?? rootOver(folder, top.project));
  const checkoutOf = remembering(findCheckout);
  // A worktree that lies in another is seen by both their histories, and its own knows it better.
  const byPath = new Map(all.toSorted((a, b) => a.root.length - b.root.length).map((file) => [file.path, file]));
  const switches = new Set(moves.flatMap((move) => (!makesCommit(move) && move.from !== move.to && move.call) || []));
  const edits: Edit[] = [];
  for (const [cwd, files] of groupBy([...byPath.values()], (file) => checkoutOf(path.dirname(file.path)) ?? "")) {
    const unnamed = files.filter((file) => !named.has(file.path) && rootOf(path.dirname(file.path)));
    const place = cwd && unnamed.length > 0 ? { cwd, env: site.env } : undefined;
    const [brought, ignored] = place
      ? await Promise.all([broughtByGit(unnamed, moves, place), ignoredByGit(unnamed, place)])
      : [];
    for (const file of files) {
      const root = rootOf(path.dirname(file.path));
      const name = root && pathFrom(root, file.path);
      if (!root || !name || liesInToolFolder(name) || brought?.has(file) || ignored?.has(file.path)) continue;
      const isInNewWorktree = file.change === "added" && Boolean(pathFrom(file.root, root)) && file.calls.length > 1;
      const isMixed = isInNewWorktree || file.calls.some((call) => switches.has(call));
      const hasOriginal = !isMixed && (file.change === "added" || file.originalMode !== undefined);
      edits.push({ ...file, root, name, hasOriginal });
    }
  }
  return edits;
}

function unknownChange(file: string, { project }: PolicySite): ChangedFile {
  const change = fs.existsSync(file) ? "modified" : "deleted";
  const unknown = { calls: [], version: "", since: 0, original: () => undefined };
  return { path: file, root: project.root, change, isCertain: true, ...unknown };
}
