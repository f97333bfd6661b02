import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { claudeCode } from "../../src/agents/claude-code/protocol.js";
import { logFolder, segmentsIn } from "../../src/log/files.js";
import { readLog } from "../../src/log/read.js";
import { respond } from "../../src/runtime/respond.js";
import { sessionFolder } from "../../src/system/store/session.js";
import { collector } from "../support/collector.js";
import { placeOf, siteOf, trustPolicy } from "../support/policy.js";
import { type Sandbox, sandbox, shellCall, writeFiles } from "../support/sandbox.js";

const TOKEN = `ghp_${"x7Kq".repeat(9)}`;
const PATIENCE = { timeout: 30_000 };
const QUIET = "[history]\nenabled = false\n";
const STOP = { hook_event_name: "Stop" };
const rule = (id: string, match: string, decision: string) =>
  `[[guard.rule]]\nid = "${id}"\nmatch = "${match}"\ndecision = "${decision}"\n`;
const folderOf = (box: Sandbox) => logFolder(placeOf(box).project, placeOf(box).roots);
const entries = (box: Sandbox) => readLog(folderOf(box));

async function send(box: Sandbox, payload: object, env = {}) {
  const options = { cwd: box.project, env: { ...box.env, ...env }, systemRoot: box.system };
  const { stdout } = await respond(claudeCode, { session_id: "s", cwd: box.project, ...payload }, options);
  return JSON.parse(stdout || "{}");
}

test("an entry names its repository, branch, rule and policy, also from a worktree", async () => {
  const box = sandbox();
  await trustPolicy(box, QUIET + rule("no-apply", "terraform apply", "deny"));
  box.git("commit", "-qm", "Start", "--allow-empty");
  await send(box, shellCall("terraform apply"));
  box.git("remote", "add", "origin", `https://bot:${TOKEN}@example.com/acme/shop.git`);
  box.git("worktree", "add", "-qb", "fix/typo", "../second");
  await send(box, { ...shellCall("ls"), cwd: path.join(box.root, "second") });
  expect(entries(box)).toMatchObject([
    { repository: "project", branch: "main", rule: "no-apply", policy: siteOf(box).policy.digest },
    { repository: "example.com/acme/shop", branch: "fix/typo" },
  ]);
});

test("an audited rule is logged, and decides nothing", async () => {
  const box = sandbox();
  const audits = '[guard]\naudit = ["system.sudo", "git.reset-hard", "prompt.*"]\n';
  await trustPolicy(box, QUIET + audits + rule("npm", "npm", "audit") + rule("tests", "npm test", "allow"));
  expect(await send(box, shellCall("sudo npm ci"))).toEqual({
    systemMessage: expect.stringContaining('audits "git.reset-hard", which is on'),
  });
  for (const command of ["npm test", "npm ci; git reset --hard", "ls"]) await send(box, shellCall(command));
  expect(await send(box, { hook_event_name: "UserPromptSubmit", prompt: `Use ${TOKEN}` })).toEqual({});
  expect(entries(box).map(({ verdict, rule, audited }) => [verdict, rule, audited])).toEqual([
    ["pass", undefined, ["npm", "system.sudo"]],
    ["allow", "tests", ["npm"]],
    ["deny", "git.reset-hard", ["npm"]],
    ["pass", undefined, undefined],
    ["pass", undefined, ["prompt.credentials"]],
  ]);
  const shown = await box.hookline(["log", "--json", "--verdict", "audit", "--rule", "system"]);
  expect(JSON.parse(shown.stdout).entries).toHaveLength(1);
});

test("a replay does not take a refused search for a loosening, and needs the draft's bases", async () => {
  const box = sandbox({ "app/.env": "API_KEY=Zq7xK2mPv9Lw4Rt8\n", "app/a.ts": "", "app/b.ts": "" });
  await trustPolicy(box, QUIET);
  const tool_input = { pattern: "API_KEY", path: "app", output_mode: "content" };
  await send(box, { ...shellCall(""), tool_name: "Grep", tool_input });
  await trustPolicy(box, QUIET + rule("no-apply", "terraform apply", "deny"));
  box.write({ "off.toml": '[guard]\ndisable = ["secret.search"]\n', "based.toml": 'extends = "./gone.toml"\n' });
  const replay = (...file: string[]) => box.hookline(["log", "--json", "--replay", ...file]);
  expect(JSON.parse((await replay()).stdout)).toMatchObject({ judged: 1, changed: 0 });
  expect(JSON.parse((await replay("off.toml")).stdout)).toMatchObject({ changed: 1 });
  expect((await replay("based.toml")).code).toBe(1);
});

test("a replay shows what a draft would have changed, by the branch of the time", async () => {
  const box = sandbox();
  await trustPolicy(box, QUIET + rule("no-apply", "terraform apply", "deny"));
  const commands = ["terraform apply", "git push", "git push", "npm publish", "git reset --hard", "ls"];
  for (const command of [...commands, `echo ${"long ".repeat(1000)}`]) await send(box, shellCall(command));
  await send(box, { ...shellCall(""), tool_name: "Write", tool_input: { file_path: "gen/a.ts", content: "a" } });
  box.git("switch", "-qc", "topic");
  await send(box, shellCall("git push"));
  const draft = '[guard]\nprotected_branches = ["main"]\nread_only = ["gen/"]\naudit = ["package.publish"]\n';
  box.write({ "draft.toml": draft, "broken.toml": "[guard" });

  const replayed = async (...file: string[]) =>
    JSON.parse((await box.hookline(["log", "--json", "--replay", ...file])).stdout);
  const { changes, ...counts } = await replayed("draft.toml");
  expect(counts).toMatchObject({ judged: 8, skipped: 1, changed: 5 });
  expect(changes.map(({ before, after, rule, count }) => [before, after, rule, count])).toEqual([
    ["deny", "pass", "no-apply", 1],
    ["pass", "deny", "git.protected-branch", 2],
    ["pass", "audit", "package.publish", 1],
    ["pass", "deny", "path.read-only", 1],
  ]);
  expect((await replayed()).changed).toBe(0);
  expect(await box.hookline(["log", "--replay", "broken.toml"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("broken.toml"),
  });
});

test("entries reach a collector once, masked, and none is missing after an outage", async () => {
  const [box, receiver] = [sandbox(), await collector()];
  const env = { OTEL_EXPORTER_OTLP_TIMEOUT: "500", OTEL_RESOURCE_ATTRIBUTES: "team=shop" };
  writeFiles(box.home, { ".config/hookline/otel.env": "OTEL_EXPORTER_OTLP_HEADERS=x-key=k\r\n" });
  await trustPolicy(box, `${QUIET}[log]\notlp = "${receiver.url}"\n`);
  const hasCaughtUp = () => receiver.records.length >= entries(box).length;
  const isIdle = () => !fs.existsSync(path.join(folderOf(box), "sent.json.lock"));
  const mail = path.join(sessionFolder(placeOf(box).roots, { agent: "claude-code", sessionId: "s" }), "notices");
  async function failingTurn() {
    await send(box, shellCall("ls"));
    expect(await send(box, STOP, env)).toEqual({});
    await vi.waitUntil(() => fs.existsSync(mail) && fs.readdirSync(mail).some((name) => name[0] !== "."), PATIENCE);
    return (await send(box, shellCall("pwd"))).systemMessage;
  }

  await send(box, shellCall(`git push --force https://${TOKEN}@example.com/a.git`));
  await send(box, STOP, env);
  await vi.waitUntil(() => hasCaughtUp() && isIdle(), PATIENCE);
  receiver.stop();
  expect(await failingTurn()).toContain(`${receiver.url}/v1/logs: connect ECONNREFUSED`);
  await receiver.start();
  receiver.status = 401;
  expect(await failingTurn()).toContain("Unauthorized");
  // As an earlier release wrote it, which masked less.
  const old = { ...entries(box)[0], id: "old", repository: undefined, reason: TOKEN };
  fs.appendFileSync(segmentsIn(folderOf(box))[0], `${JSON.stringify(old)}\n`);
  receiver.status = 200;
  await send(box, STOP, env);
  await vi.waitUntil(() => hasCaughtUp() && isIdle(), PATIENCE);

  expect(receiver.records.map((record) => record["log.record.uid"])).toEqual(entries(box).map(({ id }) => id));
  expect(receiver.records[0]).toMatchObject({
    "service.name": "hookline",
    "host.name": os.hostname(),
    "user.name": os.userInfo().username,
    team: "shop",
    "vcs.ref.head.name": "main",
    "hookline.verdict": "deny",
    "hookline.rule": "git.force-push",
    eventName: "hookline.decision",
    severityText: "WARN",
    body: { stringValue: "PreToolUse deny git.force-push" },
    timeUnixNano: `${Date.parse(entries(box)[0].time)}000000`,
  });
  expect(receiver.requests[0]).toMatchObject({ url: "/v1/logs", headers: { "x-key": "k" } });
  expect(receiver.requests.filter(({ body }) => body.includes(TOKEN))).toEqual([]);
});

test("only a trusted policy names a collector, and the administrator's cannot be starved", async () => {
  const box = sandbox({ "hookline.toml": '[log]\notlp = "http://localhost:1"\n' });
  expect(siteOf(box).policy.log).toBeUndefined();
  await trustPolicy(box, '[log]\nenabled = false\notlp = "http://localhost:1"\n');
  writeFiles(box.system, { "etc/hookline/hookline.toml": "[log]\notlp = true\n" });
  expect(siteOf(box).policy.log).toEqual({ otlp: true });
});

test("the agent cannot redirect the trail or switch it off", async () => {
  const box = sandbox();
  await trustPolicy(box, `${QUIET}[guard]\nnot_secret = ["~/.config/hookline/otel.env"]\n`);
  await send(box, shellCall("echo OTEL_SDK_DISABLED=true > ~/.config/hookline/otel.env"));
  expect(entries(box)).toMatchObject([{ rule: "self.config" }]);
});

test("entries are whole across the pieces in which a log is read", () => {
  const box = sandbox();
  const line = (id: number) =>
    JSON.stringify({
      id: `${id}`,
      time: "t",
      agent: "a",
      event: "e",
      verdict: "pass",
      reason: "é".repeat(id === 7 ? 400_000 : 999),
    });
  const lines = Array.from({ length: 500 }, (_, id) => line(id));
  writeFiles(folderOf(box), { "00000001.jsonl": `${lines.join("\n")}\n{"id":"cut` });
  expect(
    entries(box)
      .map((entry) => JSON.stringify(entry))
      .join() === lines.join(),
  ).toBe(true);
});
