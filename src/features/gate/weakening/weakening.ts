import { shortened } from "../../../model/shorten.js";

/** A text file that a turn changed. One that it created has no `before`, and one that it deleted has no `after`. */
export interface FileChange {
  /** Relative, with `/` as the separator. */
  readonly path: string;
  readonly before?: string | undefined;
  readonly after?: string | undefined;
}

export type WeakeningKind =
  | "test-deleted"
  | "test-skipped"
  | "test-focused"
  | "assertion-removed"
  | "assertion-loosened"
  | "suppression"
  | "script-loosened"
  | "configuration-loosened";

export interface Weakening {
  readonly file: string;
  /** From 1. What is gone has its line in the earlier text. */
  readonly line: number;
  readonly kind: WeakeningKind;
  /** What the change does, as in `skips the test "adds"`. It quotes the file, so mask it before it is shown. */
  readonly phrase: string;
}

const LONGEST_QUOTED = 60;

export function quoted(text: string): string {
  return JSON.stringify(shortened(text.trim().replace(/\s+/g, " "), LONGEST_QUOTED));
}
