// The files that git would list, for a command that is then given them.
import { posix } from "node:path";
import type { Options } from "../options.js";
import { childOf, isWithin, joined, resolved } from "../paths.js";
import { fits } from "../patterns/wildcard.js";
import { UNKNOWN } from "../unknown.js";
import type { Invocation } from "../walk/invocation.js";
import { asLines, type Stream } from "../walk/walk.js";
import { MOST_FOUND } from "./find.js";
import { holding } from "./search.js";

/** What the disk holds or the walk was told, and for each pathspec something unknown that stands for the rest. */
export function listingByGit(call: Invocation, name: string, args: readonly string[], options: Options): Stream {
  const [first] = options.operands;
  const isPath = first !== undefined && (first.includes("*") || call.walk.disk.typeOf(resolved(call.cwd, first)));
  const startsWithSpec = name === "grep" ? options.has("-e -f") : name === "ls-files" || (name === "diff" && isPath);
  const specsAt = options.separator ?? (startsWithSpec ? 0 : 1);
  const given = options.operands.slice(specsAt);
  const isListed = statusTestOf(name, options, options.operands.slice(0, specsAt));
  const specs = given.length > 0 ? given : ["."];
  const standIns = specs.map((spec) =>
    call.isFolder(spec) ? childOf(spec, UNKNOWN) : `./${spec.replaceAll("*", UNKNOWN)}`,
  );
  if (name === "diff" || (name === "ls-files" && !options.has("-i --ignored -d --deleted")))
    for (const file of standIns) call.walk.swept.set(resolved(call.cwd, file), "listed");
  const hasMagic = specs.some((spec) => spec.startsWith(":"));
  const listsTracked = name === "ls-files" && !args.some((arg) => /^(?:-[^-z]|--\w)/.test(arg));
  const listsIgnored =
    name === "ls-files" &&
    options.has("-o --others") &&
    options.has("-i --ignored") === options.has("--exclude-standard");
  return () => {
    if (call.host || hasMagic) return asLines(standIns);
    if (name === "grep") return asLines([...specs.flatMap((spec) => matching(call, spec, options)), ...standIns]);
    const isFromTop = name === "diff" && !options.has("--relative");
    const files = isListed
      ? changed(call, isListed, given, isFromTop)
      : specs.flatMap((spec) => (listsTracked ? picked(call, spec) : []));
    const ignored = listsIgnored ? specs.flatMap((spec) => envFilesIn(call, spec)) : [];
    if (files.length > MOST_FOUND || call.walk.disk.isExhausted)
      for (const file of standIns) call.walk.unseen.add(resolved(call.cwd, file));
    return asLines([...ignored, ...files.slice(0, MOST_FOUND), ...standIns]);
  };
}

/** Tells by the two letters of `git status` whether a file is listed. */
type StatusTest = (status: string) => boolean;

/** None for a listing that is not one of uncommitted changes. */
function statusTestOf(name: string, options: Options, revisions: readonly string[]): StatusTest | undefined {
  if (name === "ls-files") {
    const [modified, others] = [options.has("-m --modified"), options.has("-o --others")];
    if (!(modified || others) || options.has("-i --ignored")) return undefined;
    return (status) => (modified && /^.[MTU]/.test(status)) || (others && status === "??");
  }
  if (name !== "diff" || revisions.length > 1 || revisions[0]?.includes("..")) return undefined;
  const compared = options.has("--cached --staged") ? /^[A-Z]/ : revisions.length > 0 ? /[A-Z]/ : /^.[A-Z]/;
  const kinds = options.value("--diff-filter")?.match(/[A-Z]/g);
  return (status) => compared.test(status) && (kinds?.some((kind) => status.includes(kind)) ?? true);
}

function changed({ cwd, walk }: Invocation, isListed: StatusTest, specs: readonly string[], isFromTop: boolean) {
  const { disk } = walk;
  const here = disk.real(cwd);
  walk.changesListedIn.add(here);
  const checkouts = [...(walk.gitChanges ?? [])].filter(([top]) => isWithin(here, top));
  const [top = here, changes = []] = checkouts.sort(([a], [b]) => b.length - a.length)[0] ?? [];
  const base = isFromTop ? top : here;
  const isPicked = (file: string) =>
    specs.length === 0
      ? isWithin(file, base)
      : specs.some((spec) => isWithin(file, resolved(here, spec)) || fits(spec, posix.relative(here, file)));
  // Git's status names a folder in place of all its files, if it tracks none of them.
  const filesAt = (path: string) =>
    disk.typeOf(path) === "folder" ? disk.filesUnder(path).map((file) => childOf(path, file)) : [path];
  const files = changes
    .filter(({ path, status }) => isListed(status) && disk.typeOf(path))
    .flatMap(({ path }) => filesAt(path))
    .filter(isPicked)
    .map((file) => posix.relative(base, file));
  for (const file of files) walk.swept.set(resolved(cwd, file), "listed");
  return files;
}

function picked({ cwd, walk }: Invocation, spec: string): string[] {
  const filesUnder = (folder: string) => walk.disk.filesUnder(walk.disk.real(joined(cwd, folder)));
  if (spec.includes("*")) return filesUnder(".").filter((file) => fits(spec, file));
  const files = filesUnder(spec).map((file) => (spec === "." ? file : childOf(spec, file)));
  for (const file of files) walk.swept.set(resolved(cwd, file), "broad");
  return files;
}

/** Of what git ignores, these are what a project nearly always has, and cannot make again. */
function envFilesIn({ cwd, walk }: Invocation, folder: string): string[] {
  const names = walk.disk.names(walk.disk.real(joined(cwd, folder))).filter((name) => name.startsWith(".env"));
  for (const name of names) walk.swept.set(resolved(cwd, childOf(folder, name)), "broad");
  return names.map((name) => childOf(folder, name));
}

function matching(call: Invocation, spec: string, options: Options): string[] {
  const patterns = options.has("-e -f") ? options.values("-e") : options.operands.slice(0, 1);
  if (!spec.includes("*")) return holding(call, [spec], patterns, options, []);
  return holding(call, ["."], patterns, options, [spec]).filter((file) => fits(spec, file.replace(/^\.\//, "")));
}
