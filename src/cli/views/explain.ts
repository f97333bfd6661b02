import { type Analysis, publicEffects } from "../../effects/index.js";
import { shown } from "../../effects/unknown.js";
import { auditedIn } from "../../features/guard/audit.js";
import { idOf } from "../../features/guard/finding.js";
import { judge } from "../../features/guard/judge.js";
import { NearbyPolicies } from "../../features/guard/nearby.js";
import { decisionOf } from "../../features/guard/refusal.js";
import { remedyFor } from "../../features/guard/remedy.js";
import { enablersOf } from "../../features/guard/switches.js";
import { loadPolicy, noticesOf } from "../../features/policy.js";
import { UserError } from "../../model/errors.js";
import type { WorkingSite } from "../../model/roots.js";
import { fewOf } from "../../model/shorten.js";
import type { Shell } from "../../model/tool-call.js";
import { faultOf } from "../../policy/load.js";
import { paint, print, printJson, shortPath, visible } from "../output.js";
import { onScreen } from "../wrap.js";

const MOST_LISTED = 40;
const COLOURS = { deny: "red", ask: "yellow", allow: "green", pass: "green" } as const;
const MEANINGS = {
  allow: "the policy allows every part of it, so the agent does not ask",
  pass: "the guard has no objection, and the agent's own permissions apply",
};

export async function explain(
  command: string,
  options: { shell: Shell; json?: boolean },
  where: WorkingSite,
): Promise<void> {
  const site = { ...where, policy: loadPolicy(where.project, where.roots) };
  const fault = faultOf(site.policy);
  if (fault) throw new UserError(`every call is refused, since the policy cannot be read.\n${fault}`);
  const name = options.shell === "powershell" ? "PowerShell" : "Bash";
  const call = { kind: "shell", shell: options.shell, command, name, input: { command }, cwd: site.cwd } as const;
  const { analysis, findings, verdict, policy = site.policy } = await judge(call, site);
  const decision = verdict.decision ?? "pass";
  const all = findings.map((finding) => {
    return {
      rule: idOf(finding),
      verdict: decisionOf(finding),
      subject: finding.subject,
      file: (finding.source ?? enablersOf(finding.rule, policy).at(-1))?.policyFile,
      remedy: remedyFor(finding, site),
    };
  });
  const stops = [...new Map(all.map((stop) => [JSON.stringify([stop.rule, stop.remedy]), stop])).values()];
  const audited = await auditedIn(call, { ...site, policy });
  const nearby = analysis ? new NearbyPolicies(site, analysis.disk).touchedBy(analysis) : [];
  const problems = [site.policy, ...nearby.map(site.policy.layersAt)].flatMap((each) => each.problems);
  const warnings = noticesOf({ ...site.policy, problems });
  if (decision === "deny" || decision === "ask") process.exitCode = 1;
  if (options.json) {
    const { rule, reason } = verdict;
    const effects = analysis ? publicEffects(analysis) : [];
    return printJson({
      verdict: decision,
      rule,
      reason,
      effects,
      findings: stops,
      ...(audited.length > 0 && { audited }),
      warnings,
    });
  }

  const lines = analysis ? effectLines(analysis, site) : [];
  for (const line of fewOf(lines, MOST_LISTED)) print(`  ${visible(shown(line))}`);
  const meaning = decision === "allow" || decision === "pass" ? MEANINGS[decision] : (verdict.reason ?? "");
  print(onScreen(`\n${paint(COLOURS[decision], decision)}: ${visible(meaning)}`));
  if (audited.length > 0) print(onScreen(visible(`It would be logged as a match of: ${audited.join(", ")}.`)));
  for (const { rule, subject, file, remedy } of stops.slice(0, MOST_LISTED)) {
    const from = file ? `, from ${shortPath(file, site)}` : "";
    print(onScreen(visible(`\nTo allow ${subject} (${rule}${from}):\n${remedy.advice}`)));
    if (remedy.toml) print(`\n${visible(remedy.toml).replace(/^/gm, "  ")}`);
  }
  for (const warning of warnings) print(`\n${paint("yellow", onScreen(visible(warning)))}`);
}

function effectLines({ runs, touches, queries, unparsed }: Analysis, site: WorkingSite): string[] {
  const line = (kind: string, text: string, host?: string) =>
    `${kind.padEnd(9)}${text.split("\n")[0]}${host ? `  (on ${host})` : ""}`;
  const lines = [
    ...runs
      .filter(({ program }) => program !== "declare")
      .map(({ program, args, host }) => line("run", [program, ...args].join(" "), host)),
    ...touches.map(({ kind, real, recursive, host }) =>
      line(kind, (host ? real : shortPath(real, site)) + (recursive ? " and all under it" : ""), host),
    ),
    ...queries.map(({ verb, targets }) => line("query", `${verb} ${targets.join(", ")}`.trim())),
    ...unparsed.map((text) => line("unparsed", text)),
  ];
  return [...new Set(lines)];
}
