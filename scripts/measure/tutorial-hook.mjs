// node scripts/measure/tutorial-hook.mjs FOLDER [vitest's options]
// Takes protect-profile.py out of the tutorial in FOLDER, and tries it unchanged in every real agent, offline.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { runOffline } from "../../test/live/offline.mjs";
import { install, PROGRAMS } from "../../test/live/programs.mjs";

const [folder, ...options] = process.argv.slice(2);
const texts = folder ? readdirSync(folder).map((name) => readFileSync(path.join(folder, name), "utf8")) : [];
const script = texts
  .flatMap((text) => [...text.matchAll(/^```python\r?\n([\s\S]*?)^```/gm)].map(([, code]) => code))
  .find((code) => code.includes("protect-profile.py"));
if (!script) {
  console.error("Name the folder that holds the tutorial with protect-profile.py in it.");
  process.exit(2);
}

for (const name of Object.keys(PROGRAMS)) install(name);
process.chdir(path.resolve(import.meta.dirname, "../.."));
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--project", "live", "test/live/tutorial.test.ts"];
process.exitCode = runOffline([...vitest, ...options], { LIVE_ALL: "1", LIVE_TUTORIAL_HOOK: script });
