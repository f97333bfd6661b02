import { UserError } from "../../model/errors.js";
import { readText } from "../../system/store/read.js";
import { type MemoryEntry, storable } from "./entries.js";
import { entriesOf, idOf, type MemoryPlace, readShelves, type Shelf, shelfFile, shelve, timeOf } from "./notes.js";
import { rank } from "./search/rank.js";
import { areVariants, saysTheSame, takesBack } from "./stance.js";
import { withdrawFromWork } from "./work/withdraw.js";
import { eraseEntry } from "./writing.js";

export const LONGEST_NOTE = 4000;
/** A new note is compared with this many of the nearest, if both are as short as a rule. */
const COMPARED = { notes: 20, longest: 400 };

export interface Remembered {
  readonly id: string;
  /** As stored, with credentials masked. */
  readonly text: string;
  readonly file: string;
  readonly pinned: boolean;
  /** False when the same note was already there. */
  readonly added: boolean;
  /** The notes that it took back, which are now in `replaced.md`. */
  readonly replaced: readonly string[];
}

/** Stores a note, unless it is there already. It is on disk when this returns. */
export function remember(place: MemoryPlace, note: string, { pin = false, now = Date.now() } = {}): Remembered {
  return keep(place, noteText(note), pin ? "pinned" : "notes", now);
}

export function noteText(note: string): string {
  if (note.length > LONGEST_NOTE) {
    throw new UserError(`the note has ${note.length} characters, and the limit is ${LONGEST_NOTE}. Split it up.`);
  }
  const text = storable(note);
  if (!text) throw new UserError("the note is empty.");
  return text;
}

/**
 * A note that takes back a pinned one is pinned in its place. An ordinary note may not do so, since an agent stores
 * those unasked. `text` has been through `storable`.
 */
export function keep(place: MemoryPlace, text: string, wanted: Shelf, now: number): Remembered {
  const entries = entriesOf(readShelves(place));
  const isPinned = ({ file }: MemoryEntry) => file === shelfFile(place, "pinned");
  const twins = entries.filter(
    (entry) => entry.text === text || (wanted === "learned" && saysTheSame(entry.text, text)),
  );
  const takenBack = takenBackBy(text, entries);
  const pinned = takenBack.find(isPinned);
  if (pinned && wanted === "notes") {
    throw new UserError(
      `the note was not stored, since it takes back a pinned one: ${JSON.stringify(pinned.text)}. If the user wants it in that one's place, add --pin.`,
    );
  }
  const shelf = [...twins, ...takenBack].some(isPinned) ? "pinned" : wanted;

  // A rule that is said again after a variant of it has to be the newer of the two.
  const isLatest = (twin: MemoryEntry) =>
    !entries.some((each) => areVariants(each.text, text) && timeOf(each) > timeOf(twin));
  const twin = twins.find((each) => (shelf !== "pinned" || isPinned(each)) && isLatest(each));
  if (!twin) {
    // Throws for a file that cannot be read, since a note added to it would never come back.
    readText(shelfFile(place, shelf));
    // The new entry is written before the old is erased, so that a failure loses neither.
    shelve(place, shelf, [text], now);
    for (const old of twins) eraseEntry(old);
  }
  const replaced = [...new Set(takenBack.map((entry) => entry.text))];
  shelve(place, "replaced", replaced, now);
  for (const old of takenBack) eraseEntry(old);
  withdrawFromWork(place, replaced);

  const stored = twin ?? { text, file: shelfFile(place, shelf) };
  return {
    id: idOf(stored.text),
    text: stored.text,
    file: stored.file,
    pinned: shelf === "pinned",
    added: !twin,
    replaced,
  };
}

export function takenBackBy(text: string, entries: readonly MemoryEntry[]): MemoryEntry[] {
  if (text.length > COMPARED.longest) return [];
  const rules = entries.filter((entry) => entry.text.length <= COMPARED.longest);
  const nearest = rank(text, rules).slice(0, COMPARED.notes);
  return nearest.map(({ entry }) => entry).filter((entry) => takesBack(text, entry.text));
}
