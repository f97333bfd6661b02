import { type Run, subcommandOf } from "../../effects/index.js";
import { isOneOf } from "../../effects/options.js";
import { resolved } from "../../effects/paths.js";
import { isKnown } from "../../effects/unknown.js";
import { nearestExisting } from "../../system/store/project.js";
import type { PolicySite } from "../feature.js";
import { GIT_TIMEOUT_MS } from "./uncommitted.js";

/** No alias can take the name of one of git's own commands, so these need no look at its settings. */
const OWN_COMMANDS = `add am apply archive bisect blame branch cat-file check-ignore checkout cherry-pick clean clone \
commit config describe diff fetch for-each-ref format-patch gc grep help init log ls-files ls-remote ls-tree merge \
merge-base mv pull push rebase reflog remote reset restore rev-list rev-parse revert rm shortlog show show-ref stash \
status submodule switch symbolic-ref tag update-ref version worktree`;

export interface Aliases {
  /** Those in git's settings, by name, if one of the commands is among them. */
  readonly gitAliases?: ReadonlyMap<string, string>;
  /** Why git did not say. */
  readonly doubt?: string;
}

export async function gitAliasesFor(runs: readonly Run[], { env }: PolicySite): Promise<Aliases> {
  const unusual = runs.flatMap(({ program, args, cwd, host }) => {
    if (program !== "git" || host) return [];
    const { name, leading } = subcommandOf(program, args);
    return name && !isOneOf(name, OWN_COMMANDS) ? { name, cwd: leading.values("-C").reduce(resolved, cwd) } : [];
  });
  const cwd = unusual.map((each) => each.cwd).find(isKnown);
  if (!cwd) return {};
  const { askGit, recordsOf } = await import("../../system/git.js");
  const answer = await askGit(["config", "-z", "--get-regexp", "^alias\\."], {
    cwd: nearestExisting(cwd),
    env,
    timeoutMs: GIT_TIMEOUT_MS,
  });
  if (answer.kind === "unknown") return { doubt: answer.cause };
  const aliases = new Map<string, string>();
  for (const record of recordsOf(answer.stdout)) {
    const [name = "", text] = record.slice("alias.".length).split(/\n(.*)/s);
    if (text && !isOneOf(name, OWN_COMMANDS)) aliases.set(name, text);
  }
  return unusual.some(({ name }) => aliases.has(name)) ? { gitAliases: aliases } : {};
}
