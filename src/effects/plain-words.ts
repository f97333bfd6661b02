import { holdsAny } from "../model/text.js";

/** What `\s` matches, besides the space. */
const OTHER_BLANKS =
  "\t\n\v\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff";

/** Splits text at blanks, except between quotes, which it takes off. Nothing is expanded. */
export function wordsIn(text: string): string[] {
  if (!holdsAny(text, `"'${OTHER_BLANKS}`)) return text.split(" ").filter(Boolean);
  return (text.match(/(?:"[^"\n]*"|'[^'\n]*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}
