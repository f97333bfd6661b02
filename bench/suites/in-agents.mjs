// What each route adds to a tool call inside the real Codex and Claude Code.
import path from "node:path";
import { runOffline } from "../../test/live/offline.mjs";
import { install } from "../../test/live/programs.mjs";

export default function () {
  if (process.platform !== "linux") return console.log("  skipped: it needs Linux");
  for (const name of ["codex", "claude-code", "cc-safety-net"]) install(name);
  process.chdir(path.resolve(import.meta.dirname, "../.."));
  if (runOffline(["node_modules/vitest/vitest.mjs", "run", "--project", "bench", "--reporter", "dot"]) !== 0) {
    process.exitCode = 1;
  }
}
