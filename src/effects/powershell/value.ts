import { HOLE, narrowed } from "../partial-text.js";
import type { Block } from "./syntax.js";

export interface Table {
  readonly kind: "table";
  readonly fields: ReadonlyMap<string, Value>;
}

/** Every value is a list, as in a pipeline. A file is held as its path, and `$null` is empty. */
export type Value = readonly (string | Block | Table)[] & {
  /** Tells an array of one item from that item, and listed files from lines of text. */
  readonly shape?: "array" | "files";
};

export const UNKNOWN: Value = [HOLE];

export const texts = (value: Value = []): string[] => value.map((item) => (typeof item === "string" ? item : HOLE));

export const textOf = (value: Value = UNKNOWN): string => texts(value).join(" ");

export const blocks = (value: Value = []): Block[] =>
  value.filter((item) => typeof item !== "string" && item.kind === "block");

export const shaped = (value: Value, shape: Value["shape"]): Value => Object.assign([...value], { shape });

/** What is left of a value after a filter whose outcome is not known. */
export const someOf = (value: Value = []): Value =>
  shaped(
    value.map((item) => (typeof item === "string" ? narrowed(item) : item)),
    value.shape,
  );

/** A table's entry by its key in any case, or what a loop over the table gets. */
export function fieldOf({ fields }: Table, name: string): Value {
  const entries = [...fields];
  const own = entries.find(([key]) => key.toLowerCase() === name);
  if (own) return own[1];
  if (name === "keys") return [...fields.keys()];
  if (name === "values") return [...fields.values()].flat();
  if (name !== "getenumerator") return UNKNOWN;
  return entries.map(([key, value]) => ({
    kind: "table",
    fields: new Map<string, Value>(Object.entries({ key: [key], name: [key], value })),
  }));
}
