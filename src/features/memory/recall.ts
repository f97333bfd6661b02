import path from "node:path";
import { maskCredentials } from "../../secrets/masker.js";
import type { MemoryEntry } from "./entries.js";
import {
  entriesOf,
  idOf,
  type MemoryFile,
  type MemoryPlace,
  newestFirst,
  readMemoryFile,
  readShelves,
  shelfFile,
} from "./notes.js";
import { rankInContext } from "./search/rank.js";
import { relevantEntries } from "./search/relevance.js";
import { withSearchWords } from "./search/search-words.js";
import { areVariants } from "./stance.js";
import { journalFiles, stepOf } from "./work/journal.js";

export interface Note extends Omit<MemoryEntry, "searchWords"> {
  /** Saved work has none. */
  readonly id?: string;
  readonly pinned: boolean;
}

export interface Recalled {
  readonly notes: readonly Note[];
  /** For the user: why something in the files was left out. */
  readonly problems: readonly string[];
}

/**
 * Searches the notes and then the saved work, best first. With a blank query, gives the pinned notes and then the
 * newest. Writes nothing.
 */
export function recall(place: MemoryPlace, query: string, { limit = 10 } = {}): Recalled {
  const shelves = readShelves(place);
  if (!query.trim()) {
    const lastFirst = shelves.flatMap(({ entries }) => entries.toReversed());
    return recalled(place, shelves, lastFirst, limit);
  }
  const journals = journalFiles(place).map(({ file }) => readMemoryFile(file, place.roots));
  const notes = search(query, withSearchWords(place, entriesOf(shelves)));
  const noted = new Set(notes.map(({ text }) => text));
  const work = search(query, entriesOf(journals)).filter((entry) => !noted.has(stepOf(entry).text));
  return recalled(place, [...shelves, ...journals], [...notes, ...work], limit);
}

/** The notes that are worth adding to a prompt unasked. Saved work never is. */
export function relevantNotes(place: MemoryPlace, prompt: string, limit: number): Recalled {
  const shelves = readShelves(place);
  const entries = withSearchWords(place, entriesOf(shelves));
  // A note's latest variant may be the one in force, whether or not the prompt holds the words in which they differ.
  const found = relevantEntries(prompt, entries, limit).flatMap((note) => {
    const [latest = note] = [note, ...entries.filter(({ text }) => areVariants(text, note.text))].sort(newestFirst);
    return [latest, note];
  });
  return recalled(place, shelves, found, limit);
}

/** Matches by words, then by plain text, which finds a single character or a piece of a name. */
function search(query: string, entries: readonly MemoryEntry[]): MemoryEntry[] {
  const piece = query.trim().toLowerCase();
  const holdingPiece = entries.filter(({ text }) => text.toLowerCase().includes(piece));
  return [...rankInContext(query, entries), ...holdingPiece];
}

function recalled(
  place: MemoryPlace,
  files: readonly MemoryFile[],
  found: readonly MemoryEntry[],
  limit: number,
): Recalled {
  const pinnedFile = shelfFile(place, "pinned");
  const pinned = new Map(readMemoryFile(pinnedFile).entries.map((entry) => [entry.text, entry]));
  const notes = new Map<string, Note>();
  for (const entry of found) {
    if (notes.size >= limit) break;
    const { text, time, file, line } = pinned.get(entry.text) ?? entry;
    const id = path.dirname(file) === path.dirname(pinnedFile) ? idOf(text) : undefined;
    // A person may have typed a credential into the file.
    notes.set(text, { id, text: maskCredentials(text), time, file, line, pinned: pinned.has(text) });
  }
  return { notes: [...notes.values()], problems: files.flatMap(({ problems }) => problems) };
}
