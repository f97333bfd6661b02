import path from "node:path";
import { commandsIn } from "../../shell/commands.js";
import type { Node, SimpleCommand, Variable, Word } from "../../shell/syntax.js";
import { literalOf } from "../../shell/words.js";
import { UNKNOWN } from "./code.js";

/** A word's text, with `UNKNOWN` for what is substituted. */
export function textOf({ parts }: Word): string {
  return parts.map((part) => (part.kind === "text" ? part.text : UNKNOWN)).join("");
}

/** The name of the program that a command starts, without its folder. */
export function programOf({ words: [first] }: Pick<SimpleCommand, "words">): string {
  return first ? path.posix.basename(literalOf(first) ?? "").replace(/\.exe$/i, "") : "";
}

/** Its words as they are written. */
export function sourceOf({ words }: SimpleCommand): string {
  return words.map(({ source }) => source).join(" ");
}

export function isTestCommand(command: SimpleCommand): boolean {
  return ["[", "test"].includes(programOf(command));
}

/** Of the commands in `node`, but for those that start the program `except`. */
export function wordsIn(node: Node | undefined, except?: string): Word[] {
  return (node ? commandsIn(node) : []).flatMap((command) => (programOf(command) === except ? [] : command.words));
}

export function isVariable(part: Word["parts"][number] | undefined, name: RegExp): part is Variable {
  return part?.kind === "variable" && name.test(part.name);
}

/**
 * `command` with every occurrence of a word replaced. Undefined if the same text also stands where it is not that
 * word, as in a string or a comment.
 */
export function replaceWord(command: string, shell: Node, word: Word, replacement: string): string | undefined {
  const pattern = new RegExp(`(?<=^|[\\s;&|(])${word.source.replace(/\W/g, "\\$&")}(?=$|[\\s;&|)<>])`, "g");
  const count = wordsIn(shell).filter(({ source }) => source === word.source).length;
  return command.match(pattern)?.length === count ? command.replace(pattern, () => replacement) : undefined;
}

/** Blanks out quoted text, and keeps the offsets. */
export function withoutStrings(text: string, strings = /'[^']*'|"(?:\\.|[^"\\])*"/g): string {
  return text.replace(strings, (string) => "_".repeat(string.length));
}
