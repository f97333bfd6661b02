// What is known of a value without running the code.
import type { Span } from "../../../documents/lines.js";
import { LONGEST_TEXT, type Mark, UNKNOWN } from "../code.js";
import type { Expression } from "./syntax.js";

export type Value =
  | { readonly kind: "unknown" }
  /** A string may have `UNKNOWN` in it. */
  | { readonly kind: "plain"; readonly value: string | number | boolean | null }
  | Table
  | Routine
  /** Something that the code does not define, by its dotted name. */
  | { readonly kind: "outside"; readonly name: string }
  /** Standard input, or text that came from it. */
  | { readonly kind: "stdin" }
  | { readonly kind: "payload"; readonly path: readonly string[] }
  /** A promise's `resolve`, with what it has been given. */
  | { readonly kind: "resolver"; readonly results: Value[] }
  | { readonly kind: "any"; readonly options: readonly Value[] };

/** An object, a class, a module or a scope. */
export interface Table {
  readonly kind: "table";
  readonly fields: Map<string, Value>;
  /** Of a scope: the one around it. */
  readonly outer?: Table;
  /** It has further keys that cannot be told. */
  isOpen?: boolean;
}

export interface Routine {
  readonly kind: "routine";
  readonly node: Extract<Expression, { kind: "function" }>;
  readonly scope: Table;
  readonly file: SourceFile;
  readonly self?: Table;
}

export interface SourceFile {
  readonly text: string;
  readonly script?: Mark["script"];
}

export const NOT_KNOWN: Value = { kind: "unknown" };
export const STDIN: Value = { kind: "stdin" };
const MOST_OPTIONS = 12;
const DEEPEST_DATA = 6;

export function markIn({ text, script }: SourceFile, { start, end }: Span): Mark {
  return { text: text.slice(start, end).split("\n", 1)[0] ?? "", script, offset: start };
}

export function plain(value: string | number | boolean | null): Value {
  return { kind: "plain", value: typeof value === "string" && value.length > LONGEST_TEXT ? UNKNOWN : value };
}

export function table(outer?: Table): Table {
  return { kind: "table", fields: new Map(), outer };
}

export function optionsOf(value: Value | undefined): readonly Value[] {
  return value?.kind === "any" ? value.options : value ? [value] : [];
}

export function anyOf(values: readonly (Value | undefined)[]): Value {
  const identityOf = (value: Value) =>
    value.kind === "plain" || value.kind === "payload" ? JSON.stringify(value) : value;
  const options = [...new Map(values.flatMap(optionsOf).map((value) => [identityOf(value), value])).values()];
  if (options.length > MOST_OPTIONS)
    return { kind: "any", options: [...options.slice(0, MOST_OPTIONS - 1), NOT_KNOWN] };
  return options.length > 1 ? { kind: "any", options } : (options[0] ?? NOT_KNOWN);
}

export function isStdin(value: Value | undefined): boolean {
  return optionsOf(value).includes(STDIN);
}

/** Whether it may be the exit code that refuses. */
export function mayBeRefusal(value: Value | undefined): boolean {
  return optionsOf(value).some((each) => each.kind === "plain" && each.value === 2);
}

export function nameOf(value: Value | undefined): string {
  return value?.kind === "outside" ? value.name : "";
}

export function stringOf(value: Value | undefined): string {
  return value?.kind === "plain" ? String(value.value) : UNKNOWN;
}

/**
 * As JSON texts, among which each known string of each field occurs. It is `UNKNOWN` in braces for an object whose keys
 * cannot be told.
 */
export function jsonOf(value: Value): string[] {
  const texts = Array.from({ length: MOST_OPTIONS }, (_, turn) => {
    const data = dataOf(value, 0, turn);
    return data === UNKNOWN ? `{${UNKNOWN}}` : JSON.stringify(data);
  });
  return [...new Set(texts)];
}

function dataOf(value: Value, depth: number, turn: number): unknown {
  if (value.kind === "plain") return value.value ?? UNKNOWN;
  if (value.kind === "any") {
    // An empty string is how a name starts out.
    const strings = value.options.flatMap(
      (each) => (each.kind === "plain" && typeof each.value === "string" && each.value) || [],
    );
    return strings[turn % strings.length] ?? UNKNOWN;
  }
  if (value.kind !== "table" || value.isOpen || depth > DEEPEST_DATA) return UNKNOWN;
  return Object.fromEntries([...value.fields].map(([key, field]) => [key, dataOf(field, depth + 1, turn)]));
}

type Change = readonly [holder: Table, key: string, value: Value | undefined];

/** Makes assignments so that those of one branch are not seen in the next, and all are possible afterwards. */
export class Assignments {
  private journal: Change[] = [];

  set(holder: Table, key: string, value: Value): void {
    this.journal.push([holder, key, holder.fields.get(key)]);
    holder.fields.set(key, value);
  }

  /** Runs a branch, takes its assignments back, and gives them. */
  apart(run: () => void): Change[] {
    const outer = this.journal;
    this.journal = [];
    run();
    const made = this.journal.map(([holder, key]): Change => [holder, key, holder.fields.get(key)]);
    for (const [holder, key, old] of this.journal.reverse()) {
      if (old) holder.fields.set(key, old);
      else holder.fields.delete(key);
    }
    this.journal = outer;
    return made;
  }

  merge(changes: readonly Change[]): void {
    for (const [holder, key, value] of changes) {
      const merged = anyOf([holder.fields.get(key), value]);
      if (merged !== holder.fields.get(key)) this.set(holder, key, merged);
    }
  }
}
