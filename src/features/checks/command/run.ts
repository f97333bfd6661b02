import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { slashed } from "../../../effects/paths.js";
import { placeholderIn } from "../../../policy/command-line.js";
import { wasTrusted } from "../../../policy/trust.js";
import { describeEnding, type RunOptions } from "../../../system/process/run.js";
import { projectAt } from "../../../system/store/project.js";
import type { PolicySite } from "../../feature.js";
import { maskerFor } from "../../masking/known-secrets.js";
import { checkEnvironment } from "./environment.js";
import { missingTool, NO_PROGRAM } from "./missing.js";
import { batchesOf, runPolicyCommand } from "./shell.js";

const OUTPUT_LIMIT = 4 * 1024 * 1024;
const GRACE_MS = 2000;
const LONGEST_LABEL = 200;
const UNTRUSTED_TOOLS = "a tool is missing, and this project's own are used only after `hookline trust`";

export interface Check {
  readonly command: string;
  /** Relative to the project root, with `/` as the separator. */
  readonly files?: readonly string[];
  /** Where it starts, named in the same way. The root by default. */
  readonly folder?: string;
  /** A copy of the project, in which it runs with the project's tools. */
  readonly copy?: string;
  readonly seconds: number;
  /** The `performance.now()` by which all of the event's checks must be over. */
  readonly deadline: number;
}

export interface CheckResult {
  /** `unavailable`: nothing was checked, because a tool is missing or the event's time was used up. */
  readonly status: "passed" | "failed" | "timed-out" | "unavailable";
  /** The command and how it ended, as a clause. */
  readonly summary: string;
  /** With its credentials masked. */
  readonly output: string;
  /** How long it took. */
  readonly seconds: number;
  /** Where a tool is missing: how it reads if that is the agent's doing. */
  readonly asFailure?: Pick<CheckResult, "summary" | "output">;
}

export function hasFailed({ status }: CheckResult): boolean {
  return status === "failed" || status === "timed-out";
}

export function deadlineIn(seconds: number): number {
  return performance.now() + seconds * 1000;
}

/** Runs a policy's command, as often as its files need. Never rejects. */
export async function runCheck(check: Check, site: PolicySite): Promise<CheckResult> {
  const started = performance.now();
  return { ...(await runBatches(check, site)), seconds: (performance.now() - started) / 1000 };
}

async function runBatches(check: Check, site: PolicySite): Promise<Omit<CheckResult, "seconds">> {
  const { project, roots, signal } = site;
  const { folder = "", copy } = check;
  const { mask } = maskerFor(site);
  const where = [folderOfPolicy(site), folder].filter(Boolean).join("/");
  const label = `\`${mask(check.command).slice(0, LONGEST_LABEL)}\`${where && ` in ${JSON.stringify(where)}`}`;
  const unavailable = (cause: string) => {
    const summary = `${label} could not run (${mask(cause).slice(0, LONGEST_LABEL)})`;
    return { status: "unavailable", summary, output: "" } as const;
  };
  const seconds = Math.min(check.seconds, Math.round((check.deadline - performance.now()) / 1000));
  if (seconds <= 0) return unavailable("the checks before it used up the time");

  const deadline = deadlineIn(seconds);
  const isTrusted = wasTrusted(project, roots);
  const environment = checkEnvironment(site, { folder, copy, isTrusted });
  let result: Omit<CheckResult, "seconds"> = { status: "passed", summary: `${label} passed`, output: "" };
  for (const names of argumentLists(check)) {
    const options: RunOptions = {
      cwd: path.join(copy ?? project.root, folder),
      env: environment,
      timeoutMs: Math.max(1, deadline - performance.now()),
      outputLimit: OUTPUT_LIMIT,
      overflow: "keep-last",
      graceMs: GRACE_MS,
      signal,
    };
    const { ending, stdout, stderr } = await runPolicyCommand(check.command, names, options);
    if (ending.kind === "exit" && ending.code === 0) continue;
    if (ending.kind === "not-started") return unavailable(ending.message);
    if (ending.kind === "aborted") return unavailable("the agent cancelled it");

    const printed = [stdout, stderr].map((text) => mask(stripVTControlCharacters(text)));
    const output = [result.output, ...printed].filter(Boolean).join("\n").slice(-OUTPUT_LIMIT);
    if (ending.kind === "timeout") {
      return { status: "timed-out", summary: `${label} timed out after ${seconds} s and was ended`, output };
    }
    const failure = { summary: `${label} ${describeEnding(ending)}`, output };
    const sample = process.platform === "win32" ? await runPolicyCommand(NO_PROGRAM, [], options) : undefined;
    const missing = ending.kind === "exit" && missingTool(ending.code, stdout + stderr, sample?.stderr);
    if (missing && !isTrusted) return unavailable(`${UNTRUSTED_TOOLS}: ${missing}`);
    if (missing) return { ...unavailable(`a tool is missing: ${missing}`), asFailure: failure };
    result = { status: "failed", ...failure };
  }
  return result;
}

/** From the conversation's own project to that of the policy whose command this is. */
function folderOfPolicy({ project, policy }: PolicySite): string {
  const start = policy.standings[0]?.folder ?? project.root;
  return start === project.root ? "" : slashed(path.relative(projectAt(start).mainRoot, project.mainRoot));
}

function argumentLists({ command, files: fromRoot = [], folder }: Check): readonly (readonly string[])[] {
  const files = folder ? fromRoot.map((file) => file.slice(folder.length + 1)) : fromRoot;
  switch (placeholderIn(command)) {
    case "files":
      return batchesOf(files);
    case "file":
      return files.map((file) => [file]);
    case "dirs":
      return batchesOf([...new Set(files.map((file) => path.posix.dirname(file)))]);
    case undefined:
      return [[]];
  }
}
