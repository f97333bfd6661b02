import type { InstallFlags } from "../../agents/setup.js";
import { sectionOf } from "../../install/detect/proposal.js";
import { checkFiles, proposeChecks, trustOwnEntries, writePolicy } from "../../install/init/steps.js";
import { install } from "../../install/install.js";
import { leftToDo } from "../../install/left-to-do.js";
import { targetsToInstall } from "../../install/targets.js";
import type { Place } from "../command.js";
import type { TargetOptions } from "../install-options.js";
import { canPrompt, print, printJson } from "../output.js";
import { changeAsJson } from "../views/changes.js";
import { formatInit } from "../views/install.js";

export interface InitOptions extends TargetOptions, InstallFlags {
  readonly yes?: boolean;
}

export async function runInit(options: InitOptions, flags: InstallFlags, place: Place): Promise<void> {
  const questions = canPrompt() && !options.yes && !options.json ? await import("./questions.js") : undefined;
  questions?.greet();
  const found = targetsToInstall(options, place);
  const targets = questions && !options.agent ? await questions.chooseAgents(found, options, place) : found;
  const { proposals, warnings } = proposeChecks(place);
  const checks = questions && proposals.length > 0 ? await questions.chooseChecks(proposals) : proposals;

  await checkFiles(targets, place, flags);
  const written = await writePolicy(checks.map(sectionOf), place);
  const installed = await install(targets, place, { flags });
  const trustedInCodex = await trustOwnEntries(installed.installations, place);

  const report = {
    ...installed,
    changes: [...written, ...installed.changes],
    trustedInCodex,
    checks: checks.map(({ summary, entry }) => ({ summary, run: entry.run })),
    leftToDo: [...warnings, ...(await leftToDo(installed.installations, place))],
  };
  if (!report.ok) process.exitCode = 1;
  if (options.json) return printJson({ ...report, changes: report.changes.map(changeAsJson) });
  questions?.close();
  print(formatInit(report, place));
}
