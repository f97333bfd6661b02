import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { MISSING_REFUSAL, MISSING_WARNING } from "../../src/agents/common/entries.js";
import { geminiCommand } from "../../src/agents/gemini/setup.js";
import { openclawSetup } from "../../src/agents/openclaw/setup.js";
import { fromJson5 } from "../../src/documents/json5.js";
import { uninstall } from "../../src/install/install.js";
import { installedIn, installInto, stageOf } from "../support/agents.js";
import { PLAYERS } from "../support/players.js";
import { CHECKOUT, type Sandbox, sandbox } from "../support/sandbox.js";

const shell = { type: "call", action: { kind: "shell", shell: "posix", command: "ls" } };
const OPENCLAW = "../home/.openclaw/openclaw.json";

/** Files as their users have them. */
const BEFORE = {
  opencode: { ".opencode/plugins/mine.js": "export const Mine = async () => ({});\n" },
  gemini: { ".gemini/settings.json": '{\r\n\t// mine\r\n\t"hooks": { "BeforeTool": [{ "hooks": [] }] }\r\n}' },
  copilot: { ".github/hooks/mine.json": '{"version":1,"hooks":{}}' },
  pi: { "../home/.pi/agent/extensions/mine.js": "export default () => {};\n" },
  qwen: { ".qwen/settings.json": '{\r\n\t// mine\r\n\t"hooks": { "PreToolUse": [{ "hooks": [] }] }\r\n}' },
  cursor: {
    ".cursor/hooks.json": '{\r\n\t"version": 1,\r\n\t"hooks": { "preToolUse": [{ "command": "./mine.sh" }] }\r\n}',
  },
  dsh: {
    "../home/.dsh/cordis.patch.yml": "# 我的补丁\n- id: llm\n  config:\n    key: !!js process.env.KEY # secret\n",
  },
  hermes: { "../home/.hermes/config.yaml": "\uFEFFmodel: x\r\nhooks: {} # none yet\r\n\r\n# the end\r\n" },
  openclaw: {
    [OPENCLAW]: `// JSON5\n{\n  gateway: { port: 0x4965, name: 'it\\'s "mine"' }, // url: 'x'\n  plugins: {\n    allow: ['voice',],\n  },\n}\n`,
  },
};

/** Every file and folder that is the user's. */
function treeOf(box: Sandbox) {
  const names = fs
    .readdirSync(box.root, { recursive: true })
    .filter((name) => !/\.git\b|\.local|\.cache|^bin/.test(name));
  const contentOf = (file: string) => fs.statSync(file).isFile() && fs.readFileSync(file, "latin1");
  return Object.fromEntries(names.map((name) => [name, contentOf(path.join(box.root, name))]));
}

describe.each(Object.keys(BEFORE))("%s", (agent) => {
  test("is proved, works, keeps its flags, and uninstalls to the byte", async () => {
    const box = sandbox(BEFORE[agent], { name: "my project" });
    box.env.HERMES_ACCEPT_HOOKS = "1";
    const before = treeOf(box);
    const first = await box.hookline(["install", "--agent", agent, "--require"]);
    expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining("Proved:") });
    expect(await PLAYERS[agent](shell, stageOf(box))).toMatchObject({ kind: "answered", outcome: "allowed" });

    const installed = treeOf(box);
    const forGit = Object.entries(installed).filter(([name]) => name.startsWith("my project"));
    for (const place of [box.root, CHECKOUT]) expect(JSON.stringify(forGit)).not.toContain(place);
    expect((await box.hookline(["install", "--agent", agent])).stdout).toContain("Required:");
    expect(treeOf(box)).toEqual(installed);
    await box.hookline(["uninstall", "--agent", agent]);
    expect(treeOf(box)).toEqual(before);
  });
});

describe("the version that Cursor's file needs", () => {
  const FILE = ".cursor/hooks.json";
  const remove = (box: Sandbox) => uninstall([{ agent: "cursor", scope: "project" }], stageOf(box));

  test.each([
    undefined,
    "",
    "{}",
    '{"version":1}',
    '{ "version": 1, "hooks": {} }\n',
    '{"hooks":{"stop":[{"command":"x"}]}}',
  ])("is there after installing twice into %j, which uninstalling gives back", async (text) => {
    const box = sandbox(text === undefined ? {} : { [FILE]: text });
    const before = treeOf(box);
    for (const require of [false, true]) await installInto(box, ["cursor"], { require });
    expect(JSON.parse(box.read(FILE))).toMatchObject({ version: 1, hooks: { preToolUse: [{ failClosed: true }] } });
    await remove(box);
    expect(treeOf(box)).toEqual(before);
  });

  test("stays for a hook that the user has added since", async () => {
    const box = await installedIn("cursor");
    const { version, hooks } = JSON.parse(box.read(FILE));
    const afterFileEdit = [{ command: "./format.sh" }];
    box.write({ [FILE]: { version, hooks: { ...hooks, afterFileEdit } } });
    await remove(box);
    expect(JSON.parse(box.read(FILE))).toEqual({ version: 1, hooks: { afterFileEdit } });
  });
});

test.each([
  ["copilot", ".github/copilot/settings.json", { disableAllHooks: true }],
  ["qwen", "../home/.qwen/settings.json", { disableAllHooks: true }],
  ["pi", "../home/.pi/agent/settings.json", { extensions: ["-extensions/hookline.js"] }],
])("%s is known to be switched off by %s", async (agent, file, settings) => {
  const box = await installedIn(agent, { [file]: settings });
  expect(await PLAYERS[agent](shell, stageOf(box))).toMatchObject({
    kind: "disabled",
    why: expect.stringContaining("settings.json"),
  });
});

test("a plugin that does not find Hookline fails its proof", async () => {
  const box = sandbox();
  fs.rmSync(path.join(box.bin, "hookline"));
  const { code, stdout } = await box.hookline(["install", "--agent", "opencode"]);
  expect([code, stdout]).toEqual([1, expect.stringContaining("not on PATH")]);
});

test.skipIf(process.platform === "win32")("a plugin finds Hookline behind a version manager's shim", async () => {
  const box = await installedIn("opencode");
  const shim = path.join(box.bin, "hookline");
  const target = fs.realpathSync(shim);
  fs.rmSync(shim);
  fs.writeFileSync(shim, `#!/bin/sh\nexec node "${target}" "$@"\n`, { mode: 0o755 });
  expect(await PLAYERS.opencode(shell, stageOf(box))).toMatchObject({ kind: "answered" });
});

test("without Hookline, OpenCode's two copies of the plugin warn once between them", async () => {
  const box = await installedIn("opencode");
  fs.rmSync(path.join(box.bin, "hookline"));
  const loader = box.read(".opencode/plugins/hookline.js");
  box.write({ "user.mjs": loader, "project.mjs": loader });
  const script = `const host = { client: { tui: { showToast: async ({ body }) => console.log(body.message) } } };
    for (const file of ["./user.mjs", "./project.mjs"]) await (await (await import(file)).Hookline(host))["chat.message"]();`;
  const { stdout } = await box.run(process.execPath, ["--input-type=module", "-e", script]);
  expect(stdout.trim().split("\n")).toEqual([expect.stringContaining(MISSING_WARNING)]);
});

test("OpenClaw's list of allowed plugins is joined, but never started", async () => {
  const allowedIn = (box: Sandbox) => JSON.parse(box.read(OPENCLAW)).plugins.allow;
  expect(allowedIn(await installedIn("openclaw"))).toBeUndefined();
  expect(allowedIn(await installedIn("openclaw", { [OPENCLAW]: { plugins: { allow: ["a"] } } }))).toEqual([
    "a",
    "hookline",
  ]);
});

test.each(["install", "uninstall"])("%s leaves dsh able to start when a row has joined Hookline's", async (command) => {
  const box = await installedIn("dsh");
  const file = "../home/.dsh/cordis.patch.yml";
  box.write({ [file]: `${box.read(file)}    - id: mine\n      name: mine\n` });
  const before = treeOf(box);
  const { code, stdout, stderr } = await box.hookline([command, "--agent", "dsh"]);
  expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(/cordis\.patch\.yml.*shares its `- insert:`/)]);
  expect(treeOf(box)).toEqual(before);
});

test.each([
  ['{ $include: "./base.json5" }', true],
  ['{ plugins: { $include: "./plugins.json5" } }', true],
  ['{ agents: { $include: "./agents.json5" } }', false],
])("OpenClaw's %s may hide a list of allowed plugins: %s", (config, mayHide) => {
  const request = { ...stageOf(sandbox({ [OPENCLAW]: config })), scope: "user", events: [], flags: {} };
  expect(openclawSetup.leftToDo(request).join().includes("$include")).toBe(mayHide);
});

test("JSON5 is spelt as JSON", () => {
  const { json } = fromJson5(`{a: +1, $b : .5, 名: 'c: "d" \\' //', "e'": [true, -0.25, 1e3, null]}`);
  expect(JSON.parse(json)).toEqual({ a: 1, $b: 0.5, 名: `c: "d" ' //`, "e'": [true, -0.25, 1000, null] });
});

test("Hermes gets entries that it can run without a shell, and only the guard's fails closed", async () => {
  const box = await installedIn("hermes", {}, { require: true });
  const { pre_tool_call, ...others } = parse(box.read("../home/.hermes/config.yaml")).hooks;
  const entry = { command: "hookline hook --agent hermes", timeout: 300 };
  expect(pre_tool_call).toEqual([{ ...entry, fail_closed: true }]);
  expect(new Set(Object.values(others).map((list) => JSON.stringify(list)))).toEqual(
    new Set([JSON.stringify([entry])]),
  );
});

test.skipIf(process.platform === "win32").each([
  ["SessionStart", {}, { systemMessage: MISSING_WARNING }],
  ["PreToolUse", {}, undefined],
  ["PreToolUse", { require: true }, { decision: "deny", reason: MISSING_REFUSAL }],
])("without Hookline, Gemini CLI's %s entry %j ends well", async (event, flags, answer) => {
  const { code, stdout, stderr } = await sandbox().run("bash", ["-c", geminiCommand(event, flags)], {
    env: { PATH: "/usr/bin:/bin" },
  });
  expect([code, (stdout || stderr).trim()]).toEqual([0, JSON.stringify(answer) ?? ""]);
});

test("a plain uninstall leaves what guards other projects too, and names it", async () => {
  const box = sandbox();
  await box.hookline(["install", "--agent", "pi,dsh,gemini"]);
  const { remaining } = JSON.parse((await box.hookline(["uninstall", "--json"])).stdout);
  expect(remaining.map(({ agent }) => agent).sort()).toEqual(["dsh", "pi"]);
  expect(JSON.parse((await box.hookline(["uninstall", "--json", "--scope", "user"])).stdout).remaining).toEqual([]);
});
