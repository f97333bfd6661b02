import type { Action, ScriptSetting } from "../action.js";
import { withinBudget } from "../budget.js";
import { javascript } from "./libraries/javascript.js";
import { perl } from "./libraries/perl.js";
import { python } from "./libraries/python.js";
import { ruby } from "./libraries/ruby.js";
import { Machine } from "./machine.js";
import { runStatements } from "./statements.js";
import type { InlineLanguage } from "./token.js";
import { tokenize } from "./tokenize.js";

export type { InlineLanguage };

const LIBRARIES = { python, javascript, perl, ruby };

/** The file, process and database calls that a piece of code would make. Text that it only holds or prints is data. */
export function inlineActions(language: InlineLanguage, source: string, setting: ScriptSetting): Action[] {
  return withinBudget(source, (actions, budget) => {
    const library = LIBRARIES[language]();
    const machine = new Machine({ language, library, setting, actions, budget, run: runStatements });
    machine.run(tokenize(language, source, budget));
    machine.finish();
  });
}
