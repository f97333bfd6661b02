import { fewInLine } from "../../../model/shorten.js";
import { post } from "../../../system/store/mailbox.js";
import { sessionFolder } from "../../../system/store/session.js";
import { exclusively, look, lookAlone } from "../look.js";
import { Contents, DamagedCopy } from "../store/contents.js";
import type { Store } from "../store/store.js";
import { distrustLedger } from "../tree/ledger.js";
import { nameInMessage } from "../tree/names.js";
import { Pace } from "../tree/pace.js";
import { isSame, type State } from "../tree/state.js";
import { newTurnId } from "../turns/conversation.js";
import { append, turnIds } from "../turns/journal.js";
import { closeCall, keepCall, type OpenCall, openCalls, runningTurns } from "../turns/open.js";
import { isOfFolder, originOf, readTurns, type Turn } from "../turns/turn.js";
import { assertChanged, lastSkipped, latestToUndo, SKIPPED, turnCalled } from "./choose.js";
import { CHANGED_SINCE, changesWished, type Move, type Plan, planFor, type Wish } from "./plan.js";
import { restore } from "./restore.js";

/** What stands for the agent in the record of an undo. */
const UNDOER = "hookline";
const MOST_TOLD = 40;
const NO_DEADLINE = Number.POSITIVE_INFINITY;

export interface UndoRequest extends Wish {
  /** Without it, the latest turn that has not been undone. */
  readonly id?: string;
}

export interface Proposal extends Plan {
  readonly turn: Turn;
  readonly wish: Wish;
}

export interface Undone extends Proposal {
  /** Undoing this takes the undo back. */
  readonly id: string;
  /** Some of the moves that were planned could not be made. */
  readonly hasFailures: boolean;
}

/** Newest first, with what running and interrupted calls have done so far. */
export async function turnsUpToDate(store: Store): Promise<Turn[]> {
  const calls = openCalls(store);
  if (calls.length > 0 || runningTurns(store).length > 0)
    await look(store, { project: true, named: calls.flatMap(({ named }) => named) });
  return readTurns(store);
}

/** Undefined if there is nothing to undo. It changes nothing in the project. */
export async function proposeUndo(store: Store, { id, ...request }: UndoRequest): Promise<Proposal | undefined> {
  if (turnIds(store).length === 0 && id === undefined) return undefined;
  const turns = await turnsUpToDate(store);
  const called = id === undefined ? undefined : turnCalled(id, turns);
  assertChanged(request.paths, called ? [called] : turns, store.root, called?.id);
  const insisted = request.force && !called ? lastSkipped(turns, request.paths) : undefined;
  const turn = called ?? insisted?.turn ?? latestToUndo(turns, request.paths);
  const wish = { ...request, paths: insisted?.paths ?? request.paths };
  return turn && { turn, wish, ...(await exclusively(store, () => planAlone(store, turn, wish))) };
}

/** Makes the moves that the user has seen, as far as they still hold. */
export function carryOut(store: Store, shown: Proposal): Promise<Undone> {
  return exclusively(store, async () => {
    const { turn, wish } = shown;
    const plan = agreed(await planAlone(store, turn, wish), shown);
    const id = newTurnId();
    const undoes = { turn: turn.id, paths: wish.paths.length > 0 ? wish.paths : undefined };
    append(store, id, { type: "began", agent: UNDOER, session: "", request: "", undoes });
    // As a call, it has its changes recorded like any other's, by the next look if it is killed.
    const named = plan.moves.map(({ path }) => ({ path }));
    const call: OpenCall = {
      key: id,
      turn: id,
      conversation: UNDOER,
      startedAt: Date.now(),
      phase: "running",
      named,
      holdsLock: true,
    };
    keepCall(store, call);
    const failed = await restore(plan.moves, new Contents(store.shared));
    await lookAlone(store, { ending: [call], deadline: NO_DEADLINE });
    closeCall(store, call.key);

    const skipped = [...plan.skipped, ...failed];
    const unmade = new Set(failed.map(({ path }) => path));
    const moves = plan.moves.filter(({ path }) => !unmade.has(path));
    if (skipped.length > 0) append(store, id, { type: "fact", name: SKIPPED, summary: `${skipped.length} skipped` });
    // One that failed in part is tried again by the next `hookline undo`.
    if (failed.length === 0) append(store, id, { type: "ended" });
    tellModel(store, turn, moves);
    return { id, turn, wish, moves, skipped, hasFailures: failed.length > 0 };
  });
}

/** Saves the present first, and makes sure of every copy that the undo, or an undo of it, would need. */
async function planAlone(store: Store, turn: Turn, wish: Wish): Promise<Plan> {
  const contents = new Contents(store.shared);
  const changes = changesWished(turn, wish);
  const savePresent = () =>
    lookAlone(store, { project: true, named: changes.map(({ path }) => ({ path })), deadline: NO_DEADLINE });
  let present = await savePresent();
  const states = changes.flatMap(({ path, before, ownSince = before }) => [
    before,
    ownSince,
    present.sightingOf(path).state,
  ]);
  if (await discardDamaged(states, contents)) {
    distrustLedger(store.own);
    present = await savePresent();
  }
  return planFor(turn, wish, present.sightingOf, contents);
}

async function discardDamaged(states: readonly State[], contents: Contents): Promise<boolean> {
  const pace = new Pace(NO_DEADLINE);
  let isDamaged = false;
  for (const hash of new Set(states.flatMap((state) => (state.kind === "file" ? state.hash : [])))) {
    await pace.goesOn();
    try {
      contents.read(hash, () => {});
    } catch (error) {
      if (!(error instanceof DamagedCopy)) throw error;
      contents.discard(hash);
      isDamaged = true;
    }
  }
  return isDamaged;
}

function agreed({ moves, skipped }: Plan, shown: Plan): Plan {
  const seen = new Map(shown.moves.map(({ path, from }) => [path, from.state]));
  const isAsShown = ({ path, from }: Move) => isSame(from.state, seen.get(path) ?? { kind: "ignored" });
  const others = moves.filter((move) => !isAsShown(move));
  return {
    moves: moves.filter(isAsShown),
    skipped: [...skipped, ...others.map(({ path }) => ({ path, reason: CHANGED_SINCE }))],
  };
}

/** Every conversation that has worked here since may be building on what has gone. */
function tellModel(store: Store, undone: Turn, moves: readonly Move[]): void {
  const files = moves.filter(({ from, to }) => !isOfFolder({ before: from.state, after: to }));
  if (files.length === 0) return;
  const turns = readTurns(store);
  const { startedAt } = originOf(undone, turns);
  const names = files.map(
    ({ path, to }) => `${nameInMessage(path, store.root)} (${to.kind === "absent" ? "removed" : "restored"})`,
  );
  const text =
    `The user ran \`hookline undo\`, which took back ${undone.undoes ? "an earlier undo" : "the changes of an earlier turn"}: ` +
    `${fewInLine(names, MOST_TOLD)}. Read these files again before you rely on them, and do not redo that work unless asked.`;
  const since = turns.filter((turn) => !turn.undoes && (turn.endedAt ?? turn.changedAt) >= startedAt);
  const folders = since.map(({ agent, session }) => sessionFolder(store.roots, { agent, sessionId: session }));
  for (const folder of new Set(folders)) post(folder, "context", text);
}
