import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";

test.each([
  ["claude", "claude-code"],
  ["ClaudeCode", "claude-code"],
  ["codx", "codex"],
])("--agent %s is answered with %s", async (typed, meant) => {
  const { code, stderr } = await sandbox().hookline(["list", "--agent", typed]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(`Did you mean ${meant}?`)]);
});

test.each(["git reset --hard", "git status"])("explain %s, without quotes, asks for them", async (command) => {
  const { code, stderr } = await sandbox().hookline(["explain", ...command.split(" ")]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("in quotes")]);
});

test.each(["init", "install"])("%s says when it found no agent, and only then", async (command) => {
  const box = sandbox();
  const report = async () => (await box.hookline([command], { env: { PATH: box.bin } })).stdout;
  expect(await report()).toContain("No agent was found here");
  expect(await report()).toMatch(/^Every entry is in place/);
});

test("doctor knows that the entries at the repository's root serve a subfolder's policy", async () => {
  const box = sandbox({ "app/hookline.toml": "[guard]\n" });
  const report = async () => (await box.hookline(["doctor"], { cwd: "app" })).stdout;
  expect(await report()).toContain("[not-installed]");
  await box.hookline(["install", "--agent", "codex"]);
  expect(await report()).not.toContain("[not-installed]");
});
