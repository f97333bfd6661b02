import path from "node:path";
import type { Examination } from "../../doctor/examine.js";
import type { LintFinding } from "../../doctor/finding.js";
import type { Fixed } from "../../doctor/fix.js";
import { counted, listed } from "../../doctor/wording.js";
import type { Excerpt } from "../../documents/excerpt.js";
import { groupBy } from "../../model/groups.js";
import type { WorkingSite } from "../../model/roots.js";
import { paint, shortPath, visible } from "../output.js";
import { widthOf } from "../table.js";
import { wrapAfter } from "../wrap.js";
import { changeAsJson, formatDiff, paragraphs } from "./changes.js";

const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;
const WIDTH = 80;
const MOST_LINES_NAMED = 8;
/** How much of a long line is kept before the marker. */
const LEAD = 28;

export function reportAsJson({ findings, sources }: Examination) {
  return {
    findings: findings.map(({ edits, excerpt, inScript, isQuiet, ...finding }) => ({
      ...finding,
      fixable: edits.length > 0,
      script: inScript && { file: inScript.file, line: inScript.line, column: inScript.column },
    })),
    files: sources.map(({ file, agent }) => ({ file, agent: agent.name })),
  };
}

export function formatExamination(examination: Examination, place: WorkingSite, showsNotes = false): string {
  const alike = groupBy(shown(examination, showsNotes), ({ file, rule, severity, message, inScript }) =>
    [file, rule, severity, message, inScript?.file].join(),
  );
  const blocks = [...alike.values()].map(([first, ...others]) => formatFinding(first, others, place));
  return [...blocks, summaryOf(examination, showsNotes)].join("\n\n");
}

export function fixedAsJson({ changes, madeExecutable, awaitingTrust }: Fixed) {
  return { changes: changes.map(changeAsJson), madeExecutable, awaitingTrust: awaitingTrust.length };
}

export function formatFixed({ changes, madeExecutable, awaitingTrust }: Fixed, place: WorkingSite): string {
  const done = paragraphs(
    ...changes.map((change) => formatDiff(change, place)),
    madeExecutable.map((file) => `chmod +x ${visible(shortPath(file, place))}`).join("\n"),
    ...[...new Set(awaitingTrust)].map((title) => {
      const count = awaitingTrust.filter((each) => each === title).length;
      return `${title} will ask for trust again: it skips ${counted(count, "changed hook")} until you run\n\`hookline trust\`, or review ${count > 1 ? "them" : "it"} under /hooks.`;
    }),
  );
  return done || "There was nothing that --fix could mend.";
}

/** GitHub Actions' workflow commands, which put each finding beside its line. */
export function annotationsFor(examination: Examination, { env, project }: WorkingSite, showsNotes = false): string[] {
  const escaped = (text: string, special = /[%\r\n]/g) => text.replace(special, encodeURIComponent);
  return shown(examination, showsNotes).map(({ severity, file, line, column, rule, message, fix }) => {
    const name = path.relative(env.GITHUB_WORKSPACE ?? project.root, file).replaceAll(path.sep, "/");
    const where = `file=${escaped(name, /[%\r\n:,]/g)},line=${line},col=${column},title=${rule}`;
    return `::${severity === "note" ? "notice" : severity} ${where}::${visible(escaped(fix ? `${message}\n${fix}` : message))}`;
  });
}

function shown({ findings }: Examination, showsNotes: boolean): LintFinding[] {
  return findings.filter(({ isQuiet }) => showsNotes || !isQuiet);
}

function formatFinding(finding: LintFinding, others: readonly LintFinding[], place: WorkingSite): string {
  const { severity, rule, message, fix, excerpt, inScript } = finding;
  const where = ({ file, line, column }: Pick<LintFinding, "file" | "line" | "column">) =>
    oneLine(`${shortPath(file, place)}:${line}:${column}`);
  const paragraph = (label: string, text: string) => wrapAfter(label, oneLine(text), WIDTH);
  const lines = [...new Set(others.map(({ line }) => String(line)))];
  const more = lines.length > MOST_LINES_NAMED ? [`${lines.length - MOST_LINES_NAMED} more`] : [];
  return [
    `${paint("bold", excerpt ? where(finding) : oneLine(shortPath(finding.file, place)))}: ${paint(COLOURS[severity], severity)} [${rule}]`,
    paragraph("  ", message),
    excerpt && formatExcerpt(excerpt, COLOURS[severity]),
    inScript && `  in ${where(inScript)}\n${formatExcerpt(inScript, COLOURS[severity])}`,
    fix && paragraph("  fix: ", fix),
    lines.length > 0 &&
      paragraph(
        "  also: ",
        `${lines.length > 1 ? "lines" : "line"} ${listed([...lines.slice(0, MOST_LINES_NAMED), ...more])}`,
      ),
  ]
    .filter(Boolean)
    .join("\n");
}

/** The line, cut to the terminal's width around the marked part, with a marker under it. */
function formatExcerpt(
  { line, column, length, text }: Excerpt,
  colour: (typeof COLOURS)[keyof typeof COLOURS],
): string {
  const gutter = `${String(line).padStart(5)} | `;
  const room = WIDTH - gutter.length;
  const start = column - 1;
  const [before, marked, after] = [
    text.slice(0, start).trimStart().slice(-WIDTH),
    text.slice(start, start + length).slice(0, WIDTH),
    text.slice(start + length).slice(0, WIDTH),
  ].map(oneLine) as [string, string, string];
  const spare = Math.max(LEAD, room - widthOf(marked + after));
  const lead =
    widthOf(before) > spare ? `…${[...fitted([...before].reverse().join(""), spare - 1)].reverse().join("")}` : before;
  const rest = room - widthOf(lead);
  const tail = widthOf(marked + after) > rest ? `${fitted(marked + after, rest - 1)}…` : marked + after;
  const marker = "^".repeat(Math.max(1, Math.min(widthOf(marked), rest)));
  return `${paint("dim", gutter)}${lead}${tail}\n${paint("dim", "| ".padStart(gutter.length))}${" ".repeat(widthOf(lead))}${paint(colour, marker)}`;
}

function fitted(text: string, width: number): string {
  const characters = [...text].slice(0, width);
  while (widthOf(characters.join("")) > width) characters.pop();
  return characters.join("");
}

function oneLine(text: string): string {
  return visible(text).replace(/[\t\n]/g, " ");
}

function summaryOf({ findings, sources, hookCount }: Examination, showsNotes: boolean): string {
  if (hookCount === 0 && findings.length === 0)
    return "No hooks were found. `hookline init` in a project's folder sets some up.";
  const count = (severity: string) => findings.filter((finding) => finding.severity === severity).length;
  const problems = ["error", "warning"].flatMap((severity) =>
    count(severity) > 0 ? counted(count(severity), severity) : [],
  );
  const fixable = findings.filter(({ edits }) => edits.length > 0).length;
  const quiet = showsNotes ? 0 : findings.filter(({ isQuiet }) => isQuiet).length;
  const scope = `${counted(hookCount, "hook")} in ${counted(new Set(sources.map(({ file }) => file)).size, "file")}`;
  return [
    paint(problems.length > 0 ? "red" : "green", `Checked ${scope}: ${listed(problems) || "no problems"}.`),
    fixable > 0 && `--fix mends ${counted(fixable, "finding")}.`,
    quiet > 0 && `--all shows ${counted(quiet, "harmless finding")}.`,
  ]
    .filter(Boolean)
    .join("\n");
}
