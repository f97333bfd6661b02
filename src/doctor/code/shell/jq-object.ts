import { LONGEST_TEXT, UNKNOWN } from "../code.js";

const TOKEN = /\s*("(?:\\[\s\S]|[^"\\])*"|[\w$]+|\S)/y;
const WORDS: Readonly<Record<string, unknown>> = { true: true, false: false, null: null };

/**
 * The object that is written out at the start of `text` in jq, as JSON text. A value that is
 * computed becomes `UNKNOWN`. Undefined if its keys cannot be told.
 */
export function objectLiteralAt(text: string): string | undefined {
  const tokens = tokensOf(text.slice(0, LONGEST_TEXT));
  const value = tokens[0] === "{" ? objectOf(tokens) : undefined;
  return value && JSON.stringify(value);
}

/** Up to the bracket that closes the first. */
function tokensOf(text: string): string[] {
  const tokens: string[] = [];
  let depth = 0;
  TOKEN.lastIndex = 0;
  for (let token = TOKEN.exec(text)?.[1]; token; token = TOKEN.exec(text)?.[1]) {
    tokens.push(token);
    depth += depthChange(token);
    if (depth === 0) return tokens;
  }
  return [];
}

function objectOf(tokens: readonly string[]): object | undefined {
  const entries: [string, unknown][] = [];
  for (const [key = "", colon, ...value] of membersOf(tokens.slice(1, -1))) {
    const name = /^\$?(\w+)$/.exec(key)?.[1] ?? stringOf(key);
    if (name === undefined || (colon !== undefined && colon !== ":")) return undefined;
    entries.push([name, literalValue(value)]);
  }
  return Object.fromEntries(entries);
}

function membersOf(tokens: readonly string[]): string[][] {
  const members: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += depthChange(token);
    if (token === "," && depth === 0) members.push([]);
    else members.at(-1)?.push(token);
  }
  return members.filter((member) => member.length > 0);
}

function literalValue(tokens: readonly string[]): unknown {
  const [first = ""] = tokens;
  if (first === "{" && tokens.at(-1) === "}") return objectOf(tokens) ?? UNKNOWN;
  if (tokens.length !== 1) return UNKNOWN;
  return Object.hasOwn(WORDS, first) ? WORDS[first] : (stringOf(first) ?? UNKNOWN);
}

function stringOf(token: string): string | undefined {
  return /^"(.*)"$/s.exec(token)?.[1]?.replace(/\\\(.*\)/s, UNKNOWN);
}

function depthChange(token: string): number {
  return token.length > 1 ? 0 : "{[(".includes(token) ? 1 : "}])".includes(token) ? -1 : 0;
}
