import { mentions } from "../model/text.js";

/** Splits text at blanks, except between quotes, which it takes off. Nothing is expanded. */
export function wordsIn(text: string): string[] {
  if (!mentions(text, "\" ' \t \n \r \u00a0 \u3000")) return text.split(" ").filter(Boolean);
  return (text.match(/(?:"[^"\n]*"|'[^'\n]*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}
