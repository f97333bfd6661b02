import { HOLE } from "../partial-text.js";
import type { Block } from "./syntax.js";

export interface Table {
  readonly kind: "table";
  readonly fields: ReadonlyMap<string, Value>;
}

/** Every value is a list, as in a pipeline. A file is held as its path, and `$null` is empty. */
export type Value = readonly (string | Block | Table)[];

export const UNKNOWN: Value = [HOLE];

export const texts = (value: Value = []): string[] => value.map((item) => (typeof item === "string" ? item : HOLE));

export const textOf = (value: Value = UNKNOWN): string => texts(value).join(" ");

export const blocks = (value: Value = []): Block[] =>
  value.filter((item) => typeof item !== "string" && item.kind === "block");

export const slashed = (path: string): string => path.replaceAll("\\", "/");
