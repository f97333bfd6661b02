// The git commands that take Hookline's entries out of the working tree without naming their files.
import type { Disk } from "../../../effects/disk.js";
import { isOneOf } from "../../../effects/options.js";
import { childOf, isWithin, pathFrom, slashed } from "../../../effects/paths.js";
import { isKnown } from "../../../effects/unknown.js";
import { recordsOf } from "../../../system/git.js";
import type { PolicySite } from "../../feature.js";
import { hookFiles, serverLists } from "../hook-files.js";
import { commitNamed, type GitRun, isPicked } from "./git-run.js";

const MARK = "hookline";

/** Also true if git cannot tell. */
export async function takesEntriesAway(git: GitRun, site: PolicySite, disk: Disk): Promise<boolean> {
  const { name, options, top } = git;
  const local = (files: readonly string[]) =>
    [...new Set(files.map(slashed))].flatMap((file) => (isWithin(file, top) ? pathFrom(top, file) : []));
  const entries = local([...hookFiles(site), ...serverLists(site)]).filter((file) =>
    disk.holds(childOf(top, file), MARK),
  );
  if (name === "revert") return entries.length > 0 && revertsEntries(git, entries);
  if (name !== "stash" && name !== "clean") return entries.length > 0 && leavesEntries(git, entries);

  const [verb = "push", ...rest] = options.separator === 0 ? ["push", ...options.operands] : options.operands;
  if (name === "stash" ? !isOneOf(verb, "push save") || options.has("-p --patch") : options.has("-n")) return false;
  const given = name === "clean" ? options.operands : verb === "push" ? rest : [];
  const specs = given.length === 0 && name === "clean" ? ["."] : given;
  // A trusted policy stays in force without its file.
  const policy = local(
    site.policy.standings.flatMap(({ trust, file, bases }) => (trust === "new" ? [file, ...bases] : [])),
  );
  const files = [...entries, ...policy].filter((file) => isPicked(childOf(top, file), specs, git));
  if (files.length === 0) return false;
  return (await takesUntracked(git, files)) || (name === "stash" && hasFewerEntries(git, files, undefined, "HEAD"));
}

async function takesUntracked({ name, options, ask }: GitRun, files: readonly string[]): Promise<boolean> {
  const withIgnored = name === "clean" ? options.has("-x -X") : options.has("-a") || options.hasAbbreviated("--all");
  if (name === "stash" && !withIgnored && !options.hasAbbreviated("-u --include-untracked")) return false;
  const answer = await ask("ls-files", "--others", ...(withIgnored ? [] : ["--exclude-standard"]), "--", ...files);
  return answer.kind !== "yes" || answer.stdout !== "";
}

/** Whether a switch or a reset leads to a commit without the entries. */
async function leavesEntries(git: GitRun, files: readonly string[]): Promise<boolean> {
  const { name, options } = git;
  if (name === "switch" && options.has("--orphan")) return hasFewerEntries(git, files, "HEAD", null);
  if (name === "reset" && !options.hasAbbreviated("--hard --keep --merge")) return false;
  const [target, ...paths] = options.operands;
  if (!target || !isKnown(target) || paths.length > 0 || options.separator === 0) return false;
  const commit = await commitNamed(target, git);
  return commit === undefined || (commit !== "" && hasFewerEntries(git, files, "HEAD", commit));
}

async function revertsEntries(git: GitRun, files: readonly string[]): Promise<boolean> {
  for (const name of git.options.operands.filter(isKnown)) {
    // A range goes back to its start.
    const [start = "", end] = name.split("..");
    const span = end === undefined ? [name, `${name}^`] : [end || "HEAD", start || "HEAD"];
    const [before, after] = await Promise.all(span.map((each) => commitNamed(each, git)));
    if (before === undefined || after === undefined) return true;
    if (before && (await hasFewerEntries(git, files, before, after || null))) return true;
  }
  return false;
}

/** `before` is undefined for the working tree, and `after` null for an empty one. */
async function hasFewerEntries(
  git: GitRun,
  files: readonly string[],
  before: string | undefined,
  after: string | null,
) {
  const counts = await Promise.all([entriesAt(git, files, before), after === null ? 0 : entriesAt(git, files, after)]);
  return counts[0] === undefined || counts[1] === undefined || counts[1] < counts[0];
}

/** How many of the tracked files call Hookline. */
async function entriesAt({ ask }: GitRun, files: readonly string[], commit?: string): Promise<number | undefined> {
  const answer = await ask("grep", "-z", "-l", "-F", MARK, ...(commit ? [commit] : []), "--", ...files);
  return answer.kind === "unknown" ? undefined : recordsOf(answer.stdout).length;
}
