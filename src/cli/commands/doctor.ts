import { type Command, Option } from "commander";
import { AGENT_NAMES, type AgentName } from "../../agents/registry.js";
import { type CommonOptions, command, parseAgents, siteOf } from "../command.js";
import { print, printJson } from "../output.js";

interface DoctorOptions extends CommonOptions {
  readonly agent?: readonly AgentName[];
  readonly ignore?: readonly string[];
  readonly base?: string;
  readonly fix?: boolean;
  readonly all?: boolean;
}

export function doctorCommand(): Command {
  return command(
    "doctor",
    "Find the mistakes that keep a hook from firing, or its answer from counting. Runs none of your hooks",
    "hookline doctor",
    "hookline doctor --fix",
    `hookline doctor --agent ${AGENT_NAMES[0]} hooks.json`,
  )
    .argument("[files...]", "check only these files (default: all that the agents load here, and Hookline itself)")
    .option("--agent <names>", "only these agents, separated by commas; with files, whose they are", parseAgents)
    .option("--fix", "make the changes that keep your meaning, and show them as a diff")
    .option("--ignore <rules>", "silence these rules, separated by commas", parseIds)
    .addOption(
      new Option(
        "--base <policy>",
        "check only that no policy here omits or loosens this one: a package, or a path as in `extends`",
      ).conflicts(["agent", "fix", "ignore", "all"]),
    )
    .option("--all", "show harmless findings too")
    .option("--json", "print every finding as JSON")
    .action(runDoctor);
}

function parseIds(ids: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...ids.split(",").map((id) => id.trim())];
}

async function checkBase(base: string, options: DoctorOptions): Promise<void> {
  const { breachesOf } = await import("../../install/trust/baseline.js");
  const { formatBreaches } = await import("../views/baseline.js");
  const { masked, maskerAt } = await import("../masking.js");
  const site = siteOf(options);
  const breaches = masked(await breachesOf(base, site), maskerAt(site).mask);
  if (breaches.length > 0) process.exitCode = 1;
  if (options.json) printJson({ ok: breaches.length === 0, base, breaches });
  else print(formatBreaches(breaches, base, site));
}

async function runDoctor(files: string[], options: DoctorOptions, self: Command): Promise<void> {
  if (options.base !== undefined && files.length > 0)
    self.error("error: --base checks the policies, and takes no files");
  if (options.base !== undefined) return checkBase(options.base, options);
  const { examine } = await import("../../doctor/examine.js");
  const { RULES } = await import("../../doctor/rules.js");
  const { silencedIn } = await import("../../doctor/silenced.js");
  const { annotationsFor, fixedAsJson, formatExamination, formatFixed, reportAsJson } = await import(
    "../views/doctor.js"
  );
  const { masked, maskedFinding, maskerAt } = await import("../masking.js");
  const place = siteOf(options);
  const ignored = options.ignore ?? [];
  const unknown = ignored.find((id) => !RULES.some((rule) => rule.id === id));
  if (unknown !== undefined) self.error(`error: there is no rule "${unknown}". A finding names its rule in brackets.`);

  const silenced = [...ignored, ...silencedIn(place)];
  const request = { files, agents: options.agent, rules: RULES.filter(({ id }) => !silenced.includes(id)) };
  const first = await examine(request, place);
  const mended = options.fix ? await (await import("../../doctor/fix.js")).fixAll(first, place) : undefined;
  const last = mended ? await examine(request, place) : first;
  const { mask } = maskerAt(place);
  const fixed = masked(mended, mask);
  const examination = { ...last, findings: last.findings.map((finding) => maskedFinding(finding, mask)) };
  const ok = examination.findings.every(({ severity }) => severity === "note");
  if (!ok) process.exitCode = 1;

  if (options.json) return printJson({ ok, ...reportAsJson(examination), fixed: fixed && fixedAsJson(fixed) });
  const fixes = fixed ? `${formatFixed(fixed, place)}\n\n` : "";
  const report = fixes + formatExamination(examination, place, options.all);
  if (place.env.GITHUB_ACTIONS !== "true") return print(report);
  // The report quotes the files, whose text must not be taken for workflow commands.
  const token = crypto.randomUUID();
  print(
    [`::stop-commands::${token}`, report, `::${token}::`, ...annotationsFor(examination, place, options.all)].join(
      "\n",
    ),
  );
}
