import type { Run } from "../../../effects/index.js";
import { byName, isOneOf } from "../../../effects/options.js";
import type { PolicySite } from "../../feature.js";
import type { RuleId } from "../rules.js";
import { cloudRows } from "./cloud.js";
import { dataRows } from "./data.js";
import { deviceRows } from "./devices.js";
import { gitRules } from "./git.js";
import { publishingRows } from "./publishing.js";
import { requestRows } from "./requests.js";
import { commandOf, type GuardedCommand, type Rows } from "./row.js";
import { serviceRows } from "./services.js";
import { systemRows } from "./system.js";

const everydayRows: Rows = {
  "sudo doas su pkexec": () => "system.sudo",
  "env printenv": ({ words }) => words.length === 0 && "secret.environment",
};

const ROWS = byName(
  everydayRows,
  publishingRows,
  cloudRows,
  dataRows,
  serviceRows,
  requestRows,
  deviceRows,
  systemRows,
);
const REHEARSAL = /^(?:--?help|-h|--?dry-?run(?:=(?!none|false).*)?|--what-if|-WhatIf|\/\?|--generate-cli-skeleton)$/;

/** The built-in rules that a command breaks by its name and arguments alone. */
export function rulesBrokenBy(run: Run, site: PolicySite): RuleId[] {
  if (run.program === "git") return gitRules(run, site).filter((rule) => typeof rule === "string");
  // `mkfs.ext4` is `mkfs`, and PowerShell's cloud modules share one verb.
  const row = ROWS.get(/mkfs|newfs/i.test(run.program) ? run.program.replace(/[._].*/, "") : run.program);
  const isCmdlet = /^Remove-(?:Az(?!Context)|S3Bucket|VM$|EC2|RDS|CFN)/i.test(run.program);
  if ((!row && !isCmdlet) || isRehearsal(run)) return [];
  const command = commandOf(run);
  if (run.program === "aws" && command.words.at(-1) === "help") return [];
  const rule = printsToken(command) ? "secret.environment" : isCmdlet ? "cloud.destroy" : row?.(command);
  return rule ? [rule] : [];
}

function isRehearsal(run: Run): boolean {
  if (isOneOf(run.program, "rclone gsutil s3cmd") && run.args.some((arg) => isOneOf(arg, "-n --fake"))) return true;
  return run.args.some((arg, at) => REHEARSAL.test(arg) && !meansSomethingElse(run, at));
}

/** The flag belongs to the command that `sudo` runs, or it is a `-h` for "halt", a header or a host. */
function meansSomethingElse({ program, args }: Run, at: number): boolean {
  if (isOneOf(program, "sudo doas su pkexec")) return args.length > 1;
  const takesValue = at < args.length - 1 && isOneOf(program, "gsutil gh");
  return args[at] === "-h" && (takesValue || isOneOf(program, "shutdown halt poweroff reboot"));
}

function printsToken({ run, words }: GuardedCommand): boolean {
  return isOneOf(run.program, "gh gcloud") && words[0] === "auth" && isOneOf(words[1], "token print-access-token");
}
