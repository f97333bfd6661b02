import type { LogEntry } from "../../log/entry.js";
import { stoppedIn } from "../../log/stopped.js";
import type { LogSummary } from "../../log/summary.js";
import type { Replay } from "../../scenarios/replay.js";
import { paint, visible } from "../output.js";
import { table } from "../table.js";
import { onScreen } from "../wrap.js";
import { localTime, oneLine } from "./cells.js";

const COLOURS = { deny: "red", ask: "yellow", allow: "green", pass: "dim" } as const;
const OVERRIDES = { command: "with `hookline allow`", code: "with its code", answer: "when the agent asked" };

export function formatEntry(entry: LogEntry): string {
  const heading = [
    paint("dim", localTime(entry.time)),
    entry.agent,
    visible(entry.event),
    entry.override && entry.verdict === "pass"
      ? paint("yellow", "override")
      : paint(COLOURS[entry.verdict] ?? "dim", entry.verdict),
    entry.rule && paint("bold", visible(entry.rule)),
    paint("dim", `${Math.round(entry.durationMs)} ms  #${entry.id}`),
  ];
  const details = [
    entry.call && `${entry.call.tool}: ${entry.call.subject}`,
    entry.reason,
    entry.override && `The user lifted ${entry.override.rule ?? "a refusal"} ${OVERRIDES[entry.override.by]}.`,
    entry.audited && `Audited: ${entry.audited.join(", ")}`,
    ...(entry.notices ?? []),
  ];
  const allowance = entry.verdict === "deny" && stoppedIn(entry);
  const lines = [
    heading.filter(Boolean).join("  "),
    ...details.flatMap((detail) => (detail ? `    ${oneLine(detail)}` : [])),
    ...(allowance ? [`    To let it through once: hookline allow ${visible(allowance.id)}`] : []),
  ];
  return onScreen(lines.join("\n"));
}

export function formatSummary({ events, rules }: LogSummary): string {
  const heading = (...cells: string[]) => cells.map((cell) => paint("bold", cell));
  const eventRows = events.map((row) =>
    [
      row.agent,
      visible(row.event),
      row.count,
      row.denied,
      row.asked,
      `${Math.round(row.medianMs)} ms`,
      localTime(row.lastSeen),
    ].map(String),
  );
  const ruleRows = rules.map(({ rule, count }) => [visible(rule), String(count)]);
  return [
    table([heading("Agent", "Event", "Fired", "Denied", "Asked", "Median", "Last seen"), ...eventRows]),
    ...(ruleRows.length > 0 ? [table([heading("Rule", "Times"), ...ruleRows])] : []),
  ].join("\n\n");
}

export function formatReplay({ judged, skipped, changed, changes }: Replay): string {
  const blocks = changes.map(({ before, after, rule, count, entry }) => {
    const times = `${count > 1 ? `${count} times, last ` : ""}${localTime(entry.time)}  #${entry.id}`;
    const heading = [
      `${before} → ${paint(after === "audit" ? "yellow" : COLOURS[after], after)}`,
      rule && paint("bold", visible(rule)),
      paint("dim", times),
    ];
    return `${heading.filter(Boolean).join("  ")}\n    ${oneLine(`${entry.call?.tool}: ${entry.call?.subject}`)}`;
  });
  const unlisted = changed - changes.reduce((sum, { count }) => sum + count, 0);
  const summary = [
    `${changed} of ${judged} logged calls would have been treated differently.`,
    unlisted > 0 && `${unlisted} earlier ones are not listed: raise --limit.`,
    skipped > 0 && `${skipped} more were too long to be logged whole, and were not judged.`,
  ];
  return onScreen([...blocks, ...(blocks.length > 0 ? [""] : []), summary.filter(Boolean).join(" ")].join("\n"));
}
