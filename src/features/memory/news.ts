import { maskCredentials } from "../../secrets/masker.js";
import { statOf } from "../../system/store/read.js";
import { clip, type MemoryEntry } from "./entries.js";
import { idOf, type MemoryPlace, readMemoryFile, SHELVES_IN_FORCE, type Shelf, shelfFile, timeOf } from "./notes.js";

const MOST_NAMED = 5;
const LONGEST_QUOTE = 200;
/** A file's time of change can be this much earlier than the clock that stamped its entry. */
const COARSEST_FILE_TIME_MS = 2000;

/** For the user: the notes that were made or taken back from `time` on, by whichever way. */
export function newsSince(place: MemoryPlace, time: number): string[] {
  const storedOn = (shelf: Shelf) => {
    const file = shelfFile(place, shelf);
    if ((statOf(file)?.mtimeMs ?? 0) < time - COARSEST_FILE_TIME_MS) return [];
    return readMemoryFile(file).entries.filter((entry) => timeOf(entry) >= time);
  };
  const made = SHELVES_IN_FORCE.flatMap(storedOn);
  return [
    ...made.slice(0, MOST_NAMED).map((note) => `noted ${quote(note)} To remove it: hookline forget ${idOf(note.text)}`),
    ...(made.length > MOST_NAMED
      ? [`${made.length - MOST_NAMED} more notes were made. \`hookline recall\` lists them.`]
      : []),
    ...storedOn("replaced").map((note) => `a new note has taken back ${quote(note)}, which is now in ${note.file}.`),
  ];
}

function quote({ text }: MemoryEntry): string {
  return JSON.stringify(clip(maskCredentials(text), LONGEST_QUOTE));
}
