import vm from "node:vm";
import { codeOf } from "../model/errors.js";
import type { Options } from "./options.js";
import { isKnown, UNKNOWN } from "./unknown.js";

/** A model's pattern can take for ever on a short line. */
const MATCHING_MS = 200;
const LONGEST_PATTERN = 4096;
const POSIX_CLASSES: Readonly<Record<string, string>> = {
  alpha: "A-Za-z",
  digit: "\\d",
  alnum: "A-Za-z\\d",
  upper: "A-Z",
  lower: "a-z",
  space: "\\s",
  blank: " \\t",
  xdigit: "\\dA-Fa-f",
  punct: "!-/:-@[-`{-~",
  print: " -~",
};

/** How a program reads its patterns unless a flag says otherwise. */
export type PatternSyntax = "basic" | "extended" | "fixed";

/** One run of `grep` or its kin. */
export interface LineSearch {
  readonly patterns: readonly string[];
  readonly syntax: PatternSyntax;
  readonly options: Options;
}

/** What a search prints of `lines`, context included: all, if the time runs out. Undefined for an unknown pattern. */
export function linesFound(search: LineSearch, lines: readonly string[]): string[] | undefined {
  const { options } = search;
  const inverts = options.has("-v --invert-match");
  const matches = matchesOf(search, lines);
  if (!matches) return undefined;
  if (matches === "late") return [...lines];
  if (options.has("-o --only-matching"))
    return lines.flatMap((line, at) => (isKnown(line) ? (matches[at] ?? []) : UNKNOWN));

  const reach = (flags: string) => Number(options.value(flags) ?? options.value("-C --context") ?? 0) || 0;
  const [before, after] = [reach("-B --before-context"), reach("-A --after-context")];
  const isPrinted = lines.map(() => false);
  for (const [at, line] of lines.entries()) {
    const isSelected = !isKnown(line) || (matches[at] !== null) !== inverts;
    if (isSelected) isPrinted.fill(true, Math.max(0, at - before), at + after + 1);
  }
  return lines.filter((_, at) => isPrinted[at]);
}

function matchesOf(search: LineSearch, lines: readonly string[]): (string[] | null)[] | "late" | undefined {
  const { patterns, options } = search;
  const isFollowed = (pattern: string) => isKnown(pattern) && pattern.length <= LONGEST_PATTERN;
  if (patterns.length === 0 || !patterns.every(isFollowed) || options.has("-f --file")) return undefined;
  try {
    const expression = expressionOf(search);
    const match = () => lines.map((line) => line.match(expression));
    return vm.runInNewContext("match()", { match }, { timeout: MATCHING_MS });
  } catch (error) {
    return codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? "late" : undefined;
  }
}

function expressionOf({ patterns, syntax: usual, options }: LineSearch): RegExp {
  const isExtended = options.has("-E -P --extended-regexp --perl-regexp");
  const syntax = options.has("-F --fixed-strings") ? "fixed" : isExtended ? "extended" : usual;
  const sources = patterns
    .flatMap((pattern) => pattern.split("\n"))
    .map((pattern) => translated(pattern.replace(/^\(\?i\)/, ""), syntax));
  const any = `(?:${sources.join("|")})`;
  const source = options.has("-x --line-regexp")
    ? `^${any}$`
    : options.has("-w --word-regexp")
      ? `(?<!\\w)${any}(?!\\w)`
      : any;
  const ignoresCase =
    options.has("-i --ignore-case") ||
    patterns.some((pattern) => pattern.startsWith("(?i)")) ||
    (options.has("-S --smart-case") && !patterns.some((pattern) => /[A-Z]/.test(pattern)));
  return new RegExp(source, ignoresCase ? "gi" : "g");
}

/** In a basic expression the signs `(){}|+?` are plain, and a backslash gives them their meaning. */
function translated(pattern: string, syntax: PatternSyntax): string {
  if (syntax === "fixed") return pattern.replace(/[^\w\s]/g, "\\$&");
  return pattern.replace(/\[:(\w+):\]|\\?[(){}|+?]|\\./g, (piece, name?: string) => {
    if (name) return POSIX_CLASSES[name] ?? piece;
    if (piece === "\\<" || piece === "\\>") return "\\b";
    if (syntax === "extended" || !/[(){}|+?]$/.test(piece)) return piece;
    return piece.length > 1 ? piece.slice(1) : `\\${piece}`;
  });
}
