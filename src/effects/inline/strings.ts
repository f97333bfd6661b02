import { Scanner } from "../scanner.js";
import { COMMA, group, type InlineLanguage, literal, type Part, type Token } from "./token.js";

export const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}", "<": ">" };
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\n": "" };
/** Cannot end a text, escape or open a hole, in any of the languages. */
const PLAIN_TEXT = /[a-z\d][a-z\d ]*/iy;
/** The same between quotes, where no other mark can be the end. */
const QUOTED_TEXT = /[^'"`\\{}$#@]+/y;
/** The same where there are no holes, by the closing quote. */
const UNFILLED_TEXT: Readonly<Record<string, RegExp>> = {
  "'": /[^'\\]+/y,
  '"': /[^"\\]+/y,
  "'''": /(?:[^'\\]+|'(?!'')){1,100}/y,
  '"""': /(?:[^"\\]+|"(?!"")){1,100}/y,
};
const PYTHON_QUOTE = /[rbfu]{0,2}(?:'''|"""|'|")/iy;
/** Means the same in every language. */
const SIMPLE_STRING = /'[^'\\]+'|"[^"\\$#@]+"/y;
const QUOTE = /['"`]/y;
const HOLE_OPENERS = { python: "{", javascript: "${", ruby: "#{", perl: "@{" };

/** Reads code up to and past a closing brace. */
export type ReadCode = (scanner: Scanner) => Token[];

interface Quoting {
  /** Empty for the whole of the text. */
  readonly close: string;
  readonly open?: string;
  readonly raw?: boolean;
  readonly interpolates?: boolean;
}

export function readParts(scanner: Scanner, language: InlineLanguage, quoting: Quoting, code: ReadCode): Part[] {
  const parts: Part[] = [];
  let text = "";
  let depth = 0;
  const plainText = quoting.open ? PLAIN_TEXT : (!quoting.interpolates && UNFILLED_TEXT[quoting.close]) || QUOTED_TEXT;
  while (!scanner.done && !(depth === 0 && quoting.close && scanner.take(quoting.close))) {
    const plain = scanner.take(plainText);
    if (plain) {
      text += plain;
      continue;
    }
    const doubled = language === "python" && quoting.interpolates && scanner.take(/\{\{|\}\}/y);
    const hole = !doubled && quoting.interpolates && readHole(scanner, language, code);
    if (hole) {
      parts.push(text, hole);
      text = "";
    } else if (doubled) text += doubled[0];
    else if (scanner.take("\\")) text += readEscape(scanner, language, quoting);
    else {
      const character = scanner.next();
      if (quoting.open && quoting.open !== quoting.close)
        depth += Number(character === quoting.open) - Number(character === quoting.close);
      text += character;
    }
  }
  parts.push(text);
  return parts;
}

function readHole(scanner: Scanner, language: InlineLanguage, code: ReadCode): Token[] | undefined {
  if (scanner.take(HOLE_OPENERS[language])) return code(scanner);
  const variable = language === "perl" && scanner.take(/\$\{\w+\}|\$\w+(?:\{[\w'"]+\}|\[\d+\])?|@\w+/y);
  return variable ? code(new Scanner(variable.replace(/^\$\{(\w+)\}/, "$$$1"))) : undefined;
}

function readEscape(scanner: Scanner, language: InlineLanguage, { raw, close }: Quoting): string {
  const hex = !raw && scanner.take(/x[\da-f]{2}|u[\da-f]{4}/iy);
  if (hex) return String.fromCharCode(Number.parseInt(hex.slice(1), 16));
  const character = scanner.next();
  if (raw) return language !== "python" && (character === close || character === "\\") ? character : `\\${character}`;
  return ESCAPES[character] ?? (language === "python" && !`\\'"`.includes(character) ? `\\${character}` : character);
}

export function readString(scanner: Scanner, language: InlineLanguage, code: ReadCode): Token | undefined {
  const simple = scanner.take(SIMPLE_STRING);
  if (simple) return literal(simple.slice(1, -1));
  const opening = scanner.take(language === "python" ? PYTHON_QUOTE : QUOTE);
  if (!opening) return undefined;
  const close = opening.slice(opening.indexOf(opening.slice(-1)));
  const marks = opening.toLowerCase();
  const shellLike = language === "perl" || language === "ruby";
  const raw = shellLike ? close === "'" : marks.includes("r");
  const interpolates = shellLike ? !raw : marks.includes("f") || close === "`";
  const parts = readParts(scanner, language, { close, raw, interpolates }, code);
  return { kind: shellLike && close === "`" ? "command" : "string", text: "", parts };
}

/** Perl's `qw(…)` and `s/…/…/`, Ruby's `%w[…]`, their kin, and `/…/`. */
export function readQuoteLike(scanner: Scanner, language: InlineLanguage, code: ReadCode): Token | undefined {
  const perl = language === "perl" && scanner.take(/(?:q[qwxr]?|[msy]|tr)(?=[^\w\s,;=)}\]])|qw (?=[(/[{])/y);
  const ruby = language === "ruby" && scanner.take(/%[qQwWixr]?(?=[([{<|!/])/y);
  const operator = (perl || ruby || (scanner.sees("/") ? "m" : "")).trim();
  if (!operator) return undefined;
  const pattern = /^(?:qr|[msy]|tr|%r)$/.test(operator);
  const read = (open: string) => {
    const raw = pattern || /^(?:qw?|%[qwi])$/.test(operator);
    return readParts(scanner, language, { open, close: CLOSERS[open] ?? open, raw, interpolates: !raw }, code);
  };
  const open = scanner.next();
  if (language === "javascript") skipPattern(scanner);
  const parts = language === "javascript" ? [] : read(open);
  if (/^(?:s|y|tr)$/.test(operator)) read(CLOSERS[open] ? scanner.next() : open);
  if (pattern) return { kind: "regex", text: `/${scanner.take(/[a-z]*/y)}/` };
  if (!/[wi]/i.test(operator)) return { kind: operator.endsWith("x") ? "command" : "string", text: "", parts };
  const words = parts.flatMap((part) => (typeof part === "string" ? (part.match(/\S+/g) ?? []) : []));
  return group(
    "[",
    words.flatMap((word) => [literal(word), COMMA]),
  );
}

function skipPattern(scanner: Scanner): void {
  let inClass = false;
  while (!scanner.done && !scanner.sees("\n")) {
    const character = scanner.next();
    if (character === "\\") scanner.next();
    else if (character === "[" || character === "]") inClass = character === "[";
    else if (character === "/" && !inClass) return;
  }
}
