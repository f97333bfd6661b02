import { Briefing } from "./briefing.js";
import { type MemoryPlace, newestFirst, readMemoryFile, shelfFile } from "./notes.js";

/** Of the room that a start has once the instructions are in. */
const SHARE_OF_ROOM = 0.6;
/** What the instructions take, about. */
const INSTRUCTION_BYTES = 500;
const USUAL_CONTEXT_LIMIT = 10_000;

/** Adds the pinned notes, newest first. Gives those that fit, and what the user should know of the others. */
export function addPinned(briefing: Briefing, place: MemoryPlace, now: number) {
  const file = shelfFile(place, "pinned");
  const { entries, problems } = readMemoryFile(file, place.roots);
  const notes = [...new Map(entries.map((entry) => [entry.text, entry])).values()].sort(newestFirst);
  const given = briefing.addNotes("Pinned notes:", notes, now, SHARE_OF_ROOM);
  const left = notes.length - given.length;
  const overflow = `${left} of ${notes.length} pinned notes do not fit at the start of a conversation, and the oldest are left out. Shorten them in ${file}, or remove some with \`hookline forget\`.`;
  return { given, problems: left > 0 ? [...problems, overflow] : problems };
}

/** What the start of a conversation would say of the pinned notes, in an agent with the usual room. */
export function pinnedProblems(place: MemoryPlace, now: number): readonly string[] {
  const briefing = new Briefing({ capabilities: { contextLimit: USUAL_CONTEXT_LIMIT }, verdictSoFar: {} });
  briefing.add("", [" ".repeat(INSTRUCTION_BYTES)]);
  return addPinned(briefing, place, now).problems;
}
