import fs from "node:fs";
import path from "node:path";
import { applyPatch } from "diff";
import { describe, expect, test } from "vitest";
import { AGENT_NAMES } from "../../src/agents/registry.js";
import { sandbox, writeFiles } from "../support/sandbox.js";
import {
  CLAUDE,
  CLAUDE_LOCAL,
  CODEX,
  codexConfig,
  eventsIn,
  fail,
  group,
  json,
  NEEDS_SESSION_END,
  STANDING,
  snapshot,
  succeed,
} from "./support.js";

const THEIRS = { hooks: { PreToolUse: [{ matcher: "Bash", ...group("./check.sh") }] } };

test("it appends to what is there, from a subfolder, and grants no trust", async () => {
  const box = sandbox(
    { [CODEX]: THEIRS, [CLAUDE]: { model: "opus", ...THEIRS }, "src/a.ts": "" },
    { name: "我的 项目" },
  );
  const output = await succeed(box, "install", { cwd: "src" });
  for (const file of [CODEX, CLAUDE]) {
    expect(json(box, file).hooks.PreToolUse).toMatchObject([THEIRS.hooks.PreToolUse[0], {}]);
    expect(eventsIn(box, file)).toEqual(expect.arrayContaining(STANDING));
    expect(box.read(file)).not.toContain(box.root);
  }
  expect(json(box, CLAUDE_LOCAL).hooks.PreToolUse).toEqual(json(box, CLAUDE).hooks.PreToolUse.slice(1));
  expect(box.git("status", "--porcelain", "-uall")).not.toContain("settings.local");
  expect(codexConfig(box)).toEqual({});
  expect(output).toContain("Run `hookline trust`");
  expect(output).toContain("It cannot ask you");
});

describe("installing twice and uninstalling gives everything back", () => {
  const pretty = JSON.stringify(THEIRS, null, 2);
  test.each([
    ["tabs and CRLF", `${JSON.stringify(THEIRS, null, "\t").replaceAll("\n", "\r\n")}\r\n`],
    ["one line", JSON.stringify(THEIRS)],
    ["empty containers", '{ "hooks": { "Stop": [ ] } }  \n\n'],
    ["an empty object", "{}"],
    ["a blank file", "\n"],
  ])("%s", async (_name, text) => roundTrip({ [CODEX]: text, [CLAUDE]: text, [CLAUDE_LOCAL]: text }, ""));

  test("a BOM, which Claude Code accepts", () => roundTrip({ [CLAUDE]: `\uFEFF${pretty}` }, ""));
  test("every agent", () => roundTrip({}, ` --agent ${AGENT_NAMES}`));
  test("every agent, at user scope", () => roundTrip({}, ` --agent ${AGENT_NAMES} --scope user`));

  async function roundTrip(files, flags: string) {
    const box = sandbox(files);
    const before = snapshot(box);
    await succeed(box, `install${flags}`);
    const installed = snapshot(box);
    expect(installed).not.toEqual(before);
    expect(await succeed(box, `install${flags}`)).toContain("Every entry is in place");
    expect(snapshot(box)).toEqual(installed);
    await succeed(box, `uninstall${flags}`);
    expect(snapshot(box)).toEqual(before);
  }
});

test.each([
  [CLAUDE, '{\n  "hooks": {\n', /line 3/],
  [CLAUDE, '{ "model": "opus", }', /comma/],
  [CLAUDE, '{ "hooks": [] }', /should be a JSON object/],
  [CODEX, "\uFEFF{}", /BOM/],
  [CODEX, '{ "version": 1 }', /Codex ignores this whole file.*version/],
  [CODEX, Buffer.from("\uFEFF{}", "utf16le"), /UTF-8/],
])("%s holding %j is refused, and no file changes", async (file, text, cause) => {
  const box = sandbox({ [file]: text });
  const before = snapshot(box);
  const output = await fail(box, "install --agent codex,claude-code");
  expect(output).toContain(path.normalize(file));
  expect(output).toMatch(cause);
  expect(snapshot(box)).toEqual(before);
});

test("a broken file of another agent's stands in nobody's way", async () => {
  const box = sandbox({ [CLAUDE]: "{" });
  for (const line of ["install --agent codex", "trust --yes", "install --check", "uninstall"]) await succeed(box, line);
  expect([box.read(CLAUDE), box.exists(CODEX)]).toEqual(["{", false]);
});

test("it finds the agents in use by their files and programs", async () => {
  const agentsIn = async (box) =>
    JSON.parse(await succeed(box, "install --dry-run --json")).installations.map(({ agent }) => agent);
  const box = sandbox();
  expect(await agentsIn(box)).toEqual(["codex", "claude-code"]);
  box.write({ "CLAUDE.md": "" });
  expect(await agentsIn(box)).toEqual(["claude-code"]);
  writeFiles(box.bin, { [process.platform === "win32" ? "gemini.cmd" : "gemini"]: "" });
  expect(await agentsIn(box)).toEqual(["claude-code", "gemini"]);
});

test("user scope follows each agent's own variable, and stays when the project's goes", async () => {
  const box = sandbox();
  const env = { CODEX_HOME: path.join(box.root, "x"), CLAUDE_CONFIG_DIR: path.join(box.root, "y") };
  await succeed(box, "install --scope user", { env });
  expect(fs.readdirSync(box.project)).toEqual([".git"]);
  expect(box.read("../x/hooks.json")).toContain("--agent codex --scope user");
  expect(await succeed(box, "uninstall", { env })).toContain("hookline uninstall --agent claude-code --scope user");
  expect(box.exists("../y/settings.json")).toBe(true);
});

test("a scope that is not to be had is refused", async () => {
  const box = sandbox();
  expect(await fail(box, "install --agent hermes --scope project")).toContain("--scope user");
  expect(await fail(box, "install", { cwd: box.home })).toContain("--scope user");
});

test("--dry-run writes nothing, and its diff is what install then does", async () => {
  const box = sandbox({ [CODEX]: THEIRS });
  const [before, text] = [snapshot(box), box.read(CODEX)];
  expect(await succeed(box, "install --dry-run")).toMatch(/^\+.*hookline hook --agent codex/m);
  const [change] = JSON.parse(await succeed(box, "install --dry-run --json")).changes;
  expect(snapshot(box)).toEqual(before);
  await succeed(box, "install");
  expect(box.read(change.file)).toBe(applyPatch(text, change.diff));
  expect(await succeed(box, "uninstall --dry-run")).toMatch(/^-.*hookline hook --agent codex/m);
  expect(box.read(CODEX)).toContain("hookline");
});

test("--check passes in a fresh clone, and fails on each kind of drift until install mends it", async () => {
  const box = sandbox();
  expect(await fail(box, "install --check")).toContain("not installed");
  await succeed(box, "install");
  const drifts = [
    () => box.write({ [CODEX]: box.read(CODEX).replace('"timeout": 600', '"timeout": 1') }),
    () => box.write({ "hookline.toml": NEEDS_SESSION_END }),
    () => fs.rmSync(path.join(box.project, CLAUDE)),
  ];
  for (const drift of drifts) {
    drift();
    const before = snapshot(box);
    expect(await fail(box, "install --check")).toMatch(/^\+ /m);
    expect(snapshot(box)).toEqual(before);
    await succeed(box, "install");
  }
  box.git("add", "-A");
  box.git("commit", "-qm", "Add Hookline");
  box.git("clone", "-q", ".", "../clone");
  expect(await succeed(box, "install --check", { cwd: "../clone" })).toContain("this clone's own files");
});

test("events and --require stay until they are taken away", async () => {
  const box = sandbox({ "hookline.toml": NEEDS_SESSION_END });
  await succeed(box, "install --require");
  box.write({ "hookline.toml": "" });
  expect(await succeed(box, "install")).toContain("Every entry is in place");
  expect(eventsIn(box, CODEX)).toContain("SessionEnd");
  expect(box.read(CLAUDE)).toContain("onFailure");
  await succeed(box, "install --no-require");
  for (const file of [CODEX, CLAUDE, CLAUDE_LOCAL]) expect(box.read(file)).not.toContain("onFailure");
  await fail(box, "install --check --require");
});

describe.skipIf(process.platform === "win32")("the proof", () => {
  function boxWith(script: string | undefined, folder = "bin") {
    const box = sandbox();
    fs.rmSync(path.join(box.bin, "hookline"));
    if (script === undefined) return box;
    writeFiles(box.root, { [`${folder}/hookline`]: `#!/bin/sh\n${script}` });
    fs.chmodSync(path.join(box.root, folder, "hookline"), 0o755);
    return box;
  }

  test.each([
    [undefined, "is not on PATH"],
    ["echo Kaput >&2; exit 3", "Kaput"],
    ["exit 0", "let through"],
  ])("fails where hookline is %j, and then --require is refused", async (script, cause) => {
    const box = boxWith(script);
    expect(await fail(box, "install --agent claude-code --require")).toContain(cause);
    expect(box.exists(CLAUDE)).toBe(false);
    expect(await fail(box, "install")).toContain(cause);
    expect(box.exists(CLAUDE)).toBe(true);
  });

  test("does not count a hookline that npx lends", async () => {
    const box = boxWith(`echo '{"decision":"block"}'`, "node_modules/.bin");
    const PATH = `${box.root}/node_modules/.bin:${box.env.PATH}`;
    await succeed(box, "install", { env: { PATH } });
    expect(await fail(box, "install", { env: { PATH, npm_execpath: "npx-cli.js" } })).toContain("is not on PATH");
  });

  test("leaves nothing in the log", async () => {
    const box = sandbox();
    const { installations } = JSON.parse(await succeed(box, "install --json"));
    expect(installations).toMatchObject([{ proof: { ok: true } }, { proof: { ok: true } }]);
    expect(JSON.parse(await succeed(box, "log --json")).entries).toEqual([]);
  });
});

test("it says when the agent has its hooks switched off", async () => {
  const box = sandbox({ [CLAUDE]: { disableAllHooks: true } });
  expect(await succeed(box, "install")).toContain("Claude Code will not run Hookline: disableAllHooks is set");
});

test.skipIf(process.platform === "win32")("a symlinked file stays a link, and keeps its mode", async () => {
  const box = sandbox({ "../dotfiles/claude.json": THEIRS, ".claude/.keep": "" });
  fs.chmodSync(path.join(box.root, "dotfiles/claude.json"), 0o640);
  fs.symlinkSync("../../dotfiles/claude.json", path.join(box.project, CLAUDE));
  await succeed(box, "install");
  expect(box.read("../dotfiles/claude.json")).toContain("hookline");
  expect(fs.statSync(path.join(box.project, CLAUDE)).mode & 0o777).toBe(0o640);
});

test.each([
  [CLAUDE, (text: string) => JSON.stringify({ ...JSON.parse(text), disableAllHooks: true }), "disableAllHooks"],
  [".codex/config.toml", () => "[features]\nhooks = false\n", "Codex will not run Hookline"],
])("--check fails a fresh clone in which %s switches hooks off", async (file, edit, cause) => {
  const box = sandbox();
  await succeed(box, "install");
  fs.rmSync(path.join(box.project, CLAUDE_LOCAL));
  await succeed(box, "install --check");
  box.write({ [file]: edit(box.read(CLAUDE)) });
  const { code, stdout } = await box.hookline(["install", "--check"]);
  expect([code, stdout]).toEqual([1, expect.stringContaining(cause)]);
});

const adding = (more: object) => (text: string) => ({ ...JSON.parse(text || "{}"), ...more });

test.each<[string, string, string?, ((text: string) => unknown)?]>([
  ["gemini", "hooksConfig.enabled", ".gemini/settings.json", adding({ hooksConfig: { enabled: false } })],
  ["qwen", "disableAllHooks", "../home/.qwen/settings.json", adding({ disableAllHooks: true })],
  ["copilot", "disableAllHooks", ".github/copilot/settings.json", adding({ disableAllHooks: true })],
  ["pi", "pi config", "../home/.pi/agent/settings.json", adding({ extensions: ["-extensions/hookline.js"] })],
  ["dsh", "is disabled", "../home/.dsh/cordis.patch.yml", (text) => `${text}- id: hookline\n  disabled: true\n`],
  [
    "openclaw",
    "plugins.enabled",
    "../home/.openclaw/openclaw.json",
    (text) => text.replace(/"plugins": {/, '$&"enabled": false,'),
  ],
  ["claude-code", "CLAUDE_CODE_SAFE_MODE", `../home/${CLAUDE}`, adding({ env: { CLAUDE_CODE_SAFE_MODE: "1" } })],
  ["opencode", "OPENCODE_PURE"],
  ["hermes", "HERMES_SAFE_MODE"],
  ["claude-code", "CLAUDE_CODE_SIMPLE"],
])("--check fails where %s is switched off: %s", async (agent, cause, file, edit) => {
  const box = sandbox();
  await succeed(box, `install --agent ${agent}`);
  if (file && edit) box.write({ [file]: edit(box.exists(file) ? box.read(file) : "") });
  const output = await fail(box, `install --check --agent ${agent}`, { env: file ? {} : { [cause]: "1" } });
  expect(output.replace(/\s+/g, " ")).toContain(cause);
});
