import path from "node:path";
import { messageOf } from "../../model/errors.js";
import type { Project, Roots } from "../../model/roots.js";
import { withCure } from "../../system/store/access.js";
import { digest } from "../../system/store/digest.js";
import { readText } from "../../system/store/read.js";
import { type MemoryEntry, parseEntries } from "./entries.js";
import { appendEntries } from "./writing.js";

const MOST_FILES_KEPT = 256;
const ID_LENGTH = 8;

export interface MemoryPlace {
  readonly project: Project;
  readonly roots: Roots;
}

/** The files of notes. `learned` holds what Hookline picked out of conversations by itself. */
const SHELVES = {
  pinned: "Pinned notes",
  notes: "Notes",
  learned: "Decisions picked out of conversations",
  replaced: "Notes that a later one took back",
} as const;

export type Shelf = keyof typeof SHELVES;

export const SHELVES_IN_FORCE: readonly Shelf[] = ["pinned", "notes", "learned"];

export interface MemoryFile {
  readonly entries: readonly MemoryEntry[];
  /** For the user: why something in it was left out. */
  readonly problems: readonly string[];
}

export function memoryFolder({ project, roots }: MemoryPlace): string {
  return path.join(roots.data, "memory", project.id);
}

export function shelfFile(place: MemoryPlace, shelf: Shelf): string {
  return path.join(memoryFolder(place), `${shelf}.md`);
}

export function readShelves(place: MemoryPlace): MemoryFile[] {
  return SHELVES_IN_FORCE.map((shelf) => readMemoryFile(shelfFile(place, shelf), place.roots));
}

export function entriesOf(files: readonly MemoryFile[]): MemoryEntry[] {
  return files.flatMap(({ entries }) => entries);
}

/** What `hookline forget` takes. */
export function idOf(text: string): string {
  return digest(text).slice(0, ID_LENGTH);
}

/** For sorting. An entry written by hand has no time, and counts as the oldest. */
export function newestFirst(first: MemoryEntry, second: MemoryEntry): number {
  return timeOf(second) - timeOf(first);
}

export function timeOf({ time }: MemoryEntry): number {
  return Date.parse(time ?? "") || 0;
}

const kept = new Map<string, { source: string; parsed: MemoryFile }>();

/** Always reads the file, so an edit counts at once. While its text is the same, gives the same object. */
export function readMemoryFile(file: string, roots?: Roots): MemoryFile {
  try {
    const source = readText(file) ?? "";
    const known = kept.get(file);
    if (known?.source === source) return known.parsed;
    const parsed = parseEntries(source, file);
    if (kept.size >= MOST_FILES_KEPT) kept.clear();
    kept.set(file, { source, parsed });
    return parsed;
  } catch (error) {
    return { entries: [], problems: [messageOf(withCure(error, roots))] };
  }
}

export function shelve(place: MemoryPlace, shelf: Shelf, texts: readonly string[], now: number): void {
  appendEntries(shelfFile(place, shelf), `${SHELVES[shelf]} for ${place.project.mainRoot}`, texts, now);
}
