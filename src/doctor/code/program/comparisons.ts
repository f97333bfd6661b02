import type { Mark } from "../code.js";
import type { Trail } from "../trail.js";
import { optionsOf, stringOf, type Value } from "./values.js";

/** Notes a test of `subject` against each of `texts`, if it is one field of the payload, or a default in its place. */
export function noteComparison(
  subject: Value | undefined,
  texts: readonly Value[],
  mark: Mark,
  trail: Trail,
  rest = "",
): void {
  const [field, ...others] = optionsOf(subject).filter(({ kind }) => kind !== "plain");
  if (field?.kind !== "payload" || others.length > 0) return;
  for (const text of texts.flatMap(optionsOf))
    trail.comparisons.push({ path: field.path, pattern: stringOf(text) + rest, mark });
}
