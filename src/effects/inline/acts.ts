// Most of a Python script only computes and prints, and need not be followed. Python reaches a call by spelling its
// name, by `getattr`, or by calling a subscript. In the other languages, any subscript may be a member, as in
// `fs["rm" + "Sync"]`, so they are followed whole.
import { ARCHIVE, type Library, libraryOf } from "./calls.js";
import { clientCall, isClientMethod } from "./clients.js";
import { pythonActs } from "./libraries/python.js";
import { textActs } from "./methods.js";
import type { Token } from "./token.js";
import { tagged, type Value } from "./value.js";

interface Acts {
  readonly calls: Library;
  /** The calls' dotted names as their parts, by the last part. */
  readonly spellings: ReadonlyMap<string, readonly string[][]>;
  readonly methods: Library;
}

const ROUTINE_WORDS = new Set(["def", "lambda", "class"]);

let listed: Acts | undefined;

/** How many of a script's statements it takes to get past every act that it spells. */
export function countActing(statements: readonly (readonly Token[])[]): number {
  const { spellings, methods } = acts();
  const { bare, members } = new Names(statements);
  const isSpelled = (parts: readonly string[]) =>
    parts.every((part) => bare.has(part) || (parts.length > 1 && members.has(part)));
  let [count, spellsAct] = [0, false];
  for (const names of [bare, members]) {
    names.forEach((last, name) => {
      const needsNoModule = name === ARCHIVE || isClientMethod(name) || (names === members && methods.has(name));
      spellsAct ||= needsNoModule || (spellings.get(name)?.some(isSpelled) ?? false);
      // A module that `getattr` or `__import__` gives need not be spelled.
      if (needsNoModule || spellings.has(name)) count = Math.max(count, last);
    });
  }
  return spellsAct ? count : 0;
}

/** Whether one of `values` is or holds something that acts, so that later code need not spell it. */
export function holdsAct(values: Iterable<Value>): boolean {
  const pending = new Set(values);
  for (const value of pending) {
    const item = tagged(value);
    if (item?.kind === "library" && isAct(item.name)) return true;
    const inner = item?.kind === "record" ? item.fields.values() : Array.isArray(value) ? value : [];
    for (const each of inner) pending.add(each);
  }
  return false;
}

function isAct(name: string): boolean {
  return acts().calls.has(name) || clientCall(name) !== undefined || name === ARCHIVE || name.startsWith("git.Repo.");
}

function acts(): Acts {
  if (listed) return listed;
  const calls = libraryOf(pythonActs());
  const spellings = new Map<string, string[][]>();
  for (const dotted of calls.keys()) {
    const last = dotted.slice(dotted.lastIndexOf(".") + 1);
    spellings.set(last, [...(spellings.get(last) ?? []), dotted.split(".")]);
  }
  listed = { calls, spellings, methods: libraryOf(textActs()) };
  return listed;
}

/** For each name, the number of the last statement that may use it. One in a routine may be used up to the end. */
class Names {
  readonly bare = new Map<string, number>();
  /** Those after a dot. */
  readonly members = new Map<string, number>();
  private last = 0;

  constructor(private readonly statements: readonly (readonly Token[])[]) {
    statements.forEach((statement, at) => {
      this.last = at + 1;
      this.collect(statement);
    });
  }

  private collect(tokens: readonly Token[]): void {
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at];
      if (token?.kind === "name")
        this.add(token.text, at > 0 && tokens[at - 1]?.text === "." ? this.members : this.bare);
      else if (token?.kind === "group") {
        if (token.text === "[" && tokens[at + 1]?.text === "(") this.add("getattr", this.bare);
        this.collect(token.tokens);
      } else if (token?.kind === "string" && token.parts.length > 1)
        for (const part of token.parts) if (typeof part !== "string") this.collect(part);
    }
  }

  private add(name: string, names: Map<string, number>): void {
    if (ROUTINE_WORDS.has(name)) this.last = this.statements.length;
    if ((names.get(name) ?? 0) < this.last) names.set(name, this.last);
  }
}
