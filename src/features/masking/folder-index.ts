import fs from "node:fs";
import path from "node:path";
import { attempt } from "../../model/errors.js";
import { writePrivate } from "../../system/store/private.js";
import { entriesIn, readRecord } from "../../system/store/read.js";

export const MOST_FOLDERS = 50_000;
/** The folders nearest to the top are looked at for every search, and the others once in this time or on request. */
const NEAREST_FOLDERS = 64;
const THOROUGH_EVERY_MS = 30_000;
/** A folder that changed this recently may change again and keep its time. */
const SETTLED_MS = 2000;
/** A tree this small is listed sooner than its index is read. */
const FEWEST_INDEXED = 16;

/** When a folder last changed, the names of its folders, and those of its wanted files. */
type Listing = readonly [changed: number, folders: readonly string[], files: readonly string[]];

interface Index {
  readonly listings: Readonly<Record<string, Listing>>;
}

/** The folders that a search has not looked at, and a time before which it knows all that happened in them. */
export interface Unchecked {
  readonly folders: number;
  readonly since: number;
}

interface Found {
  readonly files: readonly string[];
  readonly isWhole: boolean;
  readonly unchecked?: Unchecked;
}

/** The last search's result, with what shows that it still holds. It spares most events reading the index. */
interface Summary extends Found {
  readonly thoroughAt: number;
  readonly nearest: readonly (readonly [folder: string, changed: number])[];
}

export interface Search {
  readonly root: string;
  readonly isWanted: (file: string) => boolean;
  readonly isSkipped: (folderName: string) => boolean;
  /** Stands for the two tests. An index that was made for another question is not used. */
  readonly question: string;
  /** It holds names and times, and can be lost. */
  readonly indexFile: string;
  /** No folder is taken on trust. */
  readonly isThorough: boolean;
}

/** The wanted files in a tree, nearest first. Only the folders that have changed since the last search are listed. */
export function findFiles(search: Search): Found {
  const now = Date.now();
  const summaryFile = `${search.indexFile}.summary`;
  const last = recall<Summary>(summaryFile, search);
  const isThorough = search.isThorough || !last || now < last.thoroughAt || now - last.thoroughAt > THOROUGH_EVERY_MS;
  if (!isThorough && last.nearest.every(([folder, changed]) => changeOf(`${search.root}/${folder}`) === changed))
    return last;

  const index = recall<Index>(search.indexFile, search);
  const listings: Record<string, Listing> = {};
  const [files, queue] = [[] as string[], ["."]];
  for (const [position, folder] of queue.entries()) {
    if (position >= MOST_FOLDERS) break;
    const earlier = index?.listings[folder];
    const isTakenOnTrust = earlier && !isThorough && position >= NEAREST_FOLDERS;
    const listing = isTakenOnTrust ? earlier : refreshed(`${search.root}/${folder}`, earlier, search, now);
    listings[folder] = listing;
    for (const name of listing[1]) queue.push(`${folder}/${name}`);
    for (const name of listing[2]) files.push(path.join(search.root, folder, name));
  }
  const found = { files, isWhole: queue.length <= MOST_FOLDERS };
  if (queue.length < FEWEST_INDEXED) return found;
  const nearest = queue.slice(0, NEAREST_FOLDERS).map((folder) => [folder, listings[folder]?.[0] ?? -1] as const);
  const thoroughAt = isThorough ? now : last.thoroughAt;
  const folders = queue.length - nearest.length;
  const unchecked = folders > 0 ? { folders, since: thoroughAt - SETTLED_MS } : undefined;
  if (queue.some((folder) => listings[folder] !== index?.listings[folder]))
    keep<Index>(search.indexFile, search, { listings });
  keep<Summary>(summaryFile, search, { ...found, unchecked, thoroughAt, nearest });
  return isThorough ? found : { ...found, unchecked };
}

function refreshed(
  folder: string,
  earlier: Listing | undefined,
  { isWanted, isSkipped }: Search,
  now: number,
): Listing {
  const changed = changeOf(folder);
  if (earlier?.[0] === changed) return earlier;
  const entries = entriesIn(folder);
  return [
    now - changed > SETTLED_MS ? changed : -1,
    entries.filter((entry) => entry.isDirectory() && !isSkipped(entry.name)).map(({ name }) => name),
    entries.filter((entry) => !entry.isDirectory() && isWanted(path.join(folder, entry.name))).map(({ name }) => name),
  ];
}

function changeOf(folder: string): number {
  return attempt(() => fs.statSync(folder).ctimeMs) ?? 0;
}

/** Parallel writers may leave it damaged, and it then counts as missing. */
function recall<Kept>(file: string, { question }: Search): Kept | undefined {
  const record = attempt(() => readRecord(file));
  return record?.question === question ? (record as Kept) : undefined;
}

function keep<Kept>(file: string, { question }: Search, kept: Kept): void {
  attempt(() => writePrivate(file, JSON.stringify({ question, ...kept }), "w"));
}
