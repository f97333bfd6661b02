import type { Action, ScriptSetting } from "../action.js";
import { withinBudget } from "../budget.js";
import { countActing, holdsAct } from "./acts.js";
import type { Library } from "./calls.js";
import { javascript } from "./libraries/javascript.js";
import { julia, lua, php, r, respelled } from "./libraries/others.js";
import { perl } from "./libraries/perl.js";
import { python } from "./libraries/python.js";
import { ruby } from "./libraries/ruby.js";
import { Machine } from "./machine.js";
import { runStatements } from "./statements.js";
import { type InlineLanguage, split } from "./token.js";
import { tokenize } from "./tokenize.js";

export type { InlineLanguage };

const LIBRARIES = { python, javascript, perl, ruby, php, r, lua, julia };
const built = new Map<string, Library>();
/** These are read with the grammar that is nearest to theirs in its variables, strings and calls. */
const GRAMMARS = { php: "perl", r: "python", lua: "python", julia: "python" } as const;

/** The file, process and database calls that a piece of code would make. Text that it only holds or prints is data. */
export function inlineActions(name: keyof typeof LIBRARIES, source: string, setting: ScriptSetting): Action[] {
  const language = name === "php" || name === "r" || name === "lua" || name === "julia" ? GRAMMARS[name] : name;
  const found = withinBudget(source, (actions, budget) => {
    const tokens = tokenize(language, respelled(name, source), budget);
    const pieces = name === "python" ? split(tokens, ";") : [tokens];
    const acting = name === "python" ? countActing(pieces) : 1;
    if (acting === 0) return;
    const library = built.get(name) ?? LIBRARIES[name]();
    built.set(name, library);
    const follow = (takesFirst: boolean, found: Action[]) => {
      const machine = new Machine({
        language,
        library,
        setting,
        actions: found,
        budget,
        takesFirst,
        run: runStatements,
      });
      for (const [at, piece] of pieces.entries()) {
        if (at === acting && !holdsAct(machine.variables.values())) break;
        machine.run(piece);
      }
      machine.finish();
      return machine;
    };
    if (!follow(true, actions).hasChosen) return;
    const others: Action[] = [];
    follow(false, others);
    if (JSON.stringify(others) === JSON.stringify(actions)) return;
    actions.push({ kind: "restart" });
    for (const action of others) actions.push(action);
  });
  if (!source.includes(":memory:")) return found;
  // A framework's models do not say which database they use, so a script that sets one up in memory is taken to use it.
  const isDjango = source.includes("settings.configure(");
  return found.filter(({ kind }) => kind !== "destroy" && !(isDjango && kind === "sql"));
}
