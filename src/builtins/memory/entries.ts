import fs from "node:fs";
import path from "node:path";
import { UserError } from "../../model/errors.js";
import { maskCredentials } from "../../store/credentials.js";
import { makePrivateFolder, PRIVATE_FILE } from "../../store/private.js";

const FORMAT = 1;
const FORMAT_LINE = /^\s*<!-- hookline memory, format (\d+) -->/;
const BULLET = /^(?:[-*+]|\d{1,9}[.)])(?:\s+|$)/;
const NOT_AN_ENTRY = /^(?:#{1,6}\s|<!--.*-->$|[-*_=]{3,}$)/;
const STAMP = /<!-- (\d{4}-\d\d-\d\dT[\d:.]{5,12}Z) -->$/;
/** What bytes that are not UTF-8 turn into, and what a crash leaves in a file. */
const DAMAGE = /[\0\uFFFD]/;
/** Text is masked before it is cut, so that the cut leaves no half of a credential. */
const MASKING_MARGIN = 4000;

/** One item of a Markdown list. */
export interface Entry {
  readonly text: string;
  /** When it was stored, in ISO form. An entry written by hand has none. */
  readonly time?: string;
  readonly file: string;
  readonly line: number;
}

/** Reads what `appendEntries` or a person wrote. A damaged entry is left out, and named in `problems`. */
export function parseEntries(source: string, file: string): { entries: Entry[]; problems: string[] } {
  const format = Number(FORMAT_LINE.exec(source)?.[1] ?? FORMAT);
  if (format > FORMAT) throw new UserError(`${file} is in format ${format}, which needs a newer Hookline.`);

  const items: { lines: string[]; line: number }[] = [];
  let open: string[] | undefined;
  source.split(/\r\n?|\n/).forEach((raw, index) => {
    const line = raw.trim();
    if (!line) return;
    if (open && /^\s/.test(raw)) open.push(raw.replace(/^\s\s?/, "").trimEnd());
    else if (NOT_AN_ENTRY.test(line)) open = undefined;
    else {
      open = [line.replace(BULLET, "")];
      items.push({ lines: open, line: index + 1 });
    }
  });

  const entries: Entry[] = [];
  const damaged: number[] = [];
  for (const { lines, line } of items) {
    const whole = lines.join("\n");
    const stamp = STAMP.exec(whole);
    const text = whole.slice(0, stamp?.index).trim();
    if (DAMAGE.test(text)) damaged.push(line);
    else if (text) entries.push({ text, time: stamp?.[1], file, line });
  }
  return { entries, problems: damaged.length > 0 ? [describeDamage(file, damaged)] : [] };
}

function describeDamage(file: string, lines: readonly number[]): string {
  const which = lines.length > 1 ? `this entry and ${lines.length - 1} more are` : "this entry is";
  return `${file}:${lines[0]}: ${which} damaged or not UTF-8, and left out. Mend the text and save the file as UTF-8.`;
}

/**
 * Adds entries in one write at the end of the file, so parallel writers need no lock. The write starts a new line,
 * so what a killed writer left does not run into it. `texts` have been through `storable`.
 */
export function appendEntries(file: string, title: string, texts: readonly string[], time: number): void {
  if (texts.length === 0) return;
  const stamp = `<!-- ${new Date(time).toISOString()} -->`;
  const items = texts.map((text) => `- ${text.replaceAll("\n", "\n  ")} ${stamp}\n`).join("");
  makePrivateFolder(path.dirname(file));
  const descriptor = fs.openSync(file, "a", PRIVATE_FILE);
  try {
    const isNew = fs.fstatSync(descriptor).size === 0;
    const header = isNew ? `<!-- hookline memory, format ${FORMAT} -->\n# ${storable(title)}\n` : "";
    fs.writeFileSync(descriptor, `${header}\n${items}`);
    fs.fdatasyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** `text` as it is stored and read back: no credentials, control characters or blank lines, and at most `longest`. */
export function storable(text: string, longest = Number.POSITIVE_INFINITY): string {
  const lines = text
    .slice(0, longest + MASKING_MARGIN)
    .split(/\r\n?|[\n\u2028\u2029]/)
    .map((line) => line.replace(/[^\P{Cc}\t]|[\uFFFD\p{Cs}]/gu, "").trimEnd());
  return clip(maskCredentials(lines.filter(Boolean).join("\n").trim()), longest);
}

export function clip(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest - 1).replace(/[\uD800-\uDBFF]$/, "")}…` : text;
}
