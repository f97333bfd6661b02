import type { Invocation } from "../walk/invocation.js";

const DEEPEST_INCLUDE = 4;
const COMMAND = /^[ \t]*(\.[a-z]+|\\[a-z!.]+|source|system)[ \t]+(.*)$/gm;
const FILE_FUNCTION =
  /\b(readfile|writefile|read_(?:text|blob|csv\w*|json\w*)|load_file|outfile|infile)[ (]{1,3}'([^'\n]{1,500})'/gi;
const COPY = /(?:\b(to)|\bfrom) '([^'\n]{1,500})'/gi;

/** Follows a database client's own commands, such as `.read` and `\!`. Gives the script with what it includes. */
export function withClientCommands(call: Invocation, script: string, depth = 0): string {
  for (const [, name = "", file] of script.matchAll(FILE_FUNCTION))
    call.touch(/^(?:write|out)/i.test(name) ? "write" : "read", file);
  if (/\bcopy\b/i.test(script))
    for (const [, to, file] of script.matchAll(COPY))
      if (/[./]/.test(file ?? "")) call.touch(to ? "write" : "read", file);
  return script.replace(COMMAND, (line, command: string, rest: string) => {
    call.walk.step();
    const words = rest.split(/[\s;'"]+/).filter((word) => word && word[0] !== "-");
    if (/^(?:\.shell|\.system|\\!|system)$/.test(command)) call.script("posix", rest);
    if (/^(?:\.(?:output|once|backup|save|clone)|\\(?:o|out|w))$/.test(command)) call.write(words.at(-1));
    if (command === ".import") call.read(words[0]);
    const includes = /^(?:\.read|\\(?:ir?|include|\.)|source)$/.test(command) && words.length === 1;
    if (!includes || depth === DEEPEST_INCLUDE) return line;
    return call.walk.bounded(`${withClientCommands(call, call.open(words[0] ?? "")(), depth + 1)};`);
  });
}
