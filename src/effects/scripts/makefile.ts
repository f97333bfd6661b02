import { allOf, anyOf, not, type Truth } from "../closer/conditions.js";
import { isKnown } from "../unknown.js";
import type { Inside, ScriptFile } from "./inside.js";
import { joinedLines, type Line } from "./lines.js";
import { argumentsIn, type MakeVariables, wordsOf } from "./make-variables.js";

const ASSIGNMENT = /^(?:(?:export|override|private)\s+)*([^\s:=#+?!]+)\s*(:{0,3}=|[+?!]=)\s*(.*)$/s;
const CONDITIONAL = /^(else\s+)?if(n?)(eq|def)\s*(.*)$/s;

export interface RecipeLine extends Line {
  readonly file: string;
  /** It stands in a conditional that cannot be worked out. */
  readonly isDoubtful: boolean;
}

export interface Target {
  readonly prerequisites: string[];
  readonly recipe: RecipeLine[];
  /** Those that hold for it alone, unexpanded. */
  readonly variables: Map<string, string>;
}

/** The rules of a Makefile and of the files that it includes. */
export class Makefile {
  readonly targets = new Map<string, Target>();
  private readonly files = new Set<string>();

  constructor(
    private readonly inside: Inside,
    readonly variables: MakeVariables,
  ) {}

  read({ path, text }: ScriptFile): void {
    if (this.files.has(path)) return;
    this.files.add(path);
    /** For each open conditional: whether this branch holds, and whether an earlier one did. */
    const branches: { holds: Truth; earlier: Truth }[] = [];
    let current: Target[] = [];
    let defined: { name: string; lines: string[] } | undefined;
    for (const { text: raw, line } of joinedLines(text)) {
      const statement = raw.replace(/(?<!\\)#.*/s, "").trim();
      const isSkipped = branches.some(({ holds }) => holds === false);
      const isDoubtful = branches.some(({ holds }) => holds === undefined);
      const addCommand = (command: string) => {
        for (const { recipe } of isSkipped ? [] : current) recipe.push({ text: command, line, file: path, isDoubtful });
      };
      if (defined && statement === "endef") {
        if (!isSkipped) this.variables.assign(defined.name, "=", defined.lines.join("\n"));
        defined = undefined;
      } else if (defined) defined.lines.push(raw);
      else if (raw[0] === "\t" && current.length > 0) addCommand(raw.slice(1));
      else if (/^(?:export\s+)?define\s/.test(statement))
        defined = { name: /define\s+([^\s:=]*)/.exec(statement)?.[1] ?? "", lines: [] };
      else if (statement === "endif") branches.pop();
      else if (statement === "else" || CONDITIONAL.test(statement)) {
        const last = statement.startsWith("else") && branches.pop();
        const earlier = last && anyOf([last.holds, last.earlier]);
        const own = statement === "else" || this.holds(statement);
        branches.push({ earlier, holds: allOf([own, not(earlier)]) });
      } else if (statement && !isSkipped) {
        const [head = "", command] = ASSIGNMENT.test(statement) ? [statement] : statement.split(/;(.*)/s);
        current = this.declare(head, isDoubtful);
        if (command) addCommand(command);
      }
    }
  }

  /** Gives the targets that the following recipe belongs to. */
  private declare(statement: string, isDoubtful: boolean): Target[] {
    const { variables } = this;
    const [, name, operator = "", value = ""] = ASSIGNMENT.exec(statement) ?? [];
    const included = /^[-s]?include\s+(.*)/s.exec(statement)?.[1];
    if (name) variables.assign(variables.expand(name), isDoubtful ? "!=" : operator, value);
    else if (included) for (const file of wordsOf(variables.expand(included))) this.include(file);
    if (name || included) return [];
    const [names = "", rest] = variables.expand(statement).split(/::?(.*)/s);
    if (rest === undefined) return [];
    const targets = wordsOf(names).map((each) => this.targetNamed(each));
    const [, own, , ownValue = ""] = ASSIGNMENT.exec(rest.trim()) ?? [];
    for (const target of targets) {
      if (own) target.variables.set(own, ownValue);
      else target.prerequisites.push(...wordsOf(rest).filter((word) => word !== "|"));
    }
    return targets;
  }

  private include(file: string): void {
    // The values in an environment file are not ours to show.
    const script = /\.env\b/.test(file) ? undefined : this.inside.open(file);
    if (script) this.read(script);
    else this.variables.hasUnseen = true;
  }

  private targetNamed(name: string): Target {
    const target = this.targets.get(name) ?? { prerequisites: [], recipe: [], variables: new Map() };
    this.targets.set(name, target);
    return target;
  }

  private holds(statement: string): Truth {
    const [, , negated, kind, operands = ""] = CONDITIONAL.exec(statement) ?? [];
    const quoted = /^["'](.*)["']\s+["'](.*)["']$/.exec(operands)?.slice(1);
    const sides = kind === "def" ? [`$(${operands})`] : (quoted ?? argumentsIn(operands.slice(1, -1)));
    const [left = "", right = ""] = sides.map((side) => this.variables.expand(side).trim());
    const truth = isKnown(left + right) ? (kind === "def" ? left !== "" : left === right) : undefined;
    return negated ? not(truth) : truth;
  }
}
