import fs from "node:fs";
import { type MemoryPlace, readMemoryFile } from "../notes.js";
import { echoes, saysTheSame } from "../stance.js";
import { eraseEntry, eraseInEntry } from "../writing.js";
import { lastingIn } from "./cues.js";
import { journalFiles, stepOf } from "./journal.js";
import { sentencesIn } from "./own-words.js";

/** Takes rules out of all saved work, from which they would come back as a request, a decision or the agent's echo. */
export function withdrawFromWork(place: MemoryPlace, rules: readonly string[]): void {
  if (rules.length === 0) return;
  const isWithdrawn = (text: string) => rules.some((rule) => saysTheSame(rule, text));
  const isEcho = (sentence: string) => rules.some((rule) => echoes(sentence, rule));
  for (const { file, time } of journalFiles(place)) {
    const before = readMemoryFile(file);
    for (const entry of before.entries) {
      const { kind, text } = stepOf(entry);
      const stated = kind === "request" || kind === "decision" ? lastingIn(text).filter(isWithdrawn) : [];
      const echoed = kind === "request" ? [] : allSentencesIn(text).filter(isEcho);
      const sentences = [...stated.map((sentence) => asTypedIn(text, sentence)), ...echoed];
      if (isWithdrawn(text) || sentences.includes(text)) eraseEntry(entry);
      else if (sentences.length > 0) eraseInEntry(entry, sentences);
    }
    // The file's time says when the conversation last worked.
    if (readMemoryFile(file) !== before) fs.utimesSync(file, new Date(time), new Date(time));
  }
}

function allSentencesIn(text: string): string[] {
  return text
    .split("\n")
    .flatMap(sentencesIn)
    .map((each) => each.trim());
}

/** `lastingIn` straightens apostrophes, and puts a list's cue before each item. */
function asTypedIn(text: string, sentence: string): string {
  const straight = text.replaceAll("’", "'");
  const piece = straight.includes(sentence) ? sentence : sentence.replace(/^.*?[:：] /, "");
  const start = straight.indexOf(piece);
  return start < 0 ? piece : text.slice(start, start + piece.length);
}
