import type { Run } from "./analysis.js";
import { type Command, usualSpelling } from "./command-aliases.js";
import { byName, isOneOf } from "./options.js";
import { fits } from "./patterns/wildcard.js";
import { wordsIn } from "./plain-words.js";
import { programName } from "./program-name.js";
import { LEADING_FLAGS } from "./subcommands.js";

/** A `match` from the policy: a program, the operands that it starts with, and flags that stand anywhere. */
export interface CommandPattern {
  readonly program: string;
  readonly args: readonly string[];
  readonly operands: readonly string[];
  readonly flags: readonly string[];
}

/** Other spellings of one flag, by command. */
const SYNONYMS = byName<readonly string[]>({
  rm: ["-r -R --recursive", "-f --force"],
  git: ["-f --force", "-d --delete"],
  "npm pnpm yarn": ["-g --global"],
  "kubectl helm": ["-n --namespace", "-A --all-namespaces"],
});

export function parseCommandPattern(match: string): CommandPattern {
  const [program = "", ...args] = wordsIn(match);
  return patternOf({ program: programName(program), args });
}

function patternOf({ program, args }: Command): CommandPattern {
  return {
    program,
    args,
    operands: args.filter((arg) => !isFlag(arg)),
    flags: args.filter(isFlag),
  };
}

/** The runs that `match = "git commit"` stands for, wherever in the call they are. */
export function runsMatching(match: string, runs: readonly Run[]): Run[] {
  const pattern = parseCommandPattern(match);
  return runs.filter((run) => matchesCommand(pattern, run));
}

/**
 * A word after a flag may be the flag's value or an operand. Either reading counts, unless `isStrict`:
 * a rule that allows must not take `npm --silent publish test` for `npm test`. Nor does it cover other spellings.
 */
export function matchesCommand(pattern: CommandPattern, command: Command, isStrict = false): boolean {
  return (
    matchesAsSpelled(pattern, command, isStrict) ||
    (!isStrict && matchesAsSpelled(patternOf(usualSpelling(pattern)), usualSpelling(command), false))
  );
}

function matchesAsSpelled(pattern: CommandPattern, { program, args }: Command, isStrict: boolean): boolean {
  if (!fits(pattern.program, program)) return false;
  const end = args.indexOf("--");
  const flags = (end < 0 ? args : args.slice(0, end + 1)).filter(isFlag);
  return pattern.flags.every((flag) => hasFlag(program, flags, flag)) && startsWith(pattern, program, args, isStrict);
}

function startsWith({ operands, flags }: CommandPattern, program: string, args: readonly string[], isStrict: boolean) {
  const valued = LEADING_FLAGS.get(program);
  // `kubectl delete -n prod` names a flag's value, which may stand anywhere.
  const loose = new Set<string>();
  const words = args.flatMap((arg) => {
    const [flag = "", value] = isFlag(arg) && arg.includes("=") ? arg.split(/=(.*)/s) : [];
    return value !== undefined && flags.includes(flag) ? [flag, value] : [arg];
  });
  for (const [at, word] of words.entries()) {
    if (!isOneOf(word, valued ?? "") || !flags.some((flag) => hasFlag(program, [word], flag))) continue;
    for (const operand of operands) if (fits(operand, words[at + 1] ?? "")) loose.add(operand);
  }
  const wanted = operands.filter((operand) => !loose.has(operand));
  let found = 0;
  for (const [at, word] of words.entries()) {
    if (found === wanted.length) break;
    const before = words[at - 1] ?? "";
    if (isFlag(word) || (found === 0 && isOneOf(before, valued ?? ""))) continue;
    const mayBeValue = isFlag(before) && !before.includes("=") && (found > 0 || program !== "git");
    if (fits(wanted[found] ?? "", word)) found++;
    else if (isStrict || !mayBeValue) return false;
  }
  return found === wanted.length;
}

function hasFlag(program: string, given: readonly string[], wanted: string): boolean {
  if (given.some((flag) => fits(wanted, flag) || flag.startsWith(`${wanted}=`))) return true;
  const singles = isCluster(wanted) ? [...wanted.slice(1)].map((letter) => `-${letter}`) : [wanted];
  const isGiven = (spelling: string) =>
    given.some((flag) => flag.split("=")[0] === spelling || (isCluster(flag) && flag.includes(spelling.slice(1))));
  const spellingsOf = (single: string) => SYNONYMS.get(program)?.find((list) => isOneOf(single, list)) ?? single;
  return singles.every((single) => spellingsOf(single).split(" ").some(isGiven));
}

function isFlag(word: string): boolean {
  return word.length > 1 && word[0] === "-";
}

function isCluster(flag: string): boolean {
  return /^-[A-Za-z]{1,5}$/.test(flag);
}
