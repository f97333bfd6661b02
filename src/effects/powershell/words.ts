import { Scanner } from "../scanner.js";
import { type Node, text } from "./syntax.js";

// PowerShell takes typographic quotes for plain ones.
const SINGLE = /['‘’‚‛]/y;
const DOUBLE = /["“”„]/y;
const WORD_END = /[\s;|&(){},]/y;
const ESCAPES: Readonly<Record<string, string>> = {
  n: "\n",
  r: "\r",
  t: "\t",
  0: "\0",
  a: "\x07",
  b: "\b",
  e: "\x1b",
  f: "\f",
  v: "\v",
};

/** Reads statements up to and past a closing parenthesis. */
export type ReadNested = (scanner: Scanner) => Node;

export function readVariable(scanner: Scanner, nested: ReadNested): Node | undefined {
  if (scanner.take("$(")) return nested(scanner);
  const name = scanner.take("${")
    ? scanner.until("}")
    : scanner.take(/\$(?:(?:\w+:(?!:))?[\p{L}\d_]+|[$?^])/uy)?.slice(1);
  return name === undefined ? undefined : { kind: "variable", name };
}

function readExpanding(scanner: Scanner, nested: ReadNested, quoted: boolean): (string | Node)[] {
  const parts: (string | Node)[] = [];
  while (!scanner.done) {
    if (quoted && scanner.take(DOUBLE)) {
      if (!scanner.sees(DOUBLE)) break;
      parts.push(scanner.next());
    } else parts.push(scanner.take(/[^"“”„`$]+/y) ?? readPiece(scanner, nested));
  }
  return parts;
}

function readPiece(scanner: Scanner, nested: ReadNested): string | Node {
  if (!scanner.take("`")) return readVariable(scanner, nested) ?? scanner.next();
  const escaped = scanner.next();
  return ESCAPES[escaped] ?? escaped;
}

export function readString(scanner: Scanner, nested: ReadNested): Node | undefined {
  const quote = scanner.take(/@['"][ \t]*(?=\n)/y)?.[1];
  if (quote) {
    const body = scanner.until(`\n${quote}@`).slice(1);
    return quote === "'" ? text(body) : { kind: "text", parts: readExpanding(new Scanner(body), nested, false) };
  }
  if (scanner.take(DOUBLE)) return { kind: "text", parts: readExpanding(scanner, nested, true) };
  if (!scanner.take(SINGLE)) return undefined;
  let value = "";
  while (!scanner.done && (!scanner.take(SINGLE) || scanner.sees(SINGLE))) value += scanner.next();
  return text(value);
}

export const atWordEnd = (scanner: Scanner): boolean => scanner.done || scanner.sees(WORD_END);

/** An unquoted argument, which may hold variables and quoted stretches. */
export function readWord(scanner: Scanner, nested: ReadNested): Node {
  const parts: (string | Node)[] = [];
  while (!atWordEnd(scanner) && !scanner.sees("`\n"))
    parts.push(scanner.take(/[\w./\\:-]+/y) ?? readString(scanner, nested) ?? readPiece(scanner, nested));
  return {
    kind: "text",
    parts: parts.flatMap((part) => (typeof part !== "string" && part.kind === "text" ? part.parts : [part])),
  };
}
