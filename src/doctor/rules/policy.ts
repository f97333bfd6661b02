// Hookline's own policy.

import { loadPolicy } from "../../features/policy.js";
import type { TrustState } from "../../policy/policy.js";
import type { Rule } from "../rule.js";
import { policyCommands } from "../sources/policy-commands.js";
import type { HookSurvey } from "../subjects.js";
import { sentence } from "../wording.js";

const AWAITING: Partial<Record<TrustState, string>> = {
  new: "This policy awaits trust. Its protections apply, but it runs nothing and loosens nothing.",
  changed: "This policy has changed and awaits trust. The trusted copy applies, with any new protections.",
  removed: "This policy is gone, and that change awaits trust. The trusted copy still applies.",
};

const policyMistake: Rule = {
  id: "policy-mistake",
  severity: "error",
  summary: "A `hookline.toml` does not parse, has a wrong value or, as a warning, an unknown key.",
  site: (survey) =>
    withPackages(survey).problems.map(({ severity, file, line, path, message }) => ({
      file,
      line,
      path: path && `$.${path}`,
      severity: severity === "warning" ? severity : undefined,
      message: `${sentence(message)}${severity === "fatal" ? " Until it is mended, Hookline refuses every tool call." : ""}`,
    })),
};

const policyScriptBroken: Rule = {
  id: "policy-script-broken",
  severity: "error",
  summary: "A hook or check in the project's policy runs a script that is missing or not executable.",
  site(survey) {
    return policyCommands(survey).flatMap(({ file, keys, command }) => {
      // In a longer line, an earlier command may test for the script or build it.
      const [{ word, isDirect, script } = {}] =
        command?.shell && command.shell.kind !== "command" ? [] : (command?.launches ?? []);
      if (!word || !script || (script.exists && (script.isExecutable || !isDirect))) return [];
      const message = `This script ${script.exists ? "is not executable" : "does not exist"}, so the entry fails each time.`;
      return {
        file,
        keys,
        mark: { text: word.source },
        message,
        fix: script.exists ? "Run chmod +x on it." : "Correct the path.",
      };
    });
  },
};

const policyAwaitsTrust: Rule = {
  id: "policy-awaits-trust",
  severity: "warning",
  summary: "The project's policy is new or has changed, so not all of it applies.",
  personal: true,
  site(survey) {
    return withPackages(survey).standings.flatMap(({ file, trust }) => {
      const message = AWAITING[trust];
      return message ? { file, message, fix: "Run `hookline trust`." } : [];
    });
  },
};

export const POLICY_RULES = [policyMistake, policyScriptBroken, policyAwaitsTrust];

function withPackages({ site: { project, roots }, packages }: HookSurvey) {
  const { problems, standings, layersAt } = loadPolicy(project, roots);
  const below = packages.map(({ root }) => layersAt(root));
  return {
    problems: [...problems, ...below.flatMap((each) => each.problems)],
    standings: [...standings, ...below.map((each) => each.standing)],
  };
}
