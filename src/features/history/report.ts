// A turn as `hookline history` shows it. Nothing here holds a secret file's content.

import path from "node:path";
import type { Mask, Masker } from "../../secrets/masker.js";
import type { PolicySite } from "../feature.js";
import { maskerFor } from "../masking/known-secrets.js";
import { secretTest } from "../secrets.js";
import { GATE } from "./answers.js";
import { type Comparison, compare } from "./compare.js";
import { describeGap } from "./gaps.js";
import { maskerOver } from "./past-secrets.js";
import { Contents } from "./store/contents.js";
import type { Store } from "./store/store.js";
import { pathShown, repositoryOf } from "./tree/names.js";
import { makesCommit } from "./tree/reflog.js";
import { contentOf } from "./tree/state.js";
import type { Fact, RecordedCall } from "./turns/journal.js";
import { type Change, isOfFolder, kindOf, type Turn } from "./turns/turn.js";
import { undosInForce } from "./undo/choose.js";

export interface FileReport extends Comparison {
  /** From the project's root, or absolute outside it. */
  readonly path: string;
  readonly change: "added" | "modified" | "deleted";
  readonly uncertain: boolean;
  /** The keys of the calls that changed it. */
  readonly calls: readonly string[];
}

export interface TurnReport {
  readonly id: string;
  readonly agent: string;
  readonly session: string;
  readonly started: string;
  readonly ended?: string;
  readonly request: string;
  /** For an undo, the turn that it took back. */
  readonly undoes?: string;
  readonly undoneBy: readonly string[];
  readonly files: readonly FileReport[];
  readonly commits: readonly { readonly id: string; readonly subject: string }[];
  readonly calls: readonly (RecordedCall & { readonly time: string })[];
  /** The gate's last word. */
  readonly gate?: string;
  readonly facts: readonly (Fact & { readonly time: string })[];
  readonly gaps: readonly string[];
}

/** Gives a function that describes one of `turns`. */
export function reporter(store: Store, turns: readonly Turn[], site: PolicySite) {
  const contents = new Contents(store.shared);
  const isSecret = secretTest(site);
  const { mask } = maskerFor(site);
  let diffMasker: Masker | undefined;
  const timeOf = (time: number) => new Date(time).toISOString();
  return (turn: Turn, { withDiffs = false, mostFiles = Number.POSITIVE_INFINITY } = {}): TurnReport => {
    if (withDiffs) diffMasker ??= maskerOver(turns, contents, site);
    const changes = worthListing(turn.changes);
    // A secret that was moved is as secret under its new name.
    const secrets = new Set(changes.filter(({ path: file }) => isSecret(file)).flatMap(hashesOf));
    const files = changes.slice(0, mostFiles).map((change): FileReport => {
      const isHidden = hashesOf(change).some((hash) => secrets.has(hash));
      const lines = isHidden ? { note: "secret" } : compare(change, contents, withDiffs ? diffMasker : undefined);
      const { isCertain, calls } = change;
      return {
        path: pathShown(change.path, store.root),
        change: kindOf(change),
        uncertain: !isCertain,
        calls,
        ...lines,
      };
    });
    return {
      id: turn.id,
      agent: turn.agent,
      session: turn.session,
      started: timeOf(turn.startedAt),
      ended: turn.endedAt === undefined ? undefined : timeOf(turn.endedAt),
      request: turn.request,
      undoes: turn.undoes?.turn,
      undoneBy: undosInForce(turn, turns).flatMap(({ id, changes }) => (changes.length > 0 ? id : [])),
      files,
      commits: commitsOf(turn, mask),
      calls: turn.calls.map(({ time, key, tool, subject, verdict, rule, reason, subagent }) => {
        return { time: timeOf(time), key, tool, subject, verdict, rule, reason, subagent };
      }),
      gate: turn.facts.findLast(({ name }) => name === GATE)?.summary,
      facts: turn.facts.map(({ time, name, summary, needsAttention, call, data }) => {
        return { time: timeOf(time), name, summary, needsAttention, call, data };
      }),
      gaps: turn.gaps.map((gap) => describeGap(gap, store.root)),
    };
  };
}

/** The commits that the turn's own calls made, oldest first, less those that it then amended. */
export function commitsOf({ headMoves }: Turn, mask: Mask): TurnReport["commits"] {
  const made = headMoves.filter((move) => move.isCertain && makesCommit(move));
  const amended = new Set(made.flatMap(({ from, isAmend }) => (isAmend ? from : [])));
  return made.filter(({ to }) => !amended.has(to)).map(({ to, subject }) => ({ id: to, subject: mask(subject) }));
}

/** A folder is listed only if nothing in it is, and a nested `.git` only as a whole. */
export function worthListing<Item extends Pick<Change, "path" | "before" | "after">>(changes: readonly Item[]): Item[] {
  const paths = new Set(changes.map(({ path: file }) => file));
  const outside = changes.filter(
    ({ path: file }) => repositoryOf(file) === file || !paths.has(repositoryOf(file) ?? ""),
  );
  const parents = new Set(outside.map(({ path: file }) => path.dirname(file)));
  return outside.filter((change) => !isOfFolder(change) || kindOf(change) === "modified" || !parents.has(change.path));
}

function hashesOf({ before, after }: Change): string[] {
  return [before, after].flatMap((state) => contentOf(state) ?? []);
}
