import path from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT, sandbox } from "../support/sandbox.js";

function check(files: Record<string, string>) {
  const box = sandbox(files, { git: false });
  return box.run(process.execPath, [path.join(CHECKOUT, "scripts/check-layers.mjs"), box.project]);
}

test("a folder may import from itself and from those below it", async () => {
  const source = 'import { a } from "./a.js";\nimport type { Event } from "../model/event.js";';
  expect(await check({ "policy/load.ts": source })).toMatchObject({ code: 0, stderr: "" });
});

test.each([
  [
    "an import from above",
    "model/event.ts",
    'import { a } from "../policy/load.js";',
    "model/ may not import from policy/",
  ],
  ["an import on demand", "effects/a/b.ts", 'await import("../../cli/main.js");', "effects/ may not import from cli/"],
  ["an import from beside", "llm/ask.ts", 'export { a } from "../store/read.js";', "llm/ may not import from store/"],
  ["a folder with no layer", "utils/a.ts", "", "utils is not in the list of layers"],
])("%s fails", async (_, file, source, message) => {
  expect(await check({ [file]: source })).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});
