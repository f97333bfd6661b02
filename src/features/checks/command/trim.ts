import { stripVTControlCharacters } from "node:util";
import type { Capabilities } from "../../../model/capabilities.js";
import { shortened } from "../../../model/shorten.js";
import { asShown, FOREIGN_FRAME, PASSING } from "../findings/lines.js";

/** Findings come after every edit and stay in the conversation, so they get less than an agent would take. */
const MOST_BYTES = 6000;
const LONGEST_LINE = 400;
const SUMMARY_LINES = 6;
/** What follows a failure's first line explains it: the diff, the source, the top of the stack. */
const LINES_AFTER = 10;
const GAP_BYTES = 32;

const FAILURE =
  /\b(?:fail(?:s|ed|ure|ing)?|panic(?:ked)?|not ok|traceback)\b|error\b|exception\b|[✗✖×●]|^E {2}|失败|错误/i;
const LOCATION = /\w[:(]\d+[:,]\d+/;

export interface CheckOutput {
  readonly heading: string;
  readonly output: string;
  /** The files that it is about. Lines that name them are kept first. */
  readonly files?: readonly string[];
}

/** The bytes for findings. They leave room in the agent's limit for a few sentences more. */
export function roomIn({ contextLimit }: Capabilities): number {
  return Math.min(MOST_BYTES, contextLimit * 0.6);
}

/** The findings as one text. Each has an equal share of `bytes`, and what a short one leaves goes to the longer. */
export function wordFindings(findings: readonly CheckOutput[], bytes: number): string {
  const texts = new Map<CheckOutput, string>();
  let room = bytes;
  for (const finding of findings.toSorted((a, b) => a.output.length - b.output.length)) {
    const { heading, output, files } = finding;
    const share = room / (findings.length - texts.size);
    const trimmed = trimOutput(output, share - Buffer.byteLength(heading), files);
    const text = trimmed ? `${heading}:\n${trimmed}` : `${heading}.`;
    texts.set(finding, text);
    room -= Buffer.byteLength(text);
  }
  return findings.map((finding) => texts.get(finding)).join("\n\n");
}

/** The useful part of a program's output, in at most `bytes`: the summary, then failures from the first onwards. */
export function trimOutput(output: string, bytes: number, files: readonly string[] = []): string {
  const lines = readableLines(output);
  const whole = lines.join("\n");
  if (Buffer.byteLength(whole) <= bytes) return whole;

  const kept = new Set<number>();
  let used = GAP_BYTES;
  const keep = (candidates: readonly number[], limit: number) => {
    for (const at of candidates.filter((each) => each < lines.length)) {
      if (kept.has(at)) continue;
      const opensGap = !kept.has(at - 1) && !kept.has(at + 1);
      const cost = Buffer.byteLength(lines[at] ?? "") + 1 + (opensGap ? GAP_BYTES : 0);
      if (used + cost > limit) return;
      kept.add(at);
      used += cost;
    }
  };
  const where = (test: (line: string) => boolean) => lines.flatMap((line, at) => (test(line) ? at : []));
  const withSequel = (starts: number[]) =>
    starts.slice(0, bytes).flatMap((start) => Array.from({ length: LINES_AFTER + 1 }, (_, after) => start + after));

  const telling = where((line) => !PASSING.test(line) && (FAILURE.test(line) || LOCATION.test(line)));
  const ours = telling.filter((at) => files.some((file) => lines[at]?.replaceAll("\\", "/").includes(file)));
  const backwards = where((line) => !PASSING.test(line)).reverse();
  keep(backwards.slice(0, SUMMARY_LINES), bytes / 4);
  keep(ours, bytes / 2);
  keep(withSequel(ours), bytes);
  keep(
    withSequel(telling).filter((at) => !PASSING.test(lines[at] ?? "")),
    bytes,
  );
  keep(backwards, telling.length > 0 ? 0 : bytes);
  return kept.size > 0 || bytes >= GAP_BYTES ? withGaps(lines, kept) : "";
}

/** What a terminal would have shown, without the stack frames of libraries. */
function readableLines(output: string): string[] {
  return stripVTControlCharacters(output)
    .split("\n")
    .map((line) => asShown(line).replace(/[^\P{Cc}\t]/gu, ""))
    .map((line) => shortened(line, LONGEST_LINE))
    .map((line) => line.replace(/([━─⎯=_-])\1{9,}/g, "$1$1$1$1"))
    .filter((line) => line !== "" && !FOREIGN_FRAME.test(line));
}

function withGaps(lines: readonly string[], kept: ReadonlySet<number>): string {
  const text: string[] = [];
  let next = 0;
  for (const at of [...[...kept].sort((a, b) => a - b), lines.length]) {
    if (at > next) text.push(`[${at - next} ${at - next === 1 ? "line" : "lines"} left out]`);
    text.push(...lines.slice(at, at + 1));
    next = at + 1;
  }
  return text.join("\n");
}
