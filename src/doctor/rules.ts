import { LINTS } from "./agents.js";
import type { Rule } from "./rule.js";
import { ANSWER_RULES } from "./rules/answers.js";
import { GUARD_RULES } from "./rules/blocking-hooks.js";
import { PATH_RULES } from "./rules/command-paths.js";
import { COMPARISON_RULES } from "./rules/comparisons.js";
import { FILE_RULES } from "./rules/file-loading.js";
import { OPTION_RULES } from "./rules/handler-options.js";
import { HISTORY_RULES } from "./rules/history.js";
import { STRUCTURE_RULES } from "./rules/hook-shape.js";
import { TIMING_RULES } from "./rules/ill-timed-programs.js";
import { INSTALLATION_RULES } from "./rules/installation.js";
import { MATCHER_RULES } from "./rules/matchers.js";
import { SERVER_RULES } from "./rules/mcp-servers.js";
import { PAYLOAD_RULES } from "./rules/payload-fields.js";
import { POLICY_RULES } from "./rules/policy.js";
import { POWERSHELL_RULES } from "./rules/powershell.js";
import { SCRIPT_CODE_RULES } from "./rules/script-code.js";
import { SCRIPT_RULES } from "./rules/script-files.js";
import { SHELL_RULES } from "./rules/shell-syntax.js";
import { STREAM_RULES } from "./rules/streams.js";
import { SWITCH_RULES } from "./rules/switches.js";
import { TRUST_RULES } from "./rules/trust.js";
import { UNREAD_FILE_RULES } from "./rules/unread-files.js";
import { VARIABLE_RULES } from "./rules/variables.js";

const OWN_RULES = LINTS.filter(({ rules }) => rules.length > 0).map(({ facts, rules }) => [
  `${facts.title} alone`,
  rules,
]);

/** Under the headings of the manual. */
export const RULE_SECTIONS: Readonly<Record<string, readonly Rule[]>> = {
  Files: [...FILE_RULES, ...UNREAD_FILE_RULES, ...STRUCTURE_RULES],
  Matchers: MATCHER_RULES,
  Options: OPTION_RULES,
  Commands: [...PATH_RULES, ...SHELL_RULES, ...POWERSHELL_RULES, ...TIMING_RULES],
  Scripts: [...SCRIPT_RULES, ...SCRIPT_CODE_RULES],
  "Inputs and answers": [...VARIABLE_RULES, ...PAYLOAD_RULES, ...COMPARISON_RULES, ...ANSWER_RULES, ...STREAM_RULES],
  Guards: GUARD_RULES,
  "Trust and switches": [...TRUST_RULES, ...SWITCH_RULES, ...SERVER_RULES],
  ...Object.fromEntries(OWN_RULES),
  "Hookline itself": [...POLICY_RULES, ...INSTALLATION_RULES, ...HISTORY_RULES],
};

export const RULES = Object.values(RULE_SECTIONS).flat();

/** A `[[hook]]` starts at the project's root, has the guard beside it, and has a rule of its own for a lost script. */
const NOT_FOR_POLICIES = [
  "relative-script-path",
  "relative-path-in-script",
  "guard-leaves-out-shell",
  "script-missing",
  "script-not-executable",
];

/** Those that hold for a policy's `[[hook]]` too. */
export const HANDLER_RULES = [
  ...[MATCHER_RULES, PATH_RULES, SHELL_RULES, SCRIPT_RULES, SCRIPT_CODE_RULES],
  ...[VARIABLE_RULES, PAYLOAD_RULES, COMPARISON_RULES, ANSWER_RULES, STREAM_RULES, GUARD_RULES],
].flatMap((rules) => rules.filter(({ id }) => !NOT_FOR_POLICIES.includes(id)));
