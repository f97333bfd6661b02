// The files that shell code names.
import type { Condition, SimpleCommand, Word } from "../../../shell/syntax.js";
import { launchesIn } from "../launch.js";
import type { Trail } from "../trail.js";
import { isTestCommand, programOf } from "../words.js";
import type { Marker } from "./file.js";
import { FILE_TEST } from "./prerequisites.js";

/** `texts` are what the command's words expand to. */
export function notePaths(command: SimpleCommand, texts: readonly string[], markOf: Marker, trail: Trail): void {
  const [program, isTest] = [programOf(command), isTestCommand(command)];
  const launched = launchesIn({ ...command, assignments: [], redirects: [] })[0]?.word;
  for (const [at, word] of command.words.entries()) {
    const isTested = isTest && FILE_TEST.test(texts[at - 1] ?? "");
    if (word === launched || isTested || (at === 1 && /^(?:cd|pushd|cat)$/.test(program)))
      trail.usePath(texts[at] ?? "", markOf(word.source));
  }
  if (program === "cd" || program === "pushd") trail.hasChangedFolder = true;
}

/** In `[[ ]]`. A substitution is left out, since it would be followed a second time. */
export function filesTestedBy(condition: Condition | undefined): Word[] {
  if (condition?.kind !== "test") return condition?.operands.flatMap(filesTestedBy) ?? [];
  const [flag, operand] = condition.words;
  const isFile = operand && FILE_TEST.test(flag?.source ?? "");
  return isFile && operand.parts.every(({ kind }) => kind !== "output") ? [operand] : [];
}
