import fs from "node:fs";
import { messageOf } from "../../../model/errors.js";
import { withCure } from "../../../system/store/access.js";
import type { PolicySite } from "../../feature.js";
import { contentsIn, holdersIn } from "./inventory.js";
import { historyFolder } from "./layout.js";
import { freeBytes, SHARE_FOR_PROJECTS } from "./room.js";
import { isTooWide, MEGABYTE, type Store, storeOf } from "./store.js";

const CLEAR = "`hookline history --clear`";

export interface HistoryHealth {
  readonly folder: string;
  /** In a sentence. Missing until something has been saved. */
  readonly size?: string;
  readonly problems: readonly { readonly message: string; readonly fix?: string }[];
}

export function historyHealth(site: PolicySite): HistoryHealth {
  const folder = historyFolder(site.roots);
  try {
    return { folder, ...examine(storeOf(site)) };
  } catch (error) {
    return { folder, problems: [{ message: `The history cannot be used: ${messageOf(withCure(error, site.roots))}` }] };
  }
}

function examine(store: Store): Omit<HistoryHealth, "folder"> {
  const { shared, limits } = store;
  // Throws if it is no folder, or closed to the user.
  if (fs.existsSync(shared)) fs.accessSync(`${shared}/.`, fs.constants.W_OK);
  const [holders, contents] = [holdersIn(shared), contentsIn(shared)];
  if (holders.length === 0) return { problems: [] };
  const bytes = [...holders, ...contents].reduce((sum, each) => sum + each.bytes, 0);
  const present = new Set(contents.map(({ hash }) => hash));
  const own = holders.filter((holder) => holder.own === store.own);
  const missing = new Set(own.flatMap(({ hashes }) => [...hashes].filter((hash) => !present.has(hash))));
  const problems = [
    missing.size > 0 && {
      message: `Saved copies are missing (${missing.size}), so some turns cannot be undone in full.`,
      fix: `${CLEAR} starts afresh.`,
    },
    bytes >= limits.totalBytes * SHARE_FOR_PROJECTS && {
      message: "The store is so full that only the files which a call names are saved.",
      fix: `Raise \`max_megabytes\` under [history], or run ${CLEAR}.`,
    },
    freeBytes(shared) < limits.freeBytes && {
      message: "The disk has less free space than `min_free_megabytes` under [history], so nothing is saved.",
      fix: "Free some space.",
    },
    isTooWide(store.root, store) && {
      message: "This folder is too wide to be saved as a project, so only the files that a call names are.",
      fix: "Start the agent in a project's own folder.",
    },
  ].filter((problem) => problem !== false);
  const turns = own.filter(({ isLedger }) => !isLedger).length;
  const megabytes = (count: number) => Math.ceil(count / MEGABYTE);
  const size = `The history holds ${megabytes(bytes)} of ${megabytes(limits.totalBytes)} MB. Turns of this project: ${turns}.`;
  return { size, problems };
}
