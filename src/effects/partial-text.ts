import type { Access } from "../model/effect.js";
import type { Action, Language } from "./action.js";

/** Stands in a text for a part that cannot be worked out, so that `profile/{name}.md` still has a known folder. */
export const HOLE = "\uFDD0";
/** Marks a text whose wildcards are live: it stands for each file that it matches. */
export const WILD = "\uFDD1";

/** Follows a pattern, before each pattern for the names that it leaves out. */
export const EXCEPT = "\uFDD2";

const UNKNOWN_VARIABLE: Partial<Record<Language, string>> = { powershell: "${unknown_}", cmd: "%unknown_%" };

export const plain = (text: string): string => text.replaceAll(WILD, "");

export const known = (text: string | undefined): string | undefined =>
  text === undefined || text.includes(HOLE) ? undefined : plain(text);

export const wild = (pattern: string): string => plain(pattern).replace(/[*?[]/, `${WILD}$&`);

/** Some of the files that a pattern matches, without knowing which. */
export function narrowed(text: string): string {
  if (!text.includes(WILD)) return text;
  const some = wild(plain(text.split(EXCEPT)[0] ?? "").replace(/(?<=^|\/)\*+(?=\/|$)/g, HOLE));
  return some.startsWith(HOLE) ? `./${some}` : some;
}

export const baseName = (path: string): string => path.split("/").findLast(Boolean) ?? "";

export function parentOf(path: string): string {
  if (/(?:^|\/)\.\.?$/.test(path)) return `${path}/..`;
  const slash = path.lastIndexOf("/", path.length - 2);
  return slash < 0 ? (path.includes(HOLE) ? HOLE : ".") : path.slice(0, slash) || "/";
}

function pathOf(text: string | undefined): string | undefined {
  if (!text || text.startsWith(HOLE)) return undefined;
  return plain(text).replaceAll(HOLE, "…").replaceAll("\\", "/");
}

const globOf = (text: string | undefined) => (text?.includes(WILD) && pathOf(text) ? { glob: true } : {});

export function fileAction(access: Access, path: string | undefined, recursive = false): Action {
  // Every file at every depth is the tree itself.
  if (path?.includes(WILD) && /(?:^|\/)\*\*\/\*$/.test(plain(path))) {
    const folder = plain(path).slice(0, -"**/*".length);
    return fileAction(access, wild(access === "delete" ? `${folder}*` : folder || "."), true);
  }
  return { kind: "file", access, path: pathOf(path), recursive, ...globOf(path) };
}

export function transferAction(kind: "copy" | "move", from?: string, to?: string, recursive = false): Action {
  return { kind, from: pathOf(from), to: pathOf(to?.includes(WILD) ? narrowed(to) : to), recursive, ...globOf(from) };
}

export const chdirAction = (path: string | undefined): Action => ({
  kind: "chdir",
  path: pathOf(path && narrowed(path)),
});

const cwdOf = (cwd: string | undefined) => (cwd === undefined ? {} : { cwd: pathOf(cwd) ?? "…" });

export function spawnAction(argv: readonly (string | undefined)[], cwd?: string, stdin?: string): Action {
  const input = stdin === undefined || stdin === HOLE ? {} : { stdin: plain(stdin).replaceAll(HOLE, "unknown_") };
  return { kind: "spawn", argv: argv.map(known), ...input, ...cwdOf(cwd) };
}

export function scriptAction(language: Language, text: string, cwd?: string): Action {
  const source = plain(text).replaceAll(
    HOLE,
    UNKNOWN_VARIABLE[language] ?? (language === "posix" ? "${unknown_}" : "unknown_"),
  );
  return { kind: "script", language, source, ...cwdOf(cwd) };
}

export const sqlAction = (text: string): Action => ({ kind: "sql", text: plain(text).replaceAll(HOLE, "unknown_") });
