// An agent's sandbox may keep `hookline remember` from writing, but hooks run outside it. The hook before the call
// leaves a key; the command prints its note under that key; the hook after the call finds it in the output and stores
// it. So only a command that really ran stores anything, with its text as the shell expanded it.
import fs from "node:fs";
import path from "node:path";
import { codeOf, messageOf } from "../../model/errors.js";
import { isObject, parseObject } from "../../model/json.js";
import { withCure } from "../../system/store/access.js";
import { writePrivate } from "../../system/store/private.js";
import { readText, statOf } from "../../system/store/read.js";
import { type MemoryPlace, shelfFile } from "./notes.js";
import { remember } from "./remember.js";

/** Long enough for a person to answer the agent's permission prompt. */
const KEY_LIFETIME_MS = 60 * 60 * 1000;
const MARK = "hookline-note";
const HIDES_ERRORS = /[2&*]>|\|&/;
const UNSEEN =
  "Hookline stored no new note from this command. In a sandbox, run `hookline remember` without redirecting its output.";

/** Before a call that may run `hookline remember`. Parallel calls share the project's key. */
export function expectHandover(place: MemoryPlace, now: number): void {
  const file = keyFile(place);
  try {
    writePrivate(file, crypto.randomUUID(), "wx");
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
  fs.utimesSync(file, now / 1000, now / 1000);
}

/** What a command that may not write prints for the hook. Undefined if no hook is waiting for it. */
export function handoverLine(place: MemoryPlace, text: string, pin: boolean, now: number): string | undefined {
  const file = keyFile(place);
  if (now - (statOf(file)?.mtimeMs ?? 0) > KEY_LIFETIME_MS) return undefined;
  return `${MARK} ${readText(file)} ${JSON.stringify({ text, pin })}`;
}

/** Stores the notes in a call's output, and says for each what became of it. */
export function takeHandovers(place: MemoryPlace, command: string, response: unknown, now: number): string[] {
  const key = readText(keyFile(place));
  if (key === undefined) return [];
  const lines = textsIn(response).flatMap((text) => text.split(`${MARK} ${key} `).slice(1));
  if (lines.length === 0) return wasHidden(place, command) ? [UNSEEN] : [];
  return [...new Set(lines.map((rest) => rest.split(/[\r\n]/, 1)[0] ?? ""))].map((line) => {
    const note = parseObject(line);
    if (typeof note?.text !== "string") {
      return "Hookline did not store a note, because the command's output was cut. Run `hookline remember` by itself.";
    }
    try {
      const { text } = remember(place, note.text, { pin: note.pin === true, now });
      return `Hookline stored the note ${JSON.stringify(text.slice(0, 80))}. There is no need to repeat the command.`;
    } catch (error) {
      return `Hookline could not store the note: ${messageOf(withCure(error, place.roots))}`;
    }
  });
}

/** Whether a command that hides its errors left the notes as they were when it started. */
function wasHidden(place: MemoryPlace, command: string): boolean {
  if (!HIDES_ERRORS.test(command)) return false;
  const changedAt = (file: string) => statOf(file)?.mtimeMs ?? 0;
  const lastStored = Math.max(changedAt(shelfFile(place, "notes")), changedAt(shelfFile(place, "pinned")));
  return lastStored < changedAt(keyFile(place));
}

function keyFile({ project, roots }: MemoryPlace): string {
  return path.join(roots.state, "handover", project.id);
}

/** Each agent wraps a command's output in its own way. */
function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(textsIn) : [];
}
