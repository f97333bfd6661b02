/** A launcher that finds nothing to launch says little. A longer output comes from a check that ran. */
const MOST_LINES = 16;

const SHELL_NOT_FOUND = 127;
const SHELL_NOT_EXECUTABLE = 126;
const CMD_NOT_FOUND = 9009;

/** A name that no program has. */
export const NO_PROGRAM = "hookline-no-such-program";

/** How launchers that have no exit code for it say that a tool is missing. */
const LAUNCHER_MESSAGES = [
  /^npm (?:error|ERR!) (?:Missing script:|npx canceled due to missing packages|could not determine executable)/i,
  /^npm (?:error|ERR!) enoent Could not read package\.json/,
  /ERR_PNPM_NO_SCRIPT|ERR_PNPM_\w+\W+Command ".+" not found/,
  /^(?:error Command ".+" not found|Usage Error: Couldn't find a script named|error: Script not found)/,
  /^.*python[\d.]*(?:\.exe)?: (?:No module named|can't open file) /i,
  /^error: (?:Failed to spawn:|no such (?:sub)?command:|'cargo-.+' is not installed)/,
  /^(?:Command not found: \S+$|Error: the command .+ could not be found within PATH)/,
  /^(?:Could not open input file: vendor.bin.|ERROR: JAVA_HOME is |(?:Error: |The )JAVA_HOME .*not defined correctly)/,
  /^make(?:\[\d+\])?: \*\*\* .*\] \S+ 127$/,
];

/**
 * Why a command that failed never got to check anything, if that is so. `complaint` is what cmd.exe says of
 * `NO_PROGRAM`: it exits with a plain 1, and speaks the system's language.
 */
export function missingTool(code: number, output: string, complaint = ""): string | undefined {
  const lines = linesOf(output);
  const program = lines.length <= MOST_LINES && programComplainedOf(lines, complaint);
  if (program) return `${program}: not found`;
  if (code === SHELL_NOT_FOUND || code === CMD_NOT_FOUND) {
    return lines.findLast((line) => /not found|no such file/i.test(line)) ?? lines.at(-1) ?? "command not found";
  }
  if (code === SHELL_NOT_EXECUTABLE) return lines.at(-1) ?? "not executable";
  if (lines.length > MOST_LINES) return undefined;
  return lines.find((line) => LAUNCHER_MESSAGES.some((message) => message.test(line)));
}

function programComplainedOf(lines: readonly string[], complaint: string): string | undefined {
  const model = linesOf(complaint).find((line) => line.includes(NO_PROGRAM));
  if (!model) return undefined;
  const [before = "", after = ""] = model.split(NO_PROGRAM);
  const line = lines.find((each) => each.startsWith(before) && each.endsWith(after));
  return line?.slice(before.length, line.length - after.length).trim();
}

function linesOf(text: string): string[] {
  return text.split(/\r?\n/).flatMap((line) => line.trim() || []);
}
