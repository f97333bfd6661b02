// The files that git would list, for a command that is then given them.
import type { Options } from "../options.js";
import { childOf, joined, resolved } from "../paths.js";
import { fits } from "../patterns/wildcard.js";
import { UNKNOWN } from "../unknown.js";
import type { Invocation } from "../walk/invocation.js";
import { asLines, type Stream } from "../walk/walk.js";
import { MOST_FOUND } from "./find.js";
import { holding } from "./search.js";

/** Git is not asked, so it gives what the disk holds, and for each pathspec something unknown that stands for the rest. */
export function listingByGit(call: Invocation, name: string, args: readonly string[], options: Options): Stream {
  const startsWithSpec = name === "ls-files" || (name === "grep" && options.has("-e -f"));
  const given = options.operands.slice(options.separator ?? (startsWithSpec ? 0 : 1));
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
    if (listsIgnored) return asLines([...specs.flatMap((spec) => envFilesIn(call, spec)), ...standIns]);
    const files = listsTracked ? specs.flatMap((spec) => picked(call, spec)) : [];
    if (files.length > MOST_FOUND || call.walk.disk.isExhausted)
      for (const file of standIns) call.walk.unseen.add(resolved(call.cwd, file));
    return asLines([...files.slice(0, MOST_FOUND), ...standIns]);
  };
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
