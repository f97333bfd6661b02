import path from "node:path";
import { describe, expect, test } from "vitest";
import { CHECKOUT } from "../support/sandbox.js";
import { AGENTS, projectFor } from "./everyday.js";

const BIOME = `'${path.join(CHECKOUT, "node_modules/.bin/biome")}'`;
const PATCH =
  "*** Begin Patch\n*** Update File: by patch.js\n@@\n-export {};\n+export const same = (a) => a === a;\n*** End Patch\n";
/** Claude Code has no patch tool, so there the patch goes through git. */
const DIFF =
  "--- a/by patch.js\t\n+++ b/by patch.js\t\n@@ -1 +1 @@\n-export {};\n+export const same = (a) => a === a;\n";

describe.each(AGENTS)("$agent", ({ agent, run }) => {
  test.each([true, false])("a linter's finding reaches the model after each kind of edit (check: %s)", async (isOn) => {
    const policy = `[[after_edit]]\nfiles = ["*.js"]\nrun = "${BIOME} lint {files}"\n`;
    const files = {
      "by patch.js": "export {};\n",
      "by sed.js": "export {};\n",
      "old.js": "debugger;\n",
      "a.diff": DIFF,
    };
    const box = await projectFor(agent, isOn ? policy : "", files);
    const { requests } = await run(box, {
      steps: [
        { write: "by tool.js", content: "debugger;\n" },
        agent === "codex" ? { patch: PATCH } : { shell: "git apply a.diff" },
        { shell: "sed -i 's/export {};/eval(1);/' 'by sed.js'" },
      ],
    });
    expect(box.read("by patch.js") + box.read("by sed.js")).toMatch(/a === a.*eval/s);
    const findings = ["by tool.js noDebugger", "by patch.js noSelfCompare", "by sed.js noGlobalEval"];
    const heard = requests
      .filter(({ kind }) => kind === "main")
      .map(({ text }) =>
        [...text.matchAll(/^(.+\.js):\d+:\d+ lint\/\w+\/(\w+)/gm)].map(([, file, rule]) => `${file} ${rule}`),
      );
    expect(heard).toEqual([0, 1, 2, 3].map((edits) => findings.slice(0, isOn ? edits : 0)));
  });

  test.each([true, false])("a commit is formatted, or refused if that fails (check: %s)", async (isOn) => {
    const policy = `[[before_command]]\nmatch = "git commit"\nrun = "${BIOME} format --write {files}"\n`;
    const box = await projectFor(agent, isOn ? policy : "", { "a b.js": "let a=1\n", "broken.js": "let (\n" });
    box.git("config", "user.name", "test");
    box.git("config", "user.email", "test@example.invalid");
    const { calls } = await run(box, {
      steps: [{ shell: "git add 'a b.js' && git commit -m a" }, { shell: "git add broken.js && git commit -m b" }],
    });
    expect(box.git("show", "HEAD:a b.js")).toBe(isOn ? "let a = 1;\n" : "let a=1\n");
    expect(calls.map(({ blocked }) => blocked)).toEqual([false, isOn]);
    expect(box.git("rev-list", "--count", "HEAD").trim()).toBe(isOn ? "1" : "2");
  });
});
