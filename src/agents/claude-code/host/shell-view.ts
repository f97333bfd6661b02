import { attempt } from "../../../model/errors.js";
import { commandsIn } from "../../../shell/commands.js";
import { parseShell } from "../../../shell/parse.js";
import type { Part, SimpleCommand, Word } from "../../../shell/syntax.js";
import { literalOf } from "../../../shell/words.js";

/** How much Claude Code can work out: all of each command, only the programs' names, or nothing for certain. */
export type Clarity = "whole" | "names" | "none";

export interface ShellView {
  /** The words of each simple command, those in substitutions included. */
  readonly commands: readonly (readonly string[])[];
  readonly clarity: Clarity;
}

/** The values of the variables that are known. */
type Known = ReadonlyMap<string, string | undefined>;

const QUOTED = /<<-?[ \t]*(['"])(\w+)\1.*?\n\s*\2\b|'[^']*'|"[^"]*"/gs;
/** `{ ...; }`, `((...))`, `case`, a function, a here-document that expands, `$'...'` and an escaped blank. */
const OPAQUE_SYNTAX = /(?:^|[;&|(\n])[ \t]*(?:\{\s|\(\(|case\s|function\s)|\w[ \t]*\(\)|(?<!<)<<-?[ \t]*\w|\$'|\\ /;
const BRACE_LIST = /\{[^{}]*(?:,|\.\.)/;

/** A shell command as Claude Code sees it when it tests a rule. */
export function viewOf(source: string): ShellView {
  const parsed = attempt(() => parseShell(source));
  if (!parsed || parsed.errors.length > 0) return { commands: [], clarity: "none" };
  const all = commandsIn(parsed.body);
  const assigned = all.filter(({ words }) => words.length === 0).flatMap(({ assignments }) => assignments);
  const known: Known = new Map([
    ["HOME", "$HOME"],
    ...assigned.map(({ name, values: [value] }) => [name, value && literalOf(value)] as const),
  ]);
  const commands = all.map(({ words }) => words.map((word) => textOf(word, known)));

  const syntax = source.replace(QUOTED, (quoted) => (quoted.startsWith("'") ? "''" : '""'));
  const found = all.flatMap((command) => claritiesIn(command, known));
  const hasLoop = /(?:^|[\s;&|(])for\s/.test(syntax);
  if (OPAQUE_SYNTAX.test(syntax) || found.includes("none")) return { commands, clarity: "none" };
  return { commands, clarity: found.includes("names") ? (hasLoop ? "none" : "names") : "whole" };
}

function textOf({ parts, source }: Word, known: Known): string {
  const texts = parts.map((part) =>
    part.kind === "text" ? part.text : part.kind === "variable" ? known.get(part.name) : undefined,
  );
  return texts.includes(undefined) ? source : texts.join("");
}

/** Only an argument may be unknown: not the program's name, nor the target of a redirection. */
function claritiesIn({ words, redirects }: SimpleCommand, known: Known): Clarity[] {
  const of = (word: Word) => word.parts.map((part) => clarityOf(part, word, known));
  const vital = [...words.slice(0, 1), ...redirects.map(({ target }) => target)];
  return vital.flatMap(of).some((clarity) => clarity !== "whole") ? ["none"] : words.flatMap(of);
}

function clarityOf(part: Part, { parts, source }: Word, known: Known): Clarity {
  switch (part.kind) {
    case "text":
      return !part.quoted && BRACE_LIST.test(part.text) ? "none" : "whole";
    case "variable":
      if (source.includes("${")) return "none";
      if (known.get(part.name) !== undefined) return "whole";
      return parts.length === 1 && !part.quoted ? "names" : "none";
    case "output":
      // In quotes it counts as text, if there is text beside it or it only prints a here-document.
      return part.quoted && (parts.length > 1 || /^"\$\(cat <<-?['"]/.test(source)) ? "whole" : "names";
    default:
      return part.kind === "process" ? "none" : "whole";
  }
}
