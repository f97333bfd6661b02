export const slashed = (path: string): string => path.replaceAll("\\", "/");

export const unquoted = (word: string): string => word.replaceAll('"', "");

/** The words of a line, without their quotes. `separators` are the characters that part them besides spaces. */
export const wordsOf = (line: string, separators = ""): string[] =>
  (line.match(new RegExp(`(?:"[^"]*"?|[^\\s"${separators}])+`, "g")) ?? []).map(unquoted);

/** The same as most programs read their command line, where `\"` is a quote that stays. */
export const argumentsOf = (line: string): string[] =>
  (line.match(/(?:\\"|"(?:\\[\\"]|[^"])*"?|[^\s"])+/g) ?? []).map((word) =>
    word.replace(/\\(")|\\(\\)(?=")|"/g, "$1$2"),
  );

export const isSwitch = (word: string): boolean =>
  /^(?:\/(?:-?[a-z?]|mir|purge|move?|copy(?:all)?|log|exclude|x[a-z]|zb|mt|n[a-z]{1,2}|a[a-z-]{1,2})(?::[^/]*)?)+$/i.test(
    word,
  );

export const hasSwitch = (words: readonly string[], name: string): boolean =>
  words.some((word) => isSwitch(word) && word.toLowerCase().split("/").includes(name));

export const operandsOf = (words: readonly string[]): string[] => words.filter((word) => !isSwitch(word));

export const isDevice = (path = ""): boolean => /^(?:nul|con)$/i.test(path);
