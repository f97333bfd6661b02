// PreToolUse: before `git commit`, formats the staged JSON files and stages them again.
// For other languages, call your formatter in `format`.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { json } from "node:stream/consumers";

const git = (...args) => execFileSync("git", ["--literal-pathspecs", ...args], { encoding: "utf8" });
const changed = (...flags) => git("diff", "--name-only", "-z", ...flags).split("\0");
const format = (text) => `${JSON.stringify(JSON.parse(text), null, 2)}\n`;

const { cwd, tool_input } = await json(process.stdin);
if (/\bgit(?:\s+-c\s+\S+)*\s+commit\b/.test(tool_input.command)) {
  process.chdir(git("-C", cwd, "rev-parse", "--show-toplevel").trim());
  // Staging a partly staged file again would commit the edits that were held back.
  const heldBack = changed();
  for (const file of changed("--cached", "--diff-filter=d")) {
    if (!file.endsWith(".json") || heldBack.includes(file)) continue;
    fs.writeFileSync(file, format(fs.readFileSync(file, "utf8")));
    git("add", "--", file);
  }
}
