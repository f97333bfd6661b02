import { Scanner } from "../scanner.js";

export interface Token {
  readonly kind: "word" | "name" | "string" | "mark";
  readonly text: string;
  /** A word in upper case, or a mark. Empty for anything quoted, which is never syntax. */
  readonly key: string;
}

const WORD = /[\w@#\u00a1-\u2fff\u3001-\ufefe][\w$@#\u00a1-\u2fff\u3001-\ufefe]*/y;
// MySQL runs what stands in `/*! */`, so only that opening is skipped.
const SKIPPED = /\s+|--.*|#(?=\s).*|\/\*M?!\d*|\*\/(?!\*)/y;
// A client's own commands (`\c shop`, `.mode csv`, `GO`) end a statement as a semicolon does.
const CLIENT_LINE = /\\[gG]\b|\\(?!copy\b)[a-z!?][^\n;]*|(?<=^|\n)(?:\.[a-z].*|(?:GO|go)[ \t]*(?=\r?\n|$))/y;
const DOLLAR_TAG = /\$(?:[A-Za-z_]\w{0,62})?\$/y;

/** MySQL lets a backslash escape a quote and the others do not: the reading that closes every string is taken. */
export function tokenize(text: string): Token[] {
  const standard = read(text, false);
  if (standard.closed || !text.includes("\\")) return standard.tokens;
  const escaping = read(text, true);
  return escaping.closed ? escaping.tokens : standard.tokens;
}

function read(text: string, backslashes: boolean): { tokens: Token[]; closed: boolean } {
  const scanner = new Scanner(text);
  const tokens: Token[] = [];
  const add = (kind: Token["kind"], value: string) =>
    tokens.push({ kind, text: value, key: kind === "word" || kind === "mark" ? value.toUpperCase() : "" });
  let delimiter = ";";
  while (!scanner.done) {
    if (scanner.take(SKIPPED)) continue;
    if (scanner.take(/DELIMITER[ \t]+(?=[;$/|])/iy)) {
      delimiter = scanner.take(/\S+/y) ?? ";";
      add("mark", ";");
    } else if (scanner.take(delimiter) || scanner.take(CLIENT_LINE)) add("mark", ";");
    else if (scanner.take("/*")) scanner.until("*/");
    else if (scanner.sees(DOLLAR_TAG)) add("string", scanner.until(scanner.take(DOLLAR_TAG) ?? ""));
    else if (scanner.sees(/\[[^[\]'\n]{1,128}\]/y)) add("name", scanner.until("]").slice(1));
    else if (scanner.sees(/[eEnN]?'|["`]/y)) {
      const escapes = scanner.take(/[eEnN]/y)?.toUpperCase() === "E" || backslashes;
      const quote = scanner.next();
      const value = quoted(scanner, quote, escapes);
      if (value === undefined) return { tokens, closed: false };
      add(quote === "'" ? "string" : "name", value);
    } else {
      const word = scanner.take(WORD);
      add(word ? "word" : "mark", word ?? scanner.next());
    }
  }
  return { tokens, closed: true };
}

function quoted(scanner: Scanner, quote: string, escapes: boolean): string | undefined {
  let value = "";
  while (!scanner.done) {
    const char = scanner.next();
    if (char === quote && !scanner.take(quote)) return value;
    value += escapes && char === "\\" ? scanner.next() : char;
  }
  return undefined;
}
