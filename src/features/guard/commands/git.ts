import { meansOfSkippingHooks } from "../../../effects/git-hooks.js";
import type { Run } from "../../../effects/index.js";
import { isOneOf, type Options } from "../../../effects/options.js";
import { resolved } from "../../../effects/paths.js";
import { gitOptions } from "../../../effects/programs/git.js";
import { subcommandOf } from "../../../effects/subcommands.js";
import type { PolicySite } from "../../feature.js";
import { isGenerated, isTemporary } from "../places.js";
import type { RuleId } from "../rules.js";

const FORCE = "-f --force";
/** An expiry date that spares nothing of today's work. Git takes a bare 0 for the present. */
const AT_ONCE = /^(?:now|all|today|0|0\W.*|\d+\W*(?:second|minute|hour)s?(?:\W+ago)?)$/i;

export function gitRules(run: Run, site: PolicySite): (RuleId | false | undefined)[] {
  const { name, args, leading } = subcommandOf("git", run.args);
  const options = gitOptions(name, args);
  if (options.has("--help -h --dry-run") || (options.has("-n") && isOneOf(name, "push clean prune reflog"))) return [];
  const cwd = leading.values("-C --work-tree").reduce(resolved, run.cwd);
  const isRemote = Boolean(run.host);
  const settings = leading.values("-c").map((setting) => setting.toLowerCase());
  const cleansOutput =
    name === "clean" &&
    options.operands.length > 0 &&
    options.operands.every((file) => isGenerated(resolved(cwd, file), site, isRemote));
  return [
    name === "push" && pushRule(options),
    // A repository in a temporary folder holds nothing that was meant to last.
    !cleansOutput && !isTemporary(cwd, site, isRemote) && localRule(name, options, settings),
    meansOfSkippingHooks(run) !== undefined && "git.no-verify",
  ];
}

function pushRule(options: Options): RuleId | undefined {
  const refs = options.operands;
  if (options.has(FORCE) || options.hasAbbreviated("--mirror") || refs.some((ref) => ref.startsWith("+")))
    return "git.force-push";
  if (options.hasAbbreviated("-d --delete --prune") || refs.some((ref) => /^:./.test(ref))) return "git.push-delete";
  return options.has("--force-with-lease") ? "git.force-with-lease" : undefined;
}

function localRule(name: string, options: Options, settings: readonly string[]): RuleId | false {
  const [verb] = options.operands;
  const isForced = options.hasAbbreviated(FORCE);
  switch (name) {
    case "reset":
      return options.hasAbbreviated("--hard") && "git.reset-hard";
    case "read-tree":
      return options.has("--reset") && options.has("-u") && "git.reset-hard";
    case "checkout":
    case "checkout-index":
      return isForced && !options.has("--prefix") && "git.discard";
    case "switch":
      return (options.has(FORCE) || options.hasAbbreviated("--discard-changes")) && "git.discard";
    case "clean":
      return (
        (isForced || settings.some((each) => /^clean\.requireforce=(?:false|no|off|0|)$/.test(each))) &&
        !options.has("-i --interactive") &&
        "git.clean"
      );
    case "branch":
      return (
        (options.has("-D") || (isForced && options.has("-d --delete"))) &&
        !options.has("-r --remotes") &&
        "git.branch-delete"
      );
    case "update-ref":
      return options.has("-d") && (verb === "refs/stash" ? "git.stash-drop" : "git.branch-delete");
    case "stash":
      return isOneOf(verb, "drop clear") && "git.stash-drop";
    case "worktree":
    case "submodule":
      return isOneOf(verb, "remove deinit") && isForced && "git.worktree-remove";
    case "reflog":
      return isOneOf(verb, "expire delete drop") && "git.history";
    case "gc":
    case "repack":
      return (
        (AT_ONCE.test(options.value("--prune --unpack-unreachable --cruft-expiration") ?? "") ||
          settings.some((each) => AT_ONCE.test(/^gc\.\w*expire\w*=(.*)/.exec(each)?.[1] ?? ""))) &&
        "git.history"
      );
    default:
      return isOneOf(name, "filter-branch filter-repo prune") && !options.has("--analyze --version") && "git.history";
  }
}
