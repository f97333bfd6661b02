import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { type Sandbox, sandbox, writeFiles } from "../support/sandbox.js";

const BOTH = ["--agent", "codex,claude-code"];
const THEIRS = {
  ".codex/config.toml": '# Mine\nmodel = "m"\n\n[mcp_servers.docs]\ncommand = "docs"\n',
  ".codex/hooks.json": '{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"true"}]}]}}',
  ".claude/settings.json": '{\r\n\t"model": "m"\r\n}\r\n',
  ".claude/settings.local.json": '{ "enabledMcpjsonServers": ["docs"] }\n',
  ".mcp.json": '{\n    "mcpServers": {\n        "docs": { "command": "docs" }\n    }\n}\n',
};

async function ok(box: Sandbox, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await box.hookline(args);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

function filesIn(folder: string) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => !name.startsWith(".local") && !name.startsWith(".cache"));
  return Object.fromEntries(
    files
      .map((name) => path.join(folder, name))
      .map((file) => [file, fs.statSync(file).isFile() && fs.readFileSync(file, "utf8")]),
  );
}

const handlersOf = (box: Sandbox, file: string) =>
  Object.entries(JSON.parse(box.read(file)).hooks).map(([event, groups]) => ({ event, ...groups.at(-1).hooks[0] }));

test("tool events go to the server, and only a call fails closed", async () => {
  const box = sandbox({ "hookline.toml": '[[after_edit]]\nfiles = ["*.ts"]\nrun = "true"\n' });
  const report = await ok(box, "install", ...BOTH, "--resident");
  expect(report).toContain("implies --require");
  expect(report.match(/Proved/g)).toHaveLength(2);
  for (const file of [".codex/hooks.json", ".claude/settings.local.json"]) {
    const handlers = handlersOf(box, file);
    const events = (keep) =>
      handlers
        .filter(keep)
        .map(({ event }) => event)
        .filter((event) => !/Skill|Failure/.test(event));
    expect(events(({ type }) => type === "mcp_tool")).toEqual(["PreToolUse", "PostToolUse"]);
    expect(events(({ onFailure }) => onFailure)).toEqual(["PreToolUse"]);
  }
});

test("nothing that git would carry is written for Claude Code", async () => {
  const box = sandbox();
  await ok(box, "install", "--agent", "claude-code", "--resident");
  expect(box.exists(".mcp.json")).toBe(true);
  expect(box.git("status", "--porcelain")).toBe("");
});

test("trust approves the server, where install does not", async () => {
  const box = sandbox({ ".claude/settings.local.json": { disabledMcpjsonServers: ["hookline", "other"] } });
  const local = () => JSON.parse(box.read(".claude/settings.local.json"));
  expect(await ok(box, "install", "--agent", "claude-code", "--resident")).toContain("asks before it starts");
  expect(local().enabledMcpjsonServers).toBeUndefined();
  const report = await ok(box, "trust", "--yes");
  expect(report).toContain("approval to start Hookline's server");
  expect(report).not.toContain("Run `hookline trust`");
  expect(local()).toMatchObject({ enabledMcpjsonServers: ["hookline"], disabledMcpjsonServers: ["other"] });
  expect(await ok(box, "install", "--agent", "claude-code", "--resident")).toContain("Every entry is in place");
  expect(await ok(box, "install", "--check")).not.toContain("asks before");
});

describe.each([
  ["no files", {}],
  ["files of the user's", THEIRS],
])("with %s", (_, files) => {
  test("moving to the server and back gives the files of a plain install, and uninstall the originals", async () => {
    const box = sandbox(files);
    const original = filesIn(box.project);
    await ok(box, "install", ...BOTH);
    const plain = filesIn(box.project);
    await ok(box, "install", ...BOTH, "--resident");
    await ok(box, "trust", "--yes");
    expect(await ok(box, "install", ...BOTH, "--no-resident")).toContain("No longer resident");
    expect(filesIn(box.project)).toEqual(plain);
    await ok(box, "install", ...BOTH, "--resident");
    await ok(box, "trust", "--yes");
    await ok(box, "uninstall");
    expect(filesIn(box.project)).toEqual(original);
  });
});

test("at user scope the server goes into the user's own files, and comes out again", async () => {
  const box = sandbox();
  writeFiles(box.home, { ".claude.json": '{\n  "numStartups": 3\n}', ".codex/config.toml": 'model = "m"\n' });
  const original = filesIn(box.home);
  await ok(box, "install", ...BOTH, "--resident", "--scope", "user");
  expect(JSON.parse(box.read("../home/.claude.json")).mcpServers.hookline.args).toContain("serve");
  expect(box.read("../home/.codex/config.toml")).toContain("[mcp_servers.hookline]");
  await ok(box, "uninstall", "--scope", "user");
  expect(filesIn(box.home)).toEqual(original);
});

test.each([
  ["codex", ".codex/config.toml", '[mcp_servers.hookline]\ncommand = "mine"\n'],
  ["claude-code", ".mcp.json", '{"mcpServers":{"hookline":{"command":"mine"}}}'],
])("someone else's server of our name is left alone in %s", async (agent, file, text) => {
  const box = sandbox({ [file]: text });
  const refusal = await box.hookline(["install", "--agent", agent, "--resident"]);
  expect(refusal).toMatchObject({ code: 1, stderr: expect.stringContaining("is taken by something else") });
  await ok(box, "install", "--agent", agent);
  await ok(box, "uninstall");
  expect(box.read(file)).toBe(text);
});

test("Codex passes the server the key of the policy's model", async () => {
  const box = sandbox();
  await ok(box, "install", "--agent", "codex", "--resident");
  box.write({ "hookline.toml": '[model]\nprovider = "anthropic"\nname = "m"\napi_key_env = "TEAM_KEY"\n' });
  await ok(box, "trust", "--yes");
  expect(box.read(".codex/config.toml")).toContain('"TEAM_KEY", "http_proxy", "https_proxy", "no_proxy"');
});

test("--resident cannot go with --no-require", async () => {
  expect((await sandbox().hookline(["install", ...BOTH, "--resident", "--no-require"])).code).toBe(2);
});

test.each(["install", "init"])("%s keeps the server until --no-resident", async (command) => {
  const box = sandbox();
  const flagsAfter = async (...flags: string[]) =>
    JSON.parse(await ok(box, command, "--agent", "codex", "--json", ...flags)).installations[0].flags;
  await flagsAfter("--resident");
  expect(await flagsAfter()).toEqual({ resident: true, require: true });
  const before = filesIn(box.project);
  const refusal = await box.hookline([command, "--no-require"]);
  expect(refusal).toMatchObject({ code: 1, stderr: expect.stringContaining("Add --no-resident") });
  expect(filesIn(box.project)).toEqual(before);
  expect(await flagsAfter("--no-resident", "--require")).toEqual({ resident: false, require: true });
});

test.each(["--resident", "--require"])("install --check %s names a cure that passes it", async (flag) => {
  const box = sandbox();
  await ok(box, "install", "--agent", "codex");
  const { code, stdout } = await box.hookline(["install", "--check", flag]);
  expect(code).toBe(1);
  await ok(box, .../Run `hookline (.+)`/.exec(stdout)[1].split(" "));
  await ok(box, "install", "--check", flag);
});
