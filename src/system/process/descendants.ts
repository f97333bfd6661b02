import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { attempt } from "../../model/errors.js";

const LISTING_MS = 2000;

type ProcessRow = readonly [pid: number, parent: number, group: number, session?: number];

/** The process groups of all that descends from `groups`. `timeout`, `setsid` and job control each make a new one. */
export function groupsUnder(groups: readonly number[]): number[] {
  const rows = processRows();
  const found = new Set(groups);
  const members = new Set<number>();
  for (let size = -1; size !== members.size; ) {
    size = members.size;
    for (const [pid, parent, group, session = group] of rows) {
      // An orphan has lost its parent, and is known by its session.
      if (!members.has(parent) && !found.has(group) && !found.has(session)) continue;
      members.add(pid);
      found.add(group);
    }
  }
  return [...found].filter((group) => group > 1);
}

/** The same for a shell, which prints each group under `$leader` as an argument for `kill`. */
export const GROUPS_UNDER_LEADER = `ps -A -o pid= -o ppid= -o pgid= | awk -v leader="$leader" '
  { up[$1] = $2; group[$1] = $3 }
  END { for (p in up) { q = p + 0; while (q > 1 && q != leader) q = up[q] + 0; if (q == leader) print "-" group[p] } }'`;

/** This process and those that it descends from. */
export function ownLineage(): Set<number> {
  const parents = new Map(processRows().map(([pid, parent]) => [pid, parent]));
  const lineage = new Set([process.pid]);
  for (const pid of lineage) lineage.add(parents.get(pid) ?? pid);
  return lineage;
}

function processRows(): ProcessRow[] {
  return attempt(process.platform === "linux" ? rowsFromProc : rowsFromPs) ?? [];
}

/** Many containers have no `ps`. */
function rowsFromProc(): ProcessRow[] {
  // That of another namespace has other processes under the same numbers.
  if (fs.readlinkSync("/proc/self") !== String(process.pid)) return [];
  return fs.readdirSync("/proc").flatMap((name): ProcessRow[] => {
    const stat = /^\d+$/.test(name) && attempt(() => fs.readFileSync(`/proc/${name}/stat`, "utf8"));
    if (!stat) return [];
    const [, parent, group, session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return [[Number(name), Number(parent), Number(group), Number(session)]];
  });
}

function rowsFromPs(): ProcessRow[] {
  const columns = ["-o", "pid=", "-o", "ppid=", "-o", "pgid="];
  const table = execFileSync("/bin/ps", ["-A", ...columns], { encoding: "utf8", timeout: LISTING_MS });
  return Array.from(table.matchAll(/(\d+) +(\d+) +(\d+)/g), ([, pid, parent, group]) => [
    Number(pid),
    Number(parent),
    Number(group),
  ]);
}
