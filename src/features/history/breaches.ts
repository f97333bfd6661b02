import { Disk } from "../../effects/disk.js";
import { slashed } from "../../effects/paths.js";
import { fewInLine } from "../../model/shorten.js";
import type { Verdict } from "../../model/verdict.js";
import type { EventSite } from "../feature.js";
import { ProtectedPaths } from "../guard/protected-paths.js";
import { isOn } from "../guard/switches.js";
import type { Store } from "./store/store.js";
import { nameInMessage } from "./tree/names.js";
import { makesCommit } from "./tree/reflog.js";
import { append } from "./turns/journal.js";
import { type Change, isOfFolder, kindOf, readTurn, type Turn } from "./turns/turn.js";
import { undoCommand } from "./undo/command.js";

export const BREACH = "breach";
const MOST_NAMED = 10;

/** Reports, once each, the `read_only` and secret files that a turn's calls changed after all: all calls', or one's. */
export function reportBreaches(store: Store, id: string, site: EventSite, call?: string): Verdict {
  const turn = readTurn(store, id);
  if (!turn) return {};
  const reported = new Set(turn.facts.flatMap(({ name, data }) => (name === BREACH ? (data?.paths as string[]) : [])));
  const excused = excusedCalls(turn);
  const paths = new ProtectedPaths(site, new Disk());
  const breaches = turn.changes
    .filter(({ calls }) => calls.some((key) => (call ?? key) === key && !excused.has(key)))
    .filter((change) => !reported.has(change.path) && !isOfFolder(change) && isProtected(change, paths, site));
  if (breaches.length === 0) return {};

  const names = breaches.map((each) => `${nameInMessage(each.path, store.root)} (${kindOf(each)})`);
  const files = breaches.map(({ path }) => path);
  const command = undoCommand(id, {
    paths: breaches.length > MOST_NAMED ? [] : files,
    force: breaches.some(({ isCertain }) => !isCertain),
  });
  const summary = `A call changed what is read-only or secret: ${fewInLine(names, MOST_NAMED)}.`;
  append(store, id, { type: "fact", name: BREACH, summary, needsAttention: true, call, data: { paths: files } });
  return {
    notices: [`Hookline: ${summary} To restore it: ${command}`],
    context: [`Hookline: ${summary} Do not run that call again. Tell the user, who can restore it with: ${command}`],
  };
}

/** Those that the user let through although they name such a file, and those that brought another commit's files. */
function excusedCalls({ calls, headMoves }: Turn): Set<string | undefined> {
  return new Set([
    ...calls.flatMap(({ key, rule }) => (rule?.startsWith("path.") ? key : [])),
    ...headMoves.flatMap((move) => (makesCommit(move) ? [] : (move.call ?? []))),
  ]);
}

function isProtected({ path, before }: Change, paths: ProtectedPaths, { policy }: EventSite): boolean {
  const findings = paths.findingsFor({ kind: "write", path: slashed(path), real: slashed(path), recursive: false });
  // A script may well make a key or an .env of its own.
  return findings.some(({ source }) => source || (before.kind !== "absent" && isOn("path.secret", policy)));
}
