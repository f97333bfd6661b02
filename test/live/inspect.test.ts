// What `trust`, `enable` and `disable` record is what the real Codex obeys.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { type Sandbox, sandbox } from "../support/sandbox.js";
import { runCodex } from "./drivers/codex.js";
import { codexProgram } from "./programs.mjs";

const PLUGIN = "../home/.codex/plugins/cache/shop/fence/local";
const REFUSE = "echo 'Not here.' >&2; exit 2";
const before = (command: string) => ({ hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] } });

const isBlocked = async (box: Sandbox) => (await runCodex(box, { steps: [{ shell: "true" }] })).calls[0].blocked;
const list = async (box: Sandbox) => JSON.parse((await box.hookline(["list", "--agent", "codex", "--json"])).stdout);

test("Codex skips a disabled hook, and runs it again once it is enabled", async () => {
  const box = sandbox({ ".codex/hooks.json": before(REFUSE) });
  await box.hookline(["trust", "--yes"]);
  await box.hookline(["disable", "pre_tool_use:0:0"]);
  expect(await isBlocked(box)).toBe(false);
  await box.hookline(["enable", "pre_tool_use:0:0"]);
  expect(await isBlocked(box)).toBe(true);
});

test("a plugin's hook is trusted through Codex, together with its files", async () => {
  const box = sandbox({
    "../home/.codex/config.toml": '[plugins."fence@shop"]\nenabled = true\n',
    [`${PLUGIN}/.codex-plugin/plugin.json`]: { name: "fence" },
    [`${PLUGIN}/hooks/hooks.json`]: before('sh "${PLUGIN_ROOT}/refuse.sh"'),
    [`${PLUGIN}/refuse.sh`]: REFUSE,
  });
  expect((await box.hookline(["trust", "--yes"])).stdout).toContain("`codex` is not on PATH");
  expect(await isBlocked(box)).toBe(false);

  fs.symlinkSync(codexProgram(), path.join(box.bin, "codex"));
  expect(await box.hookline(["trust", "--yes"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("refuse.sh"),
  });
  expect((await list(box)).hooks).toMatchObject([{ plugin: "fence@shop", state: "trusted" }]);
  expect(await isBlocked(box)).toBe(true);

  box.write({ [`${PLUGIN}/refuse.sh`]: `# Changed.\n${REFUSE}` });
  expect((await list(box)).hooks).toMatchObject([{ state: "modified", willRun: false }]);
  expect(await isBlocked(box)).toBe(false);
  expect((await box.hookline(["trust", "--yes"])).stdout).toContain("changed command hook");
  expect(await isBlocked(box)).toBe(true);
});
