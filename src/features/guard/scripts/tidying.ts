import { usualSpelling } from "../../../effects/command-aliases.js";
import type { Analysis, Run } from "../../../effects/index.js";
import { isOneOf, Options } from "../../../effects/options.js";
import { containerCommand } from "../../../effects/programs/remote.js";
import { subcommandOf } from "../../../effects/subcommands.js";
import { isKnown } from "../../../effects/unknown.js";

const MAKES = /^(?:create|add|new|mb|install|apply|-b|-B|-c)$|^create-/;
const CREATES = /\bCREATE\s+(?:TABLE|DATABASE|SCHEMA)\s+["`]?([\w.]+)/gi;
const STARTS = "up run apply deploy";
const ENDS = "down destroy";
const TESTING = /(?:^|[^a-z])(?:test(?:s|ing)?|e2e|spec|integration)(?:[^a-z]|$)/i;

/** Whether `run` removes what an earlier step of the same call made. */
export function removesItsOwn(run: Run, { runs }: Analysis): boolean {
  // A query has a copy of its run.
  const at = runs.findIndex(({ args }) => args === run.args);
  return runs.slice(0, Math.max(at, 0)).some((earlier) => undoes(run, earlier));
}

/** Whether the tables that a query destroys are ones that `earlierText` has created. */
export function dropsItsOwn(run: Run | undefined, { queries }: Analysis, earlierText: string): boolean {
  const targets = queries.find((query) => query.run === run)?.targets ?? [];
  const created = Array.from(earlierText.matchAll(CREATES), ([, name = ""]) => name.toLowerCase());
  return targets.length > 0 && targets.every((target) => created.includes(target.toLowerCase()));
}

/** Tests empty the stores that they are given to work on. */
export function servesTests(runs: readonly Run[]): boolean {
  return runs.some(({ args }) => args.some((arg) => TESTING.test(arg)));
}

function removesContainer({ program, args }: Run): boolean {
  return isOneOf(program, "docker podman nerdctl") && isOneOf(containerCommand(program, args).name, "rm remove");
}

function makesContainer({ program, args }: Run): boolean {
  return isOneOf(containerCommand(program, args).name, "run create");
}

function undoes(run: Run, earlier: Run): boolean {
  const target = new Options(run.args).operands.at(-1);
  const namesTarget = target !== undefined && earlier.args.some((arg) => arg === target || arg === `--name=${target}`);
  if (run.program === "dropdb") return earlier.program === "createdb" && namesTarget;
  if (run.program !== earlier.program || run.host !== earlier.host) return false;
  if (removesContainer(run)) return makesContainer(earlier) && (namesTarget || !isKnown(target ?? ""));
  const end = run.args.findIndex(
    (arg) => isOneOf(arg, ENDS) || (arg === "rm" && usualSpelling(run).args[0] === "compose"),
  );
  // `compose -f FILE up`, then `compose -f FILE down -v`.
  if (end >= 0)
    return isOneOf(earlier.args[end], STARTS) && run.args.slice(0, end).every((arg, at) => arg === earlier.args[at]);
  if (run.program !== "git") return namesTarget && earlier.args.some((arg) => arg[0] !== "-" && MAKES.test(arg));
  const [now, before] = [subcommandOf("git", run.args), subcommandOf("git", earlier.args)];
  if (now.name === "stash")
    return now.args[0] === "drop" && before.name === "stash" && isOneOf(before.args[0] ?? "push", "push save -u -q -k");
  const makesBranch = before.name === "branch" && before.args[0] === target;
  return (
    isOneOf(now.name, "branch worktree") && namesTarget && (makesBranch || before.args.some((arg) => MAKES.test(arg)))
  );
}
