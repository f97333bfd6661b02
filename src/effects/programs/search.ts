import type { ToolAction } from "../../model/tool-call.js";
import { type LineSearch, linesFound } from "../line-search.js";
import { Options } from "../options.js";
import { childOf, joined, nameOf, resolved } from "../paths.js";
import { expandBraces } from "../patterns/braces.js";
import { fits } from "../patterns/wildcard.js";
import { isKnown, UNKNOWN } from "../unknown.js";
import type { Invocation, Programs } from "../walk/invocation.js";
import { asLines, linesOf, type Stream, unknownStream } from "../walk/walk.js";
import { gitSelection, grepSelection, outputOfSearch, ripgrepSelection } from "../watched-files.js";
import { MOST_FOUND } from "./find.js";

const CONTEXT = "-e -f -m -A -B -C --regexp --file --max-count --after-context --before-context --context";
const PRINTS_NO_LINES = "-l -L -c -q --files-with-matches --name-only --count --count-matches --quiet --silent";

export const searchPrograms: Programs = {
  "grep egrep fgrep zgrep ggrep": (call) => {
    const options = call.options(`${CONTEXT} -d -D --include --exclude --exclude-dir --exclude-from --label`);
    const globs = [...options.values("--include"), ...options.values("--exclude").map((glob) => `!${glob}`)];
    return grep(call, options, options.has("-r -R --recursive --dereference-recursive"), globs);
  },
  "rg ag ack ugrep": (call) => {
    const options = call.options(
      `${CONTEXT} -g -t -T -j -M -r -E -d -G --glob --iglob --type --type-not --type-add --threads --max-columns ` +
        "--replace --encoding --max-depth --max-filesize --sort --sortr --color --colors --ignore-file --ignore",
    );
    const globs = options.values("-g --glob --iglob");
    if (options.has("--files")) return () => asLines(somewhereIn(call, options.operands, globs));
    return grep(call, options, true, globs);
  },
};

/** Reads files and trees for what matches. `globs` narrow which files of a tree are read. */
export function search(call: Invocation, paths: readonly string[], globs: readonly string[]): void {
  const except = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  call.read(paths, { recursive: true, manner: "search", except });
  const wanted = globs.filter((glob) => !glob.startsWith("!")).flatMap(expandBraces);
  for (const folder of wanted.length > 0 ? paths.filter((each) => call.isFolder(each)) : []) {
    // The pattern stands for the files that it picks, wherever in the tree they are.
    const files = wanted.map((glob) => childOf(folder, glob.replaceAll("**/", "")));
    call.read(files, { manner: "search", sweep: "named" });
  }
}

/** An agent's own search tool. They are built on ripgrep, and read hidden files. */
export function searchByTool(
  tool: Invocation,
  { path, pattern, glob, flags = [] }: Extract<ToolAction, { kind: "search" }>,
): Stream {
  search(tool, [path], glob ? [glob] : []);
  const options = new Options(["--hidden", ...flags, ...(glob ? ["-g", glob] : [])], `${CONTEXT} -g --type`);
  if (options.has(PRINTS_NO_LINES)) return unknownStream;
  return () =>
    outputOfSearch(tool, { patterns: [pattern], syntax: "extended", options }, [path], ripgrepSelection(options, []));
}

export function gitGrepOutput(call: Invocation, options: Options): Stream {
  if (options.has(PRINTS_NO_LINES)) return unknownStream;
  const isGiven = options.has("-e -f");
  const patterns = isGiven ? options.values("-e") : options.operands.slice(0, 1);
  const selection = gitSelection(options, options.operands.slice(isGiven ? 0 : 1));
  return () => outputOfSearch(call, { patterns, syntax: "basic", options }, ["."], selection);
}

function grep(call: Invocation, options: Options, isRecursive: boolean, globs: readonly string[]): Stream {
  const isRipgrep = !/^[efzg]?grep$/.test(call.name);
  const files = options.operands.slice(options.has("-e -f --regexp --file") ? 0 : 1);
  const patterns = options.has("-e --regexp") ? options.values("-e --regexp") : options.operands.slice(0, 1);
  call.read(options.values("-f --file"));
  if (isRecursive) search(call, files.length > 0 ? files : ["."], globs);
  else
    call.read(
      files.filter((file) => !call.isFolder(file)),
      { manner: "search" },
    );
  if (options.has("-l -L --files-with-matches --files-without-match"))
    return () => asLines([...holding(call, files, patterns, options, globs), ...somewhereIn(call, files, globs)]);
  if (options.has(PRINTS_NO_LINES) || (isRipgrep && options.has("-r --replace"))) return unknownStream;
  const syntax = call.name === "fgrep" ? "fixed" : isRipgrep || call.name === "egrep" ? "extended" : "basic";
  const lineSearch = { patterns, syntax, options } as const;
  const readsInput = files.length === 0 && (isRipgrep ? call.stdin !== unknownStream : !isRecursive);
  if (readsInput) return () => filtered(lineSearch, linesOf(call.stdin()));
  const inTrees = isRipgrep ? ripgrepSelection(options, call.args) : grepSelection(options);
  return () => outputOfSearch(call, lineSearch, files.length > 0 ? files : ["."], isRecursive ? inTrees : () => false);
}

/** Where it cannot be told, a line is kept. */
function filtered(search: LineSearch, lines: readonly string[]): string {
  const found = lines.some(isKnown) ? linesFound(search, lines) : lines;
  if (!found && search.options.has("-o --only-matching")) return UNKNOWN;
  const number = search.options.has("-n --line-number") ? `${UNKNOWN}:` : "";
  return asLines((found ?? lines).map((line) => number + line));
}

/** The files of each tree that hold a pattern as plain text, unless the search has exclusions, which are not followed. */
export function holding(
  call: Invocation,
  paths: readonly string[],
  patterns: readonly string[],
  options: Options,
  globs: readonly string[],
): string[] {
  const excludes =
    options.has("-L -v --files-without-match --exclude -t --type") || globs.some((glob) => glob[0] === "!");
  if (call.host || excludes) return [];
  const { disk } = call.walk;
  const skipped = options.values("--exclude-dir").map(nameOf);
  const isSearched = (file: string) =>
    (globs.length === 0 || globs.some((glob) => fits(nameOf(glob), nameOf(file)))) &&
    !file.split("/").some((name) => skipped.some((pattern) => fits(pattern, name)));
  return (paths.length > 0 ? paths : ["."]).flatMap((folder) => {
    const real = disk.real(joined(call.cwd, folder));
    const matches = (file: string) => patterns.some((pattern) => disk.holds(childOf(real, file), pattern));
    const files = disk.filesUnder(real).filter(isSearched);
    if (files.length > MOST_FOUND || disk.isExhausted)
      for (const standIn of somewhereIn(call, [folder], globs)) call.walk.unseen.add(resolved(call.cwd, standIn));
    return files
      .slice(0, MOST_FOUND)
      .filter(matches)
      .map((file) => childOf(folder, file));
  });
}

/** The files themselves, and for each folder something unknown in it. */
function somewhereIn(call: Invocation, paths: readonly string[], globs: readonly string[]): string[] {
  const names = globs.filter((glob) => !glob.startsWith("!")).map((glob) => nameOf(glob).replaceAll("*", UNKNOWN));
  return (paths.length > 0 ? paths : ["."]).flatMap((each) => {
    if (call.walk.disk.typeOf(call.walk.disk.real(joined(call.cwd, each))) === "file") return each;
    return (names.length > 0 ? names : [UNKNOWN]).map((name) => childOf(each, name));
  });
}
