import path from "node:path";
import { childOf, isWithin, slashed } from "../../effects/paths.js";
import { isKnown } from "../../effects/unknown.js";
import { POLICY_FILE } from "../../system/store/project.js";
import type { PolicySite } from "../feature.js";
import type { GuardFinding } from "./finding.js";
import { isLiftable } from "./refusal.js";
import { enablersOf } from "./switches.js";

export interface Remedy {
  readonly advice: string;
  /** Text to add to the policy. */
  readonly toml?: string;
}

/** The narrowest edit to the policy after which `finding` would no longer stop its call. */
export function remedyFor(finding: GuardFinding, site: PolicySite): Remedy {
  const { policy, project, roots } = site;
  const { rule, source, run, touch } = finding;
  if (!isLiftable(finding, policy)) {
    const isOwn = rule.startsWith("self.");
    return { advice: isOwn ? "No policy allows this: do it yourself." : "Only the administrator can allow this." };
  }
  // Only the outermost policy that switches a rule on can lift it.
  const holder = enablersOf(rule, policy).find(
    ({ layer, folder }) => layer === "project" && isWithin(slashed(project.root), slashed(folder)),
  );
  const target = path.relative(project.root, path.join(holder?.folder ?? project.root, POLICY_FILE));
  const adding = (toml: string) => ({ advice: `Add this to ${target}, then run \`hookline trust\`:`, toml });
  const short = (file: string) => {
    const [root, home] = [
      childOf(slashed(source ? project.root : (holder?.folder ?? project.root)), ""),
      childOf(slashed(roots.home), ""),
    ];
    return isWithin(file, root)
      ? file.slice(root.length)
      : isWithin(file, home)
        ? `~/${file.slice(home.length)}`
        : file;
  };
  const [starter] = finding.starters ?? [];
  if (starter) return remedyFor({ rule, subject: finding.subject, run: starter }, site);
  if (source && slashed(source.policyFile).includes("/node_modules/"))
    return { advice: `Ask the owners of that package to narrow or remove "${source.entry}".` };
  if (source) return { advice: `Narrow or remove "${source.entry}" in ${short(slashed(source.policyFile))}.` };
  if (rule === "path.secret" && touch && !touch.host && isKnown(touch.path)) {
    return adding(`[guard]\nnot_secret = [${JSON.stringify(short(touch.path))}]`);
  }
  const words = run ? [run.program, ...run.args] : [];
  const namesItsTarget =
    !touch || touch.host || run?.args.some((arg) => arg === touch.path || arg === short(touch.path));
  const isSpelledOut = words.every((word) => isKnown(word) && !/['\n*?[\\]/.test(word));
  if (!run || rule === "path.secret" || !namesItsTarget || !isSpelledOut || !/^[a-z]/.test(run.program)) {
    return adding(`[guard]\ndisable = ["${rule}"]`);
  }
  const match = words.map((word) => (/^[^\s"]+$/.test(word) ? word : `'${word}'`)).join(" ");
  return adding(`[[guard.rule]]\nmatch = ${JSON.stringify(match)}\ndecision = "allow"`);
}
