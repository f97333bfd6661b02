import { describeGap } from "../../features/history/gaps.js";
import { commitsOf, worthListing } from "../../features/history/report.js";
import type { Store } from "../../features/history/store/store.js";
import { pathShown, repositoryOf } from "../../features/history/tree/names.js";
import { makesCommit } from "../../features/history/tree/reflog.js";
import type { Turn } from "../../features/history/turns/turn.js";
import { undoCommand } from "../../features/history/undo/command.js";
import type { Plan, Skip, Wish } from "../../features/history/undo/plan.js";
import type { Proposal, Undone } from "../../features/history/undo/undo.js";
import type { Policy } from "../../policy/policy.js";
import type { Mask } from "../../secrets/masker.js";
import { paint, visible } from "../output.js";
import { table } from "../table.js";
import { oneLine } from "./cells.js";
import { formatList, paragraphs } from "./changes.js";
import { HISTORY_IS_OFF, headingOf, nameShown } from "./history.js";

const MOST_LISTED = 200;

/** `id` is the undo's own, and so null where none was made. */
export function undoAsJson(result: Proposal | Undone | undefined, { root }: Store, mask: Mask) {
  const { restored, removed } = pathsOf(result?.moves ?? [], root);
  return {
    id: result && "id" in result ? result.id : null,
    turn: result?.turn.id ?? null,
    restored,
    removed,
    skipped: skipsOf(result?.skipped ?? []).map(({ path, reason }) => ({ path: pathShown(path, root), reason })),
    commits: result ? commitsOf(result.turn, mask) : [],
    gaps: result?.turn.gaps.map((gap) => describeGap(gap, root)) ?? [],
  };
}

export function formatNothing({ paths }: Wish, { history }: Policy): string {
  const what = paths.length > 0 ? "those paths" : "files here";
  return history?.enabled === false ? HISTORY_IS_OFF : `Nothing to undo: no turn that still stands changed ${what}.`;
}

export function formatOtherWorktree(root: string): string {
  return `The latest prompt was given in the worktree ${nameShown(root)}. For its turns, run this there.`;
}

export function formatProposal({ turn, moves, skipped }: Proposal, { root }: Store, mask: Mask): string {
  const { restored, removed } = pathsOf(moves, root);
  const rows = [
    ...restored.slice(0, MOST_LISTED).map((file) => [paint("green", "restore"), nameShown(file)]),
    ...removed.slice(0, MOST_LISTED).map((file) => [paint("red", "remove"), nameShown(file)]),
    ...skipRows(skipped, root),
  ];
  const unlisted = restored.length + removed.length + skipsOf(skipped).length - rows.length;
  const heading = headingOf({ ...turn, started: new Date(turn.startedAt).toISOString(), undoes: turn.undoes?.turn });
  return paragraphs(
    [heading, ...indented(rows), ...(unlisted > 0 ? [`  and ${unlisted} more: --dry-run --json lists all`] : [])].join(
      "\n",
    ),
    moves.length + skipped.length === 0 && "Its files are already as they were before it.",
    !turn.undoes &&
      turn.endedAt === undefined &&
      "This turn has not ended. If the agent is still at work, stop it first.",
    formatList(
      "While this turn ran, the history had no copy of:",
      turn.gaps.map((gap) => describeGap(gap, root)),
    ),
    formatGit(turn, mask),
  );
}

export function formatUndone({ id, turn, wish, moves, skipped }: Undone, shown: Plan, { root }: Store): string {
  const { restored, removed } = pathsOf(moves, root);
  const known = new Set(shown.skipped.map(({ path }) => path));
  const counts = `Restored ${restored.length}, removed ${removed.length}, skipped ${skipsOf(skipped).length}.`;
  return [
    ...indented(
      skipRows(
        skipped.filter(({ path }) => !known.has(path)),
        root,
      ),
    ),
    moves.length > 0 ? `${counts} To take this back: ${undoCommand(id)}` : "Nothing was changed.",
    ...(skipped.some(({ yieldsToForce }) => yieldsToForce)
      ? [`To insist on what was skipped: ${undoCommand(turn.id, { paths: wish.paths, force: true })}`]
      : []),
  ].join("\n");
}

function formatGit(turn: Turn, mask: Mask): string | undefined {
  const commits = commitsOf(turn, mask).map(({ id, subject }) => ({ id: id.slice(0, 10), subject }));
  const others = turn.headMoves.filter((move) => move.isCertain && !makesCommit(move));
  const [first] = turn.headMoves;
  const branch = others.find(({ action }) => action === "checkout")?.subject.match(/^moving from (\S+) to /)?.[1];
  const lines = [
    ...(commits.length > 0
      ? [
          "Its commits stay, and the index is left as it is:",
          ...commits.map(({ id, subject }) => `  ${id}  ${oneLine(subject)}`),
          `To revert them, commit the restored files. Or, in place of this undo: git revert ${commits
            .map(({ id }) => id)
            .reverse()
            .join(" ")}`,
        ]
      : []),
    ...(first && others.some(({ from, to }) => from !== to)
      ? [
          `It moved HEAD (${[...new Set(others.map(({ action }) => action))].join(", ")}) from ${first.from.slice(0, 10)}. Undo moves no branch.`,
        ]
      : []),
    ...(branch
      ? [`It switched from ${oneLine(branch)}. If you only want to be there again, switch back instead.`]
      : []),
  ];
  return lines.join("\n") || undefined;
}

function pathsOf(moves: Plan["moves"], root: string): { restored: string[]; removed: string[] } {
  const listed = worthListing(moves.map(({ path, from, to }) => ({ path, before: from.state, after: to })));
  const paths = (isRemoved: boolean) =>
    listed.flatMap(({ path, after }) => ((after.kind === "absent") === isRemoved ? pathShown(path, root) : []));
  return { restored: paths(false), removed: paths(true) };
}

/** A nested `.git` is named once. */
function skipsOf(skipped: readonly Skip[]): Skip[] {
  const byPath = new Map(skipped.map((skip) => [repositoryOf(skip.path) ?? skip.path, skip]));
  return [...byPath].map(([path, skip]) => ({ ...skip, path }));
}

function skipRows(skipped: readonly Skip[], root: string): string[][] {
  return skipsOf(skipped)
    .slice(0, MOST_LISTED)
    .map(({ path, reason }) => [paint("yellow", "skip"), `${nameShown(pathShown(path, root))}: ${visible(reason)}`]);
}

function indented(rows: readonly string[][]): string[] {
  return rows.length > 0
    ? table(rows)
        .split("\n")
        .map((line) => `  ${line}`)
    : [];
}
