export interface Line {
  readonly text: string;
  /** Of its first part, from 1. */
  readonly line: number;
}

/** A file's lines, where a backslash at the end joins the next one on. */
export function joinedLines(text: string): Line[] {
  let next = 1;
  return text.split(/(?<!\\)\n/).map((whole) => {
    const parts = whole.split("\\\n");
    const line = next;
    next += parts.length;
    return { text: parts.map((part, at) => (at > 0 ? part.trimStart() : part)).join(" "), line };
  });
}

/** The `NAME=value` words of a runner's command line. */
export function settingsAmong(words: readonly string[]): Map<string, string> {
  const settings = words.filter((word) => word.includes("=")).map((word) => word.split(/:?=(.*)/s));
  return new Map(settings.map(([name = "", value = ""]) => [name, value]));
}
