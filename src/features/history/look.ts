import fs from "node:fs";
import path from "node:path";
import { withLock } from "../../system/store/lock.js";
import { writePrivate } from "../../system/store/private.js";
import { contentsFolder } from "./store/contents.js";
import { type Store, versionFile } from "./store/store.js";
import { Copier } from "./tree/copy.js";
import { distrustLedger, Ledger, ledgerFile } from "./tree/ledger.js";
import { liesIn } from "./tree/names.js";
import { Pace } from "./tree/pace.js";
import { type Gap, Scan } from "./tree/scan.js";
import { ABSENT, type Sighting, type State } from "./tree/state.js";
import { closeCall, type HeldFile, keepCall, type NamedPath, type OpenCall, openCalls } from "./turns/open.js";
import { type Observed, Suspects } from "./turns/owner.js";
import { changeBetween, recordChanges, recordHeadMoves, withoutGitsOwnWork } from "./turns/record.js";

/** How long a call waits for its files to be saved, a wait for the lock included. */
export const DEADLINE_MS = 30_000;

/** Where no ends are reported, calls stay open to the end of their turn. Past these, the oldest are closed sooner. */
const MOST_OPEN_CALLS = 100;

export interface LookRequest {
  /** Whether to look at the whole project. */
  readonly project?: boolean;
  readonly named?: readonly NamedPath[];
  /** The calls whose end this is. What they name is looked at too. */
  readonly ending?: readonly OpenCall[];
  /** What earlier calls named outside the project need no longer be followed. */
  readonly forgetsOutside?: boolean;
  readonly deadline?: number;
  /** How long, within the deadline, contents may be copied once the differences are known. */
  readonly copyingMs?: number;
}

export interface Look {
  /** What could not be saved, of all that was looked at. */
  readonly gaps: readonly Gap[];
  /** What a path that was looked at is now. */
  readonly sightingOf: (file: string) => Sighting;
}

/** Saves what is new on the disk, and puts each change down to whoever made it. */
export function look(store: Store, request: LookRequest): Promise<Look> {
  const deadline = request.deadline ?? Date.now() + DEADLINE_MS;
  return exclusively(store, () => lookAlone(store, { ...request, deadline }));
}

export function exclusively<Result>(store: Store, work: () => Promise<Result>): Promise<Result> {
  return withLock(ledgerFile(store.own), work);
}

/** `look`, for one who holds the lock. Contents are written first, then journals, then the ledger: a kill loses nothing. */
export async function lookAlone(store: Store, request: LookRequest): Promise<Look> {
  const { project = false, deadline = Date.now() + DEADLINE_MS, copyingMs = Number.POSITIVE_INFINITY } = request;
  prepare(store);
  const open = openCalls(store).sort((a, b) => a.startedAt - b.startedAt);
  const killed = open.filter(({ key, holdsLock }) => holdsLock && key !== request.ending?.[0]?.key);
  const ending = [...(request.ending ?? []), ...killed];
  const surplus = project ? open.slice(0, -MOST_OPEN_CALLS) : [];
  const named = [...(request.named ?? []), ...[...ending, ...surplus].flatMap((call) => call.named)];
  const ledger = new Ledger(store);
  const copier = new Copier(store);
  const scan = new Scan(store, ledger, new Pace(deadline));

  const holding = open.filter(({ held }) => held);
  for (const call of holding) {
    const found = (call.held ?? []).flatMap((file) =>
      scan.follows(file.path) ? takeIn(file, ledger, copier, scan.gaps) : [],
    );
    if (found.length > 0) recordChanges(store, found, new Suspects(store, open.slice(0, open.indexOf(call)), []));
  }

  if (project) scan.addProject();
  for (const { path, isTree = false } of named) scan.addNamed(path, isTree);
  await scan.run();
  const names = new Set(named.map(({ path }) => path));
  const trees = named.flatMap(({ path, isTree }) => (isTree && !liesIn(store.root, path) ? path : []));
  const pace = new Pace(Math.min(deadline, Date.now() + copyingMs));
  const differences = [...scan.differences.values()];
  await copier.saveAll(differences, (file) => names.has(file) || trees.some((tree) => liesIn(file, tree)), pace);

  // Edits take no lock, so some may have begun meanwhile. What they hold comes first, at the next look.
  const endingKeys = ending.map(({ key }) => key);
  const holdNothing = open.filter(({ isOpenEnded }) => isOpenEnded);
  const others = openCalls(store, holdNothing).filter(({ key }) => !endingKeys.includes(key));
  const calls = [...ending, ...others];
  const newcomers = others.filter(({ key, held }) => held && !holding.some((call) => call.key === key));
  const postponed = new Set(newcomers.flatMap(({ held = [] }) => held.map(({ path }) => path)));
  const { gaps } = scan;
  const observed: Observed[] = [];
  for (const { path: file, before, after = before, changedAt } of differences) {
    const isBelowGone = after.state === ABSENT && isGone(scan.differences.get(path.dirname(file)));
    if (!isBelowGone) ledger.set(file, postponed.has(file) ? before : after);
    if (after.state.kind === "unsaved") gaps.push({ path: file, cause: after.state.cause });
    if (!postponed.has(file)) observed.push(...changeBetween(file, before, after, changedAt));
    if (pace.needsPause) await pace.goesOn();
  }

  const suspects = new Suspects(store, calls, endingKeys);
  recordChanges(store, withoutGitsOwnWork(observed, names), suspects);
  if (project) await recordHeadMoves(store, ledger, suspects);
  if (request.forgetsOutside && calls.length === 0) ledger.dropOutside();
  ledger.save(project && !gaps.some(({ cause }) => cause === "late"));
  for (const call of holding) keepCall(store, { ...call, held: undefined });
  for (const { key } of [...killed, ...surplus]) closeCall(store, key);
  // By the next look the ending calls would be closed, and what they did to such a file would be nobody's.
  const isUnsettled = ending.length > 0 && differences.some(({ path }) => postponed.has(path));
  if (isUnsettled && Date.now() < deadline) return lookAlone(store, { ...request, deadline });
  return { gaps, sightingOf: (file) => ledger.get(file) };
}

function prepare({ shared, own }: Store): void {
  if (!fs.existsSync(versionFile(shared))) writePrivate(versionFile(shared), '{"version":1}\n', "w");
  if (!fs.existsSync(contentsFolder(shared)) && fs.existsSync(ledgerFile(own))) distrustLedger(own);
}

/** Whether a folder has become something else. Its listing is then dropped, and must not come back. */
function isGone(difference: { before: Sighting; after?: Sighting } | undefined): boolean {
  return difference?.before.state.kind === "folder" && difference.after?.state.kind !== "folder";
}

function takeIn({ path, content, stamp, isRacy }: HeldFile, ledger: Ledger, copier: Copier, gaps: Gap[]): Observed[] {
  let state: State = ABSENT;
  if (content) {
    const bytes = Buffer.from(content.base64, "base64");
    const hash = copier.saveBytes(bytes);
    state = hash
      ? { kind: "file", mode: content.mode, size: bytes.length, hash }
      : { kind: "unsaved", cause: "full", stamp };
  }
  if (state.kind === "unsaved") gaps.push({ path, cause: state.cause });
  const [before, after] = [ledger.get(path), { state, stamp, isRacy }];
  ledger.set(path, after);
  return changeBetween(path, before, after, stamp?.[0] ?? Date.now());
}
