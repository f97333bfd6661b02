import { ARCHIVE, libraryOf } from "./calls.js";
import { isClientMethod } from "./clients.js";
import { pythonActs } from "./libraries/python.js";
import { textActs } from "./methods.js";
import type { Token } from "./token.js";

interface Acts {
  /** The dotted names of the library's calls, as their parts, by the last part. */
  readonly calls: ReadonlyMap<string, readonly string[][]>;
  readonly methods: ReadonlyMap<string, unknown>;
}

let acts: Acts | undefined;

/**
 * Whether a Python script spells the name of anything that acts. Most only compute and print, and need not be followed.
 * The other languages can reach a call through a computed text, as in `fs["rm" + "Sync"]`; Python needs `getattr`.
 */
export function mayAct(tokens: readonly Token[]): boolean {
  acts ??= listActs();
  const { calls, methods } = acts;
  const [bare, members] = [new Set<string>(), new Set<string>()];
  collect(tokens, bare, members);
  const isSpelled = (parts: readonly string[]) =>
    parts.every((part) => bare.has(part) || (parts.length > 1 && members.has(part)));
  const namesAct = (name: string) => name === ARCHIVE || isClientMethod(name) || calls.get(name)?.some(isSpelled);
  return [...bare].some(namesAct) || [...members].some((name) => methods.has(name) || namesAct(name));
}

function listActs(): Acts {
  const calls = new Map<string, string[][]>();
  for (const dotted of libraryOf(pythonActs()).keys()) {
    const last = dotted.slice(dotted.lastIndexOf(".") + 1);
    calls.set(last, [...(calls.get(last) ?? []), dotted.split(".")]);
  }
  return { calls, methods: libraryOf(textActs()) };
}

/** `members` gets the names that stand after a dot. */
function collect(tokens: readonly Token[], bare: Set<string>, members: Set<string>): void {
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    if (token?.kind === "name") (at > 0 && tokens[at - 1]?.text === "." ? members : bare).add(token.text);
    else if (token?.kind === "group") collect(token.tokens, bare, members);
    else if (token?.kind === "string" && token.parts.length > 1)
      for (const part of token.parts) if (typeof part !== "string") collect(part, bare, members);
  }
}
