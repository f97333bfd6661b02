import type { Condition, Node, Word } from "../../../shell/syntax.js";
import { isTestCommand } from "../words.js";

/** A word, and a pattern that it is tested against. */
export type Compared = readonly [subject: Word, pattern: Word];

/** The tests for equality that this node itself makes: in `[ ]`, `[[ ]]` or a `case`. */
export function comparedIn(node: Node): Compared[] {
  if (node.kind === "command") return isTestCommand(node) ? comparedAmong(node.words) : [];
  if (node.kind === "expression") return node.condition ? comparedUnder(node.condition) : [];
  if (node.kind !== "choice" || !node.selection) return [];
  const { subject, patterns } = node.selection;
  return patterns.flat().flatMap((pattern): Compared[] => (pattern.source === "*" ? [] : [[subject, pattern]]));
}

/** The name of the variable that a word consists of. */
export function variableIn({ parts }: Word): string | undefined {
  const [part, ...others] = parts.filter((each) => each.kind !== "text" || each.text);
  return part?.kind === "variable" && !part.operator && !part.prefix && others.length === 0 ? part.name : undefined;
}

function comparedUnder(condition: Condition): Compared[] {
  return condition.kind === "test" ? comparedAmong(condition.words) : condition.operands.flatMap(comparedUnder);
}

function comparedAmong(words: readonly Word[]): Compared[] {
  return words.flatMap(({ source }, at): Compared[] => {
    const [subject, pattern] = [words[at - 1], words[at + 1]];
    return subject && pattern && /^[=!]?=$/.test(source) ? [[subject, pattern]] : [];
  });
}
