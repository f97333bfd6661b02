import { commandsIn } from "../../shell/commands.js";
import { parseShell } from "../../shell/parse.js";
import type { Node, SimpleCommand } from "../../shell/syntax.js";
import { literalOf } from "../../shell/words.js";
import { rowOf } from "../shape.js";
import { fitsWildcard } from "../wildcard.js";

/** `unknown`: the command is past what Claude Code can work out. An `if` then lets the hook run. */
export type Fit = "yes" | "no" | "unknown";

/** Programs that Claude Code sees through, with those of their options that take a value. */
const WRAPPERS: Readonly<Record<string, readonly string[]>> = {
  env: ["-u", "-C"],
  sudo: ["-u", "-g"],
  timeout: ["-s", "-k"],
  xargs: ["-n", "-I", "-P", "-L", "-d"],
  nice: ["-n"],
  nohup: [],
  time: [],
  command: [],
  stdbuf: ["-i", "-o", "-e"],
};

const MOST_WRAPPERS = 16;

/** Whether any part of a shell command fits the pattern of a `Bash(...)` rule. */
export function testShellRule(pattern: string, command: string): Fit {
  const body = parsed(command);
  if (!body) return "unknown";
  const commands = commandsIn(body);
  if (commands.flatMap(formsOf).some((form) => fits(pattern, form))) return "yes";
  const outer = outerCommands(body);
  if (!outer) return "unknown";
  const isNameAlone = /^[^\s*:]+(?:[ :]?\*)?$/.test(pattern);
  return commands.length > outer.length && !isNameAlone ? "unknown" : "no";
}

function parsed(command: string): Node | undefined {
  try {
    const { body, errors } = parseShell(command);
    return errors.length === 0 ? body : undefined;
  } catch {
    return undefined;
  }
}

/** The commands outside substitutions. Undefined for a script with loops, branches or functions. */
function outerCommands(node: Node): SimpleCommand[] | undefined {
  if (node.kind === "command") return [node];
  if (node.kind === "expression") return [];
  if (node.kind === "subshell" || node.kind === "redirected") return outerCommands(node.body);
  if (!("items" in node)) return undefined;
  const parts = node.items.map(outerCommands);
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

/** A command's text, then its text without each wrapper in turn. */
function formsOf(command: SimpleCommand): string[] {
  let words = command.words.map((word) => literalOf(word) ?? word.source);
  const forms: string[] = [];
  while (words.length > 0 && forms.length < MOST_WRAPPERS) {
    forms.push(words.join(" "));
    words = unwrapped(words);
  }
  return forms;
}

function unwrapped(words: readonly string[]): string[] {
  const valued = rowOf(WRAPPERS, words[0]);
  if (!valued) return [];
  let at = 1;
  while (/^(?:-|\w+=|\d)/.test(words[at] ?? "")) at += valued.includes(words[at] ?? "") ? 2 : 1;
  return words.slice(at);
}

/** `git *` and `git:*` also match a bare `git`. */
function fits(pattern: string, text: string): boolean {
  const stem = /^(.*)[ :]\*$/s.exec(pattern)?.[1];
  if (stem === undefined) return fitsWildcard(pattern, text);
  return text === stem || fitsWildcard(`${stem} *`, text);
}
