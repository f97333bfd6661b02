import { commandsIn, nodesIn, wordsOf } from "../../../shell/commands.js";
import type { Node, Variable, Word } from "../../../shell/syntax.js";
import type { Mark, VariableUse } from "../code.js";
import { programOf, textOf } from "../words.js";

const SETS_ITS_ARGUMENTS = /^(?:read|local|declare|typeset|mapfile|readarray|getopts|printf)$/;
const CURRENT_FOLDER = /^"?(?:\.|\$PWD|\$\{PWD\}|\$\(pwd\))"?$/;

/** The variables that the code reads and never sets. */
export function unsetVariablesIn(body: Node, text: string, script: Mark["script"]): VariableUse[] {
  const nodes = nodesIn(body);
  const uses = nodes.flatMap(wordsOf).flatMap(variablesIn);
  const assigned = new Set([
    ...nodes.flatMap((node) => (node.kind === "for" ? node.name : [])),
    ...uses.flatMap(({ name, operator }) => (operator?.endsWith("=") ? name : [])),
    ...commandsIn(body).flatMap((command) => [
      ...command.assignments.map(({ name }) => name),
      ...(SETS_ITS_ARGUMENTS.test(programOf(command)) ? command.words.map(textOf) : []),
    ]),
  ]);
  const marks = new Map<string, Mark>();
  return uses.flatMap(({ name, operator = "", operands: [other] = [] }): VariableUse[] => {
    if (assigned.has(name) || !/^[A-Za-z]\w*$/.test(name)) return [];
    const written = operator ? `\${${name}${operator}${other?.source ?? ""}}` : name;
    const mark = marks.get(written) ?? markOf(name, written, text, script);
    marks.set(written, mark);
    return [{ name, fallback: fallbackOf(operator, other?.source), mark }];
  });
}

function fallbackOf(operator: string, operand = ""): VariableUse["fallback"] {
  if (operator.endsWith("+")) return "other";
  if (!operator.endsWith("-") || /^(?:|""|'')$/.test(operand)) return undefined;
  return CURRENT_FOLDER.test(operand) ? "cwd" : "other";
}

function variablesIn({ parts }: Word): Variable[] {
  return parts.flatMap((part) =>
    part.kind === "variable" ? [part, ...(part.operands ?? []).flatMap(variablesIn)] : [],
  );
}

function markOf(name: string, written: string, text: string, script: Mark["script"]): Mark {
  if (written !== name && text.includes(written)) return { text: written, script, offset: text.indexOf(written) };
  const found = new RegExp(`\\$${name}\\b|\\$\\{${name}\\b\\}?`).exec(text);
  return { text: found?.[0] ?? name, script, offset: found?.index };
}
