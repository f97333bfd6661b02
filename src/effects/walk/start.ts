import type { Run } from "../analysis.js";
import { programName } from "../program-name.js";
import { followCarried } from "../programs/carried.js";
import { followMigration } from "../programs/migrations.js";
import { programFor } from "../programs/table.js";
import { Invocation } from "./invocation.js";
import type { ShellScope } from "./scope.js";
import { type Stream, unknownStream, type Walk } from "./walk.js";

const SYSTEM_PROGRAM = /^(?:\/usr)?\/bin\/[^/]+$/;

/** Records a program's start, and follows its row. */
export function followProgram(
  argv: readonly string[],
  scope: ShellScope,
  walk: Walk,
  stdin: Stream,
  assigned: string[] = [],
): Stream {
  const word = argv[0];
  if (word === undefined) return unknownStream;
  walk.step();
  const run: Run = {
    program: programName(word),
    args: argv.slice(1),
    cwd: scope.cwd,
    host: scope.host?.name,
    assigned,
    isByPath: word.includes("/") && !SYSTEM_PROGRAM.test(word),
  };
  walk.runs.push(run);
  const call = new Invocation(word, run, scope, walk, stdin);
  const followRow = () => {
    followCarried(call);
    followMigration(call);
    return programFor(call)(call);
  };
  return walk.deeper(followRow) ?? unknownStream;
}
