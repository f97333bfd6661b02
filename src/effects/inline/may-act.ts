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
  const [names, methods] = [new Set<string>(), new Set<string>()];
  collect(tokens, names, methods);
  const isSpelled = (parts: readonly string[]) => parts.every((part) => names.has(part));
  for (const name of methods) if (acts.methods.has(name)) return true;
  for (const name of names) if (isClientMethod(name) || acts.calls.get(name)?.some(isSpelled)) return true;
  return names.has(ARCHIVE);
}

function listActs(): Acts {
  const calls = new Map<string, string[][]>();
  for (const dotted of libraryOf(pythonActs()).keys()) {
    const last = dotted.slice(dotted.lastIndexOf(".") + 1);
    calls.set(last, [...(calls.get(last) ?? []), dotted.split(".")]);
  }
  return { calls, methods: libraryOf(textActs()) };
}

/** `methods` gets the names that stand after a dot. */
function collect(tokens: readonly Token[], names: Set<string>, methods: Set<string>): void {
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    if (token?.kind === "name") {
      names.add(token.text);
      if (at > 0 && tokens[at - 1]?.text === ".") methods.add(token.text);
    } else if (token?.kind === "group") collect(token.tokens, names, methods);
    else if (token?.kind === "string" && token.parts.length > 1)
      for (const part of token.parts) if (typeof part !== "string") collect(part, names, methods);
  }
}
