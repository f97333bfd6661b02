import path from "node:path";
import type { Command } from "commander";
import { UserError } from "../../model/errors.js";
import { type CommonOptions, command, siteOf } from "../command.js";
import { confirmed } from "../confirm.js";
import { print, printJson } from "../output.js";

interface UndoOptions extends CommonOptions {
  readonly path?: readonly string[];
  readonly force?: boolean;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
}

export function undoCommand(): Command {
  const description = "Take back what a turn did to your files: the latest, and the one before if run again";
  return command("undo", description, "hookline undo", "hookline undo 3fa9c2d1 --path src/app.ts")
    .argument("[id]", "a turn from `hookline history`, or an undo to take back")
    .option("--path <path>", "only this file or folder; may be repeated", (file, earlier: string[] = []) => [
      ...earlier,
      file,
    ])
    .option("--force", "also take back files that have changed since, or that someone else may have changed")
    .option("--dry-run", "show the plan and change nothing")
    .option("-y, --yes", "do not ask")
    .option("--json", "print the result as JSON; needs --yes or --dry-run")
    .action(runUndo);
}

async function runUndo(id: string | undefined, options: UndoOptions): Promise<void> {
  const { loadPolicy } = await import("../../features/policy.js");
  const { realPathOf, storeOf } = await import("../../features/history/store/store.js");
  const { worktreeUsedLater } = await import("../../features/history/store/worktrees.js");
  const { maskerFor } = await import("../../features/masking/known-secrets.js");
  const { carryOut, proposeUndo } = await import("../../features/history/undo/undo.js");
  const { formatNothing, formatOtherWorktree, formatProposal, formatUndone, undoAsJson } = await import(
    "../views/undo.js"
  );
  const site = siteOf(options);
  const policy = loadPolicy(site.project, site.roots);
  const store = storeOf({ ...site, policy });
  // The last name is left as it is: it may be a link that the turn made.
  const located = (file: string) => path.join(realPathOf(path.dirname(file)), path.basename(file));
  const paths = (options.path ?? []).map((file) => located(path.resolve(site.cwd, file)));
  const wish = { paths, force: options.force === true };

  const proposal = await proposeUndo(store, { id, ...wish });
  const { mask } = maskerFor({ ...site, policy });
  const elsewhere = id === undefined && !options.json && worktreeUsedLater(store);
  if (elsewhere) print(`${formatOtherWorktree(elsewhere)}\n`);
  if (options.json && (!proposal || options.dryRun)) return printJson(undoAsJson(proposal, store, mask));
  if (!proposal) return print(formatNothing(wish, policy));
  if (!options.json) print(formatProposal(proposal, store, mask));
  if (options.dryRun) return;
  if (proposal.moves.length > 0 && !options.yes && !(await askToUndo(options))) {
    process.exitCode = 1;
    return print("Nothing was changed.");
  }
  const undone = await carryOut(store, proposal);
  if (undone.hasFailures) process.exitCode = 1;
  return options.json
    ? printJson(undoAsJson(undone, store, mask))
    : print(`\n${formatUndone(undone, proposal, store)}`);
}

async function askToUndo({ json }: UndoOptions): Promise<boolean> {
  const unasked = "nothing was changed: there is no terminal to ask on. To go ahead, add --yes.";
  if (json) throw new UserError(unasked);
  return confirmed("Take this back?", unasked);
}
