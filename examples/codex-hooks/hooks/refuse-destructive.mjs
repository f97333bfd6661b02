// PreToolUse: refuses a few commands that lose work. Exit code 2 blocks the call, and stderr is what the model reads.
// Patterns over text are easy to slip past. Hookline's own guard parses the command instead.
import { json } from "node:stream/consumers";

const REFUSED = [
  [/\bgit\s+reset\b.*\s--hard\b/, "it discards uncommitted work. Use git stash"],
  [/\bgit\s+push\b.*\s(?:--force|-f)(?:\s|$)/, "it overwrites the remote's history. Use --force-with-lease"],
  [/\brm\s+(?:-\S+\s+)+[/~]\/?\*?(?:\s|$)/, "it deletes far more than this project. Name the files"],
];

const { command = "" } = (await json(process.stdin)).tool_input;
const [, why] = REFUSED.find(([pattern]) => pattern.test(command)) ?? [];
if (why) {
  console.error(`That command is refused, because ${why} instead.`);
  process.exitCode = 2;
}
