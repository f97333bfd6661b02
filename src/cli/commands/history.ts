import fs from "node:fs";
import { type Command, Option } from "commander";
import { UserError } from "../../model/errors.js";
import { type CommonOptions, command, parseCount, siteOf } from "../command.js";
import { confirmed } from "../confirm.js";
import { print, printJson } from "../output.js";

const ON_A_PAGE = 1000;

interface HistoryOptions extends CommonOptions {
  readonly limit: number;
  readonly html?: string;
  readonly clear?: boolean;
  readonly yes?: boolean;
}

export function historyCommand(): Command {
  const description = "Show what each turn did: its request, files, commits, refusals and the gate's result";
  const examples = ["hookline history", "hookline history 3fa9c2d1", "hookline history --html history.html"];
  return command("history", description, ...examples)
    .argument("[id]", "one turn, with its calls and its diff")
    .option("-n, --limit <count>", `show the last so many turns; ${ON_A_PAGE} with --html`, parseCount, 20)
    .addOption(new Option("--html <file>", "write them as one page, to open in a browser").conflicts(["json", "clear"]))
    .addOption(new Option("--clear", "empty the store, for every project").conflicts("json"))
    .option("-y, --yes", "with --clear: do not ask")
    .option("--json", "print JSON")
    .action(runHistory);
}

async function runHistory(id: string | undefined, options: HistoryOptions, self: Command): Promise<void> {
  const { loadPolicy } = await import("../../features/policy.js");
  const { reporter } = await import("../../features/history/report.js");
  const { storeOf } = await import("../../features/history/store/store.js");
  const { worktreeUsedLater } = await import("../../features/history/store/worktrees.js");
  const { formatOtherWorktree } = await import("../views/undo.js");
  const { turnCalled } = await import("../../features/history/undo/choose.js");
  const { turnsUpToDate } = await import("../../features/history/undo/undo.js");
  const { formatTurn, formatTurns } = await import("../views/history.js");
  const place = siteOf(options);
  const site = { ...place, policy: loadPolicy(place.project, place.roots) };
  const store = storeOf(site);
  if (options.clear && id !== undefined) throw new UserError("--clear empties the whole store, so it takes no id.");
  if (options.clear) return clear(store.shared, options);

  const turns = await turnsUpToDate(store);
  if (options.html !== undefined) {
    const { runPage } = await import("../page/run.js");
    const wanted = id === undefined ? turns : [turnCalled(id, turns)];
    const limit = self.getOptionValueSource("limit") === "default" ? ON_A_PAGE : options.limit;
    return runPage(options.html, { wanted, all: turns, limit }, store, site);
  }
  const report = reporter(store, turns, site);
  if (id !== undefined) {
    const turn = report(turnCalled(id, turns), { withDiffs: true });
    return options.json ? printJson({ turns: [turn] }) : print(formatTurn(turn, site.project.root));
  }
  const elsewhere = !options.json && worktreeUsedLater(store);
  if (elsewhere) print(`${formatOtherWorktree(elsewhere)}\n`);
  const latest = turns.slice(0, options.limit).map((turn) => report(turn));
  return options.json ? printJson({ turns: latest }) : print(formatTurns(latest, turns.length, site));
}

async function clear(folder: string, { yes }: HistoryOptions): Promise<void> {
  const question = "Empty the history of every project? No earlier turn can then be undone.";
  const unasked = "nothing was removed: there is no terminal to ask on. To go ahead, add --yes.";
  if (!yes && !(await confirmed(question, unasked))) return;
  // The ledgers go first, so that none is left to vouch for contents that have gone.
  for (const part of [`${folder}/projects`, folder])
    await fs.promises.rm(part, { recursive: true, force: true, maxRetries: 5 });
  print("The history is empty.");
}
