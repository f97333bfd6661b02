import { UNKNOWN } from "../code.js";
import type { Sinks } from "./output.js";

/** What is known of a piece of text. With `field` it is that part of the payload, the whole if that is empty. */
export interface ShellValue {
  readonly text: string;
  readonly field?: readonly string[];
  /** The field is in the quotes of JSON. */
  readonly isQuoted?: boolean;
}

export interface Streams extends Sinks {
  readonly input: ShellValue;
}

export const NOT_KNOWN: ShellValue = { text: UNKNOWN };
/** The hook's own standard input, which can be read once. */
export const STDIN: ShellValue = { text: UNKNOWN, field: [] };
