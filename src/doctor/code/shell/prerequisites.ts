import { commandsIn } from "../../../shell/commands.js";
import type { Condition, Node } from "../../../shell/syntax.js";
import { isTestCommand, programOf } from "../words.js";

const PREREQUISITES = /^(?:cd|command|which|type|hash|source|\.|mkdir|mktemp)$/;
export const FILE_TEST = /^-[defrsx]$/;

/** Whether it tests that a file or a program is there, so that the branch on its failure is a mishap. */
export function isPrerequisite(node: Node): boolean {
  if (node.kind === "expression") return node.condition !== undefined && isFileTest(node.condition);
  const [command] = node.kind === "command" || node.kind === "pipeline" ? commandsIn(node) : [];
  if (!command) return false;
  if (isTestCommand(command)) return command.words.some(({ source }) => FILE_TEST.test(source));
  return PREREQUISITES.test(programOf(command));
}

function isFileTest(condition: Condition): boolean {
  return condition.kind === "test"
    ? FILE_TEST.test(condition.words[0]?.source ?? "")
    : condition.operands.every(isFileTest);
}
