import { HOLE, narrowed } from "../partial-text.js";
import type { Token } from "./token.js";

export interface Routine {
  readonly kind: "routine";
  readonly parameters: readonly Token[];
  readonly body: readonly Token[];
}

/** Undefined is unknown. Numbers, booleans and path objects are held as their text. */
export type Value =
  | undefined
  | string
  | Value[]
  | Routine
  /** A dictionary, an object, or a class, which is the record that its instances start from. */
  | { readonly kind: "record"; readonly fields: Map<string, Value>; readonly isClass?: boolean }
  /** Something that the script did not define, by its dotted name: `os.path.join`. */
  | { readonly kind: "library"; readonly name: string }
  /** Something whose methods touch nothing: a pattern, a database in memory. */
  | { readonly kind: "inert" };

export const INERT: Value = { kind: "inert" };

export const library = (name: string): Value => ({ kind: "library", name });

export const tagged = (value: Value) => (typeof value === "object" && !Array.isArray(value) ? value : undefined);

export const textOf = (value: Value): string => (typeof value === "string" ? value : HOLE);

export const optionalText = (value: Value): string | undefined => (typeof value === "string" ? value : undefined);

export const itemsOf = (value: Value): Value[] => (Array.isArray(value) ? value : [value]);

export const isTrue = (value: Value): boolean => typeof value === "string" && !/^(?:false|0|)$/i.test(value);

/** What is left of a listing after a test that cannot be worked out. */
export const filtered = (value: Value): Value => {
  const narrow = (item: Value) => (typeof item === "string" ? narrowed(item) : item);
  return Array.isArray(value) ? value.map(narrow) : narrow(value);
};

/** A record's `keys`, `values`, or both as `items` or `entries`. */
export function fieldsOf(value: Value, view: string): Value[] | undefined {
  const record = tagged(value);
  if (record?.kind !== "record") return undefined;
  if (view === "keys" || view === "values") return [...record.fields[view]()];
  return view === "items" || view === "entries" ? [...record.fields] : undefined;
}
