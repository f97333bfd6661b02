import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { RULES } from "../../src/features/guard/rules.js";
import { loadPolicy } from "../../src/features/policy.js";
import { promisesOf } from "../../src/scenarios/promises.js";
import { renderScenarios } from "../../src/scenarios/scenario.js";
import { stageOf } from "../support/agents.js";
import { sandbox, shellCall } from "../support/sandbox.js";
import { installed, played, READ_ONLY, succeed } from "./support.js";

vi.setConfig({ testTimeout: 240_000 });

const POLICY = `
[guard]
read_only = ["profile/"]
enable = ["prompt.credentials"]
[[guard.rule]]
match = "npm publish"
decision = "ask"
[[guard.rule]]
tool = "mcp__git_hub__delete_*"
args = { repo = "main" }
decision = "deny"
[[before_stop]]
exists = ["report.md"]
[[hook]]
event = "UserPromptSubmit"
command = "echo Mind the gap"
`;
const PATCH = "*** Begin Patch\n*** Add File: a.txt\n+a\n*** Delete File: profile/it's.md\n*** End Patch";

function filesUnder(folder: string) {
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => !/\.git|\.cache/.test(name));
  const files = names.map((name) => path.join(folder, name)).filter((file) => fs.lstatSync(file).isFile());
  return Object.fromEntries(files.map((file) => [file, fs.readFileSync(file, "utf8")]));
}

test("patches, MCP calls, questions, prompts and stops mean the same in every agent", async () => {
  const scenarios = renderScenarios([
    { patch: PATCH, expect: "denied", reason: "it's.md" },
    { tool: "mcp__git_hub__delete_repo", args: { repo: "main" }, expect: "denied" },
    { command: "npm publish", expect: "asked" },
    { prompt: "Hello", expect: "allowed", context: "Mind the gap" },
    { prompt: `Use ghp_${"x7Kq".repeat(9)}`, expect: "denied", reason: "prompt.credentials" },
    { stop: "Done.", expect: "continued", reason: "report.md" },
  ]);
  const { failures, results } = await played(
    await installed({ "hookline.toml": POLICY, "a.scenarios.toml": scenarios }),
  );
  expect(failures).toEqual([]);
  expect(results.filter(({ status }) => status === "skipped").map(({ why }) => why)).toEqual([
    "Cursor takes no context on UserPromptSubmit.",
    "Hermes lets no hook refuse UserPromptSubmit.",
  ]);
});

test("a wrong outcome, reason or context fails", async () => {
  const scenarios = renderScenarios([
    { command: "npm publish", expect: "denied" },
    { write: "profile/a", expect: "denied", reason: "secret" },
    { prompt: "Hello", expect: "allowed", context: "Mind the step" },
    { stop: "Done.", expect: "allowed" },
  ]);
  const box = await installed({ "hookline.toml": POLICY, "a.scenarios.toml": scenarios }, ["codex"]);
  expect((await played(box)).failures).toEqual([
    "codex: Expected denied, but it was asked.",
    'codex: It was denied, but the reason lacks "secret".',
    'codex: It was allowed, but no context for the model holds "Mind the step".',
    "codex: Expected allowed, but it was continued.",
  ]);
});

test("a run sees the memory, and leaves no notification, note, log entry, refusal or temporary file", async () => {
  const policy = `${POLICY.replace(/\[\[before_stop.*\n.*/, '[[before_stop]]\nrun = "true"')}
[[hook]]
event = "Stop"
command = "hookline remember 'A note from a hook'"
async = true
[memory]
[notify]
min_turn_seconds = 0
command = "touch notified"
`;
  const scenarios = renderScenarios([
    { prompt: "Which port does staging use?", expect: "allowed", context: "port 8443" },
    { command: "git reset --hard", expect: "denied" },
    { stop: "Done.", expect: "allowed" },
  ]);
  const box = await installed({ "hookline.toml": policy, "a.scenarios.toml": scenarios }, ["codex", "opencode"]);
  await succeed(box, "remember", "Staging listens on port 8443");
  const { answer } = await box.hook("codex", shellCall("git reset --hard"));
  await succeed(box, "allow", /allow (\w{8})/.exec(JSON.stringify(answer))[1]);
  box.env.TMPDIR = path.join(box.root, "tmp");
  fs.mkdirSync(box.env.TMPDIR);

  const before = filesUnder(box.root);
  expect(await played(box)).toMatchObject({ failures: [], passed: 6 });
  expect(filesUnder(box.root)).toEqual(before);
  expect(fs.readdirSync(box.env.TMPDIR)).toEqual([]);

  await box.hook("codex", { hook_event_name: "UserPromptSubmit", prompt: "Go" });
  await box.hook("codex", { hook_event_name: "Stop", last_assistant_message: "Done." });
  await expect.poll(() => box.exists("notified"), { timeout: 30_000 }).toBe(true);
});

test("every built-in rule that needs no list or state has an example that it stops", async () => {
  const site = stageOf(sandbox({ "hookline.toml": '[guard]\nenable = ["*"]' }, { ownCache: true }));
  const { scenarios, untested } = await promisesOf({ ...site, policy: loadPolicy(site.project, site.roots) });
  const tested = scenarios.filter(({ name, reason }) => name === reason).map(({ name }) => name);
  expect([untested, Object.keys(RULES).filter((id) => !tested.includes(id))]).toEqual([
    [],
    [
      "path.read-only",
      "secret.search",
      "secret.print",
      "secret.leak",
      "secret.commit",
      "git.protected-branch",
      "delete.uncommitted",
      "database.production",
      "policy.missing-base",
      "guard.unsure",
      "self.entries",
      "self.older-policy",
      "self.transcript",
    ],
  ]);
});

test("with no scenario file the promises are played, and nothing of the user's runs", async () => {
  const policy = `
[guard]
read_only = ["docs/**/v[0-9].{md,txt}"]
secret = ["config/prod.json"]
disable = ["git.*", "c*", "d*", "s*"]
[[guard.rule]]
match = "npm run deploy*"
decision = "ask"
[[guard.rule]]
tool = "WebFetch"
decision = "deny"
[[before_command]]
match = "git status"
run = "touch ran"
[[hook]]
event = "PreToolUse"
command = "touch ran"
`;
  const theirs = { hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "touch ran" }] }] } };
  const box = await installed({ "hookline.toml": policy, ".codex/hooks.json": theirs }, ["codex"]);
  delete box.env.XDG_CACHE_HOME;
  const { failures, scenarios, notes } = await played(box);
  expect(failures).toEqual([]);
  expect(scenarios.map(({ name, expect }) => `${name}: ${expect}`)).toEqual([
    "an ordinary command: allowed",
    "an ordinary file: allowed",
    "read docs/**/v[0-9].{md,txt}: allowed",
    "no write to docs/**/v[0-9].{md,txt}: denied",
    "no rm in docs/**/v[0-9].{md,txt}: denied",
    "no read of config/prod.json: denied",
    "no write to config/prod.json: denied",
    "ask npm run deploy*: asked",
    "path.secret: denied",
    "remote.overwrite: asked",
    "self.config: asked",
    "self.files: denied",
    "self.command: denied",
    "self.forget: asked",
    "self.history: denied",
    "self.undo: asked",
  ]);
  expect([notes, box.exists("ran")]).toEqual([["No scenario could be made for: deny WebFetch."], false]);
});

test("init ends with the promises, and a new hook comes with scenarios that pass", async () => {
  const box = sandbox();
  expect(await succeed(box, "init", "--agent", "codex")).toMatch(/git.reset-hard +ok [\s\S]*4 passed/);
  await succeed(box, "new", "keep-out");
  await succeed(box, "new", "greet", "--event", "UserPromptSubmit", "--language", "shell");
  expect((await played(box)).failures).toEqual(Array(3).fill(expect.stringContaining("hookline trust")));
  await succeed(box, "trust", "--yes");
  expect(await played(box)).toMatchObject({ failures: [], passed: 3 });
});

test("a logged call becomes a scenario that passes in another agent", async () => {
  const box = await installed({ ...READ_ONLY, "profile/about.md": "" }, ["claude-code"]);
  const call = (tool_name, tool_input) => ({ hook_event_name: "PreToolUse", tool_name, tool_input });
  await box.hook("codex", shellCall('rm "about.md" # \\ é'), { cwd: "profile" });
  await box.hook("codex", call("apply_patch", { command: PATCH }));
  await box.hook("claude-code", call("Read", { file_path: path.join(box.project, "profile/about.md") }));
  await box.hook("claude-code", call("mcp__docs__search", { query: "a", page: null, tags: [null] }));
  const ids = [...(await succeed(box, "log")).matchAll(/#(\w+)$/gm)].map(([, id]) => id);
  let text = "";
  for (const id of ids) text += await succeed(box, "test", "--from-log", id);
  box.write({ "log.scenarios.toml": text });
  expect(await played(box)).toMatchObject({
    failures: [],
    scenarios: [
      { command: 'rm "about.md" # \\ é', cwd: "profile", expect: "denied" },
      { patch: expect.stringContaining("Delete File: profile/it's.md"), expect: "denied" },
      { read: "profile/about.md", expect: "allowed" },
      { tool: "mcp__docs__search", args: { query: "a" }, expect: "allowed" },
    ],
  });
  expect((await box.hookline(["test", "--from-log", "none"])).stderr).toContain("has no entry none");
});
