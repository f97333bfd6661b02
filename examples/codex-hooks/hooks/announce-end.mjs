// SessionEnd: shows a desktop notification, on macOS or Linux.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { json } from "node:stream/consumers";

const { cwd } = await json(process.stdin);
const message = `The session in ${path.basename(cwd)} is over.`;

// The message goes in as an argument, so a folder's name is never read as AppleScript.
const APPLE_SCRIPT = ["on run argv", "display notification (item 1 of argv)", "end run"].flatMap((line) => [
  "-e",
  line,
]);
const [program, ...args] = process.platform === "darwin" ? ["osascript", ...APPLE_SCRIPT] : ["notify-send", "Agent"];
try {
  execFileSync(program, [...args, message]);
} catch (error) {
  console.error(`No notification was shown: ${error.message}`);
  process.exitCode = 1;
}
