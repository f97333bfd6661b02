// Until a base has been installed once, nobody can tell what it forbids. Only what helps to install it passes.
import type { Analysis, Run, Touch } from "../../effects/index.js";
import { byName, isOneOf } from "../../effects/options.js";
import { nameOf } from "../../effects/paths.js";
import { subcommandOf } from "../../effects/subcommands.js";
import type { ToolCall } from "../../model/tool-call.js";
import type { Standing } from "../../policy/policy.js";
import { type GuardFinding, quoted } from "./finding.js";

/** The subcommands that can put a base in place. */
const INSTALLS = byName<string>({
  "npm pnpm yarn bun": "install i ci clean-install add",
  "uv poetry pdm pip pip3 bundle composer": "install sync",
});
const ONLY_LOOKS = "cd ls pwd which echo true cat head tail";
/** These tell how a project is installed. */
const MANIFESTS = "package.json pyproject.toml hookline.toml .gitmodules README.md";

export function missingBaseFindings(
  call: ToolCall,
  analysis: Analysis,
  standings: readonly Standing[],
): GuardFinding[] {
  if (helpsToInstall(call, analysis)) return [];
  return standings.flatMap(({ file, unread = [] }) =>
    unread.map((name) => {
      const subject = `${quoted(name)}, which ${quoted(file)} extends,`;
      return { rule: "policy.missing-base", subject, isIncidental: true };
    }),
  );
}

function helpsToInstall({ kind }: ToolCall, { runs, touches, unparsed }: Analysis): boolean {
  const isPartOfIt = (run: Run) => run.isTransparent || isOneOf(run.program, ONLY_LOOKS) || installs(run);
  const isNeeded = ({ run, kind, real }: Touch) =>
    (run !== undefined && installs(run)) || (kind === "read" && isOneOf(nameOf(real), MANIFESTS));
  return isOneOf(kind, "shell read list") && unparsed.length === 0 && runs.every(isPartOfIt) && touches.every(isNeeded);
}

function installs({ program, args }: Run): boolean {
  // What `npx` and `corepack` start is a run of its own, and so is the `enable` of `corepack enable`.
  if (isOneOf(program, "npx corepack enable")) return true;
  const { name, args: rest } = subcommandOf(program, args);
  if (program === "git") return name === "submodule" && rest.some((arg) => isOneOf(arg, "init update"));
  return (program === "yarn" && name === "") || isOneOf(name, INSTALLS.get(program) ?? "");
}
