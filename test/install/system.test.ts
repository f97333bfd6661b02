import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { managedFolder as claudeCodeFolder } from "../../src/agents/claude-code/facts.js";
import { managedFolder as codexFolder } from "../../src/agents/codex/facts.js";
import { tomlSwitchEditor } from "../../src/install/editors/toml-switch.js";
import { systemRootIn } from "../../src/runtime/arguments.js";
import { isTakenByTwin } from "../../src/runtime/twins.js";
import { rootsOf } from "../../src/system/store/roots.js";
import { sandbox, shellCall, writeFiles } from "../support/sandbox.js";
import { eventsIn, fail, group, succeed } from "./support.js";

const HOOKS = "../system/etc/codex/hooks.json";
const REQUIREMENTS = "../system/etc/codex/requirements.toml";
const DROP_IN = "../system/etc/claude-code/managed-settings.d/hookline.json";
const onLinux = test.runIf(process.platform === "linux");

onLinux("it writes every event where all can read it, and nothing into the installer's home or project", async () => {
  const box = sandbox({}, { ownCache: true });
  const strictly = ["-c", 'umask 077; exec hookline install --scope system --system-root "$0"', box.system];
  const { code, stdout, stderr } = await box.run("/bin/sh", strictly);
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toContain("Required:");
  for (const file of [HOOKS, DROP_IN]) expect(eventsIn(box, file)).toContain("SessionEnd");
  const modeOf = (file: string) => fs.statSync(path.resolve(box.project, file)).mode & 0o777;
  expect([HOOKS, REQUIREMENTS, DROP_IN, path.dirname(DROP_IN)].map(modeOf)).toEqual([0o644, 0o644, 0o644, 0o755]);
  expect([fs.readdirSync(box.home), fs.readdirSync(box.project)]).toEqual([[], [".git"]]);

  await succeed(box, "install --scope system --check");
  expect(await succeed(box, "trust")).toContain("Nothing awaits trust");
  expect(await succeed(box, "uninstall")).toContain("hookline uninstall --agent codex --scope system");
  await succeed(box, "uninstall --scope system");
  expect(box.exists("../system/etc")).toBe(false);
});

onLinux("the administrator's own files come back as they were, and a lost switch is drift", async () => {
  const before = { [HOOKS]: JSON.stringify({ hooks: { Stop: [group("audit")] } }), [REQUIREMENTS]: "# Ours.\na = 1\n" };
  const box = sandbox(before);
  await succeed(box, "install --scope system --agent codex --no-require");
  box.write({ [REQUIREMENTS]: before[REQUIREMENTS] });
  expect(await fail(box, "install --scope system --check")).toContain("`hookline install --scope system`");
  expect(await succeed(box, "install --scope system --agent codex")).not.toContain("Required:");
  await succeed(box, "uninstall --scope system");
  expect(Object.keys(before).map(box.read)).toEqual(Object.values(before));
});

onLinux.each([
  ["--resident", "", "cannot be resident"],
  ["--agent gemini", "", "no system scope"],
  ["--require", "[features]\nhooks = false\n", "features.hooks is not true"],
  ["--require", "[features", "requirements.toml"],
])("with %s and the requirements %j, nothing is installed", async (flags, requirements, cause) => {
  const box = sandbox({ [REQUIREMENTS]: requirements });
  expect(await fail(box, `install --scope system ${flags}`)).toContain(cause);
  expect([HOOKS, DROP_IN].filter(box.exists)).toEqual([]);
});

test.each([
  "",
  "[features]\napps = false # No apps.\n\n[hooks]\nmanaged_dir = '/x'\n",
  "[features]\r\napps = false\r\n",
  "features.apps = false\n",
  "features = { apps = false } # No apps.\n",
  "[features]\nhooks = true # Theirs.\n",
])("the switch goes into %j, and out again", (text) => {
  const plan = { kind: "toml-switch", file: "", at: ["features", "hooks"], wanted: true } as const;
  const installed = tomlSwitchEditor.edit(text, plan, {});
  expect(installed).toContain("hooks = true");
  expect(tomlSwitchEditor.edit(installed, plan, {})).toBe(installed);
  expect(tomlSwitchEditor.edit(installed, tomlSwitchEditor.emptied(plan), {})).toBe(text);
});

test("among three entries, the first to come handles each occurrence of an event", () => {
  const roots = rootsOf(sandbox().env);
  const handlersAmong = (...entries: string[]) =>
    entries.filter((entry) => !isTakenByTwin({ agent: "codex", type: "Stop" }, entry, roots, Date.now()));
  expect(handlersAmong("system", "user", "project")).toEqual(["system"]);
  expect(handlersAmong("project", "system", "user")).toEqual(["project"]);
  // Two equal calls at once.
  expect(handlersAmong("user", "system", "system", "project", "user", "project")).toEqual(["user", "system"]);
});

// As in Codex's configuration loader, and in Claude Code's settings reference and program.
test.each([
  ["linux", {}, "/etc/codex", "/etc/claude-code"],
  ["darwin", {}, "/etc/codex", "/Library/Application Support/ClaudeCode"],
  ["win32", {}, "C:/ProgramData/OpenAI/Codex", "C:/Program Files/ClaudeCode"],
  ["win32", { ProgramData: "D:\\ProgramData" }, "D:/ProgramData/OpenAI/Codex", "C:/Program Files/ClaudeCode"],
])("the managed folders on %s with %j", (platform, env, codex, claudeCode) => {
  const real = process.platform;
  Object.defineProperty(process, "platform", { value: platform });
  const { system } = rootsOf({ HOME: "/h", USERPROFILE: "/h", ...env });
  const folders = [codexFolder(system), claudeCodeFolder(system)];
  Object.defineProperty(process, "platform", { value: real });
  expect(folders.map((folder) => folder.replaceAll("\\", "/"))).toEqual([codex, claudeCode]);
});

test("`hook --system-root` finds the policy there, but not in place of the machine's own", async () => {
  const box = sandbox();
  writeFiles(box.system, { "etc/hookline/hookline.toml": '[guard]\nread_only = ["infra/"]' });
  const { stdout } = await box.hook("codex", shellCall("touch infra/x"), { args: ["--system-root", box.system] });
  expect(stdout).toContain("path.read-only");
  const told = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => told.mockRestore());
  expect(systemRootIn(["--system-root", box.home], rootsOf(box.env, box.system))).toBeUndefined();
  expect(told).toHaveBeenCalledWith(expect.stringContaining("ignores --system-root"));
});
