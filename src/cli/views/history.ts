import type { PolicySite } from "../../features/feature.js";
import { GATE } from "../../features/history/answers.js";
import type { FileReport, TurnReport } from "../../features/history/report.js";
import { pathShown, spelledOut } from "../../features/history/tree/names.js";
import { paint, visible } from "../output.js";
import { table } from "../table.js";
import { localTime, oneLine } from "./cells.js";
import { paintDiff, paragraphs } from "./changes.js";

const MOST_FILES_LISTED = 12;
export const HISTORY_IS_OFF = "The history is off: `enabled = false` under [history].";

export function formatTurns(turns: readonly TurnReport[], total: number, { policy, project }: PolicySite): string {
  const off = policy.history?.enabled === false && HISTORY_IS_OFF;
  if (total === 0) return off || "No agent has worked here yet. If one has, run `hookline doctor`.";
  const older = total > turns.length ? `${total - turns.length} more: add --limit ${total}. ` : "";
  return paragraphs(
    ...turns.map((turn) => summaryOf(turn, project.root, MOST_FILES_LISTED)),
    paint("dim", `${older}\`hookline history ID\` shows a diff, and \`hookline undo ID\` takes it back.`),
    off,
  );
}

export function formatTurn(turn: TurnReport, root: string): string {
  const calls = turn.calls.flatMap(({ time, key, verdict, tool, subject }) => [
    `  ${localTime(time)}  ${verdict}  ${oneLine(`${tool}: ${pathShown(subject, root)}`)}`,
    ...turn.facts
      .filter(({ name, call }) => name === "check" && call === key)
      .map(({ summary }) => `    ${paint("yellow", oneLine(summary.replace(/:$/, ".")))}`),
  ]);
  const diffs = turn.files.map(({ path, change, diff }) => {
    const name = nameShown(path);
    return (
      diff &&
      paintDiff(
        `--- ${change === "added" ? "/dev/null" : name}\n+++ ${change === "deleted" ? "/dev/null" : name}\n${diff}`,
      )
    );
  });
  return paragraphs(
    summaryOf(turn, root, Number.POSITIVE_INFINITY),
    calls.length > 0 && [paint("bold", "Calls"), ...calls].join("\n"),
    ...diffs,
  );
}

export function headingOf({
  id,
  started,
  agent,
  request,
  undoes,
}: Pick<TurnReport, "id" | "started" | "agent" | "request" | "undoes">) {
  const what = undoes
    ? `undo of ${undoes}`
    : [visible(agent), request && `"${oneLine(request)}"`].filter(Boolean).join("  ");
  return `${paint("bold", id)}  ${paint("dim", localTime(started))}  ${what}`;
}

/** On one line, whatever it holds. */
export function nameShown(file: string): string {
  return visible(spelledOut(file)).replaceAll("\n", "\\n").replaceAll("\t", "\\t");
}

function summaryOf(turn: TurnReport, root: string, mostFiles: number): string {
  const files = turn.files.slice(0, mostFiles).map(rowOf);
  const refusals = turn.calls.filter(({ verdict }) => verdict === "deny" || verdict === "ask");
  const lines = [
    ...(files.length > 0 ? table(files).split("\n") : []),
    turn.files.length > files.length && `and ${turn.files.length - files.length} more files`,
    ...turn.commits.map(({ id, subject }) => `commit ${id.slice(0, 10)}  ${oneLine(subject)}`),
    ...refusals.map(({ verdict, rule, subject }) =>
      paint(
        "yellow",
        oneLine(`${verdict === "deny" ? "refused" : "asked"} (${rule ?? "hook"}): ${pathShown(subject, root)}`),
      ),
    ),
    ...turn.facts.flatMap(({ name, summary, needsAttention }) =>
      needsAttention && name !== GATE ? paint("red", oneLine(summary)) : [],
    ),
    turn.gate && `gate: ${turn.gate}`,
    ...turn.gaps.map((gap) => `gap: ${visible(gap)}`),
    turn.undoneBy.length > 0 && `undone by ${turn.undoneBy.join(", ")}`,
  ];
  return [headingOf(turn), ...lines.flatMap((line) => (line ? `  ${line}` : []))].join("\n");
}

function rowOf({ path, change, added, removed, note, uncertain }: FileReport): string[] {
  const lines = added !== undefined && `${paint("green", `+${added}`)} ${paint("red", `-${removed}`)}`;
  return [change, nameShown(path), [lines, note, uncertain && paint("yellow", "uncertain")].filter(Boolean).join("  ")];
}
