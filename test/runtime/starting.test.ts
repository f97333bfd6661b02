import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { placeOf } from "../support/policy.js";
import { BIN, type Sandbox, sandbox, shellCall } from "../support/sandbox.js";

const payloadOf = (box: Sandbox, event: object) => JSON.stringify({ session_id: "s", cwd: box.project, ...event });

function codeCacheOf(box: Sandbox): string {
  const folder = path.join(placeOf(box).roots.cache, "code");
  return path.join(folder, fs.readdirSync(folder)[0]);
}

test("a code cache with a zeroed block is replaced", async () => {
  const box = sandbox({}, { ownCache: true });
  await box.hook("codex", shellCall("ls"));
  const cache = path.join(codeCacheOf(box), "per-call.cjs");
  const damaged = fs.readFileSync(cache).fill(0, 4096, 65536);
  fs.writeFileSync(cache, damaged);
  expect((await box.hook("codex", shellCall("git reset --hard"))).stdout).toContain('"deny"');
  expect(fs.readFileSync(cache).subarray(4096, 65536).some(Boolean)).toBe(true);
});

test("a command makes no code cache, and adds to the one that a call has made", async () => {
  const box = sandbox({}, { ownCache: true });
  await box.hookline(["log"]);
  expect(fs.readdirSync(box.home)).toEqual([]);
  await box.hook("codex", shellCall("git reset --hard"));
  const first = await box.hookline(["explain", "git reset --hard"]);
  expect(fs.readdirSync(codeCacheOf(box))).toContain("cli.cjs");
  expect(first.stdout).toContain("git.reset-hard");
  expect(await box.hookline(["explain", "git reset --hard"])).toEqual(first);
});

test.each([
  ["resident.cjs", ["--agent", "claude-code", "--resident"]],
  ["plugin.cjs", ["--agent", "opencode"]],
])("the probe adds %s to that cache, and passes from it", async (file, args) => {
  const box = sandbox({}, { ownCache: true });
  await box.hook("codex", shellCall("ls"));
  await box.hookline(["install", ...args]);
  expect(fs.readdirSync(codeCacheOf(box))).toContain(file);
  expect((await box.hookline(["install", ...args])).stdout).toContain("Proved");
});

test.runIf(process.getuid?.() === 0)("a command under sudo leaves the user's code cache alone", async () => {
  const box = sandbox({}, { ownCache: true });
  await box.hook("codex", shellCall("ls"));
  fs.chownSync(codeCacheOf(box), 4321, 4321);
  expect((await box.hookline(["log"])).code).toBe(0);
  expect(fs.readdirSync(codeCacheOf(box))).not.toContain("cli.cjs");
});

test.each(["18.20.5", "20.18.3", "21.7.3", "22.11.0"])("Node %s is named, and a tool call refused", async (version) => {
  const box = sandbox({
    "old.cjs": `Object.defineProperty(process.versions, "node", { value: "${version}" }); delete process.getBuiltinModule;`,
  });
  const send = (event: object) =>
    box.run(process.execPath, ["-r", "./old.cjs", BIN, "hook", "--agent", "codex"], { input: payloadOf(box, event) });
  const stderr = expect.stringContaining(`is Node ${version}.`);
  expect(await send(shellCall("ls"))).toMatchObject({ code: 2, stderr });
  expect(await send({ hook_event_name: "Stop" })).toMatchObject({ code: 1, stderr });
});

describe.skipIf(process.platform === "win32")("in a deleted folder", () => {
  const start = (box: Sandbox, args: string, input?: string) =>
    box.run("sh", ["-c", `mkdir gone && cd gone && rmdir ../gone && exec hookline ${args}`], { input });

  test.each(["codex", "claude-code"])("%s's call is judged by its project's policy", async (agent) => {
    const box = sandbox({ "hookline.toml": '[guard]\nread_only = ["profile/"]\n' });
    const send = (command: string) => start(box, `hook --agent ${agent}`, payloadOf(box, shellCall(command)));
    expect(await send("ls")).toMatchObject({ code: 0, stdout: expect.not.stringContaining("deny") });
    expect((await send("touch profile/a")).stdout).toContain("path.read-only");
  });

  test("a command says so", async () => {
    expect((await start(sandbox(), "doctor")).stderr).toContain("the current folder has been deleted");
  });
});

describe.runIf(process.platform === "linux" && process.getuid() === 0)("with state that root wrote", () => {
  const USER = "4321";
  async function afterSudo() {
    const box = sandbox({}, { ownCache: true });
    // The checkout may lie where only root can read.
    const program = path.join(box.root, "package/dist/hookline.cjs");
    fs.cpSync(path.dirname(BIN), path.dirname(program), { recursive: true });
    fs.copyFileSync(path.join(BIN, "../../package.json"), path.join(program, "../../package.json"));
    expect((await box.hookline(["init", "--yes", "--agent", "claude-code"])).code).toBe(0);
    await box.run("chown", ["-R", USER, box.project]);
    for (const folder of [box.root, box.home]) fs.chownSync(folder, Number(USER), Number(USER));
    const account = ["--reuid", USER, "--regid", USER, "--clear-groups"];
    const asUser = (args: string[], input?: string) =>
      box.run("setpriv", [...account, process.execPath, program, ...args], { input });
    const call = () => asUser(["hook", "--agent", "claude-code"], payloadOf(box, shellCall("ls")));
    return { box, asUser, call };
  }

  test("the refusal and doctor name a cure, which works", async () => {
    const { box, asUser, call } = await afterSudo();
    const { stdout } = await call();
    const folder = path.join(box.home, ".local");
    const cure = `sudo chown -R ${USER} '${folder}'`;
    expect(stdout).toContain('"deny"');
    expect(stdout).toContain(cure);
    expect((await asUser(["doctor"])).stderr).toContain(cure);
    await box.run("chown", ["-R", USER, folder]);
    expect(await call()).toMatchObject({ code: 0, stdout: "" });
  });

  test.each([".config", ".config/hookline", "dotfiles"])("a closed %s has a cure too", async (name) => {
    const { box, asUser, call } = await afterSudo();
    const [config, folder] = [path.join(box.home, ".config/hookline"), path.join(box.home, name)];
    fs.mkdirSync(path.dirname(config), { recursive: true });
    fs.mkdirSync(folder, { recursive: true });
    if (name === "dotfiles") fs.symlinkSync(folder, config);
    await box.run("chown", ["-R", USER, box.home]);
    fs.chownSync(folder, 0, 0);
    fs.chmodSync(folder, 0o700);
    const cure = `sudo chown -R ${USER} '${folder}'`;
    expect((await call()).stdout).toContain(cure);
    const { stdout, stderr } = await asUser(["doctor", "--json"]);
    expect(stdout + stderr).toContain(cure);
    await box.run("chown", ["-R", USER, folder]);
    expect(await call()).toMatchObject({ code: 0, stdout: "" });
  });

  test("uninstall needs no cure", async () => {
    const { box, asUser } = await afterSudo();
    expect(await asUser(["uninstall"])).toMatchObject({ code: 0, stderr: "" });
    expect(box.exists(".claude")).toBe(false);
  });
});

test.each([
  ["a query", "query", { text: "insert into t values (1);\n".repeat(1e6) }, "guard.limit"],
  ["code", "run", { code: "x = f(1)\n".repeat(3e6) }, "guard.limit"],
  ["a path", "put", { path: "a/".repeat(15e6) }, "guard.limit"],
  ["an address", "query", { url: "a.".repeat(15e6), sql: "delete from t" }, "guard.limit"],
  ["data", "put", { data: "some words, 1; ".repeat(2e6) }, undefined],
])("30 MB of %s for an MCP tool is judged in a heap of 300 MB", async (_, tool, input, rule) => {
  const call = { hook_event_name: "PreToolUse", tool_name: `mcp__db__${tool}`, tool_input: input };
  const { code, stdout } = await sandbox().hook("claude-code", call, {
    env: { NODE_OPTIONS: "--max-old-space-size=300" },
  });
  expect({ code, rule: /\((guard\.\w+)\)/.exec(stdout)?.[1] }).toEqual({ code: 0, rule });
});
