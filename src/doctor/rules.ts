import type { Rule } from "./rule.js";
import { ANSWER_RULES } from "./rules/answers.js";
import { FILE_RULES } from "./rules/files.js";
import { GUARD_RULES } from "./rules/guards.js";
import { HEALTH_RULES } from "./rules/health.js";
import { INPUT_RULES } from "./rules/inputs.js";
import { MATCHER_RULES } from "./rules/matchers.js";
import { OPTION_RULES } from "./rules/options.js";
import { PATH_RULES } from "./rules/paths.js";
import { PLACE_RULES } from "./rules/places.js";
import { SCRIPT_RULES } from "./rules/scripts.js";
import { SERVER_RULES } from "./rules/servers.js";
import { SHELL_RULES } from "./rules/shell.js";
import { STATE_RULES } from "./rules/states.js";
import { STRUCTURE_RULES } from "./rules/structure.js";

/** Under the headings of the manual. */
export const RULE_SECTIONS: Readonly<Record<string, readonly Rule[]>> = {
  Files: [...FILE_RULES, ...STRUCTURE_RULES],
  Matchers: MATCHER_RULES,
  Options: OPTION_RULES,
  Commands: [...PATH_RULES, ...SHELL_RULES],
  Scripts: SCRIPT_RULES,
  "Inputs and answers": [...INPUT_RULES, ...ANSWER_RULES],
  Guards: GUARD_RULES,
  "Trust and switches": [...STATE_RULES, ...SERVER_RULES],
  "Places and plugins": PLACE_RULES,
  "Hookline itself": HEALTH_RULES,
};

export const RULES = Object.values(RULE_SECTIONS).flat();
