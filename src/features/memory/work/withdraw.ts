import fs from "node:fs";
import { type MemoryPlace, readMemoryFile } from "../notes.js";
import { saysTheSame } from "../stance.js";
import { eraseEntry, eraseInEntry } from "../writing.js";
import { lastingIn } from "./cues.js";
import { journalFiles, stepOf } from "./journal.js";

/** Takes rules out of all saved work, from which they would come back as a conversation's request or decision. */
export function withdrawFromWork(place: MemoryPlace, rules: readonly string[]): void {
  if (rules.length === 0) return;
  const isWithdrawn = (text: string) => rules.some((rule) => saysTheSame(rule, text));
  for (const { file, time } of journalFiles(place)) {
    const before = readMemoryFile(file);
    for (const entry of before.entries) {
      const { kind, text } = stepOf(entry);
      if (kind !== "request" && kind !== "decision") continue;
      const sentences = lastingIn(text)
        .filter(isWithdrawn)
        .map((sentence) => asTypedIn(text, sentence));
      if (isWithdrawn(text)) eraseEntry(entry);
      else if (sentences.length > 0) eraseInEntry(entry, sentences);
    }
    // The file's time says when the conversation last worked.
    if (readMemoryFile(file) !== before) fs.utimesSync(file, new Date(time), new Date(time));
  }
}

/** `lastingIn` straightens apostrophes, and puts a list's cue before each item. */
function asTypedIn(text: string, sentence: string): string {
  const straight = text.replaceAll("’", "'");
  const piece = straight.includes(sentence) ? sentence : sentence.replace(/^.*?[:：] /, "");
  const start = straight.indexOf(piece);
  return start < 0 ? piece : text.slice(start, start + piece.length);
}
