import { createHmac } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { claudeCode } from "../../src/agents/claude-code/protocol.js";
import { codex } from "../../src/agents/codex/protocol.js";
import { desktopCommand, permissionAdvice } from "../../src/features/notify/desktop.js";
import { run } from "../../src/features/notify/notify.js";
import { deliver } from "../../src/features/notify/post.js";
import { loadPolicy } from "../../src/features/policy.js";
import { logFolder } from "../../src/log/files.js";
import { readLog } from "../../src/log/read.js";
import { placeOf, trustPolicy } from "../support/policy.js";
import { type Sandbox, sandbox, shellCall } from "../support/sandbox.js";
import { loopbackServer } from "../support/server.js";

const prompt = { hook_event_name: "UserPromptSubmit", prompt: "go" };
const stop = (more = {}) => ({ hook_event_name: "Stop", last_assistant_message: "All done.", ...more });
const permission = { ...shellCall("npm publish"), hook_event_name: "PermissionRequest" };

describe("when to notify", () => {
  async function conversation(settings = "", adapter = claudeCode) {
    const box = sandbox({}, { name: "shop" });
    await trustPolicy(box, `[notify]\n${settings}`);
    const place = placeOf(box);
    const sent = [];
    const play = (seconds: number, payload: object, verdictSoFar = {}) =>
      run(adapter.decode(payload, { cwd: box.project, env: {} }), {
        ...place,
        policy: loadPolicy(place.project, place.roots),
        capabilities: adapter.capabilities,
        session: path.join(box.root, "session"),
        now: () => 1e12 + seconds * 1000,
        verdictSoFar,
        defer: async (notification) => void sent.push(notification),
      });
    return { play, sent };
  }

  test("a long turn names the project and quotes the agent", async () => {
    const { play, sent } = await conversation();
    await play(0, prompt);
    await play(30, stop());
    expect(sent).toEqual([
      {
        version: 1,
        occasion: "turn",
        project: "shop",
        agent: "claude-code",
        title: "shop: claude-code has finished",
        message: "All done.",
      },
    ]);
  });

  test.each([
    ["a short turn", 29, stop(), {}],
    ["a subagent", 99, stop({ agent_id: "a1" }), {}],
    ["running background work", 99, stop({ background_tasks: [{ status: "running" }] }), {}],
    [
      "a subagent that will wake the agent",
      99,
      stop({ background_tasks: [{ type: "subagent" }, { type: "shell" }] }),
      {},
    ],
    ["a turn that was sent back", 99, stop(), { decision: "deny" }],
    ["the idle prompt", 99, { hook_event_name: "Notification", notification_type: "idle_prompt" }, {}],
    ["a permission request that the agent will announce itself", 99, permission, {}],
  ])("it is quiet for %s", async (_name, seconds, payload, verdict) => {
    const { play, sent } = await conversation();
    await play(0, prompt);
    await play(seconds, payload, verdict);
    expect(sent).toEqual([]);
  });

  test("unfinished work is reported however short the turn", async () => {
    const { play, sent } = await conversation();
    await play(0, prompt);
    await play(1, stop(), { rule: "before_stop.unfinished" });
    expect(sent[0].title).toContain("unfinished");
  });

  test.each([
    [
      "beside a server",
      [[30, stop({ background_tasks: [{ type: "shell" }] })]],
      "has finished, with a command still running",
    ],
    [
      "after a job",
      [
        [1, stop()],
        [40, { ...prompt, prompt: "<task-notification>" }],
        [41, stop()],
      ],
      "has finished",
    ],
    ["that fails", [[1, { hook_event_name: "StopFailure", error: "rate_limit" }]], "stopped with an error"],
  ])("a turn %s is announced", async (_, events, what) => {
    const { play, sent } = await conversation();
    for (const [seconds, payload] of [[0, prompt], ...events]) await play(seconds, payload);
    expect(sent.map(({ title }) => title)).toEqual([`shop: claude-code ${what}`]);
  });

  test("an approval is announced once, and not when a rule has answered it", async () => {
    const { play, sent } = await conversation("", codex);
    await play(0, permission, { decision: "allow" });
    expect(sent).toEqual([]);
    await play(1, permission);
    await play(2, permission);
    expect(sent.map(({ message }) => message)).toEqual(["Bash: npm publish"]);
  });

  test("where the agent announces approvals itself, each is told by its call", async () => {
    const { play, sent } = await conversation();
    const waiting = (notification_type, message) => ({ hook_event_name: "Notification", notification_type, message });
    for (const [at, command] of ["npm publish", "git push"].entries()) {
      await play(10 * at, { ...permission, tool_input: { command } });
      await play(10 * at + 6, waiting("permission_prompt", "Claude needs your permission to use Bash"));
    }
    await play(20, waiting("elicitation_dialog", "A server needs your input"));
    expect(sent.map(({ message }) => message)).toEqual([
      "Bash: npm publish",
      "Bash: git push",
      "A server needs your input",
    ]);
  });

  test("two turns that end alike are both announced", async () => {
    const { play, sent } = await conversation("min_turn_seconds = 0");
    for (const [seconds, payload] of [prompt, stop(), prompt, stop()].entries()) await play(seconds, payload);
    expect(sent).toHaveLength(2);
  });

  test("the excerpt is one short line without credentials, and can be left out", async () => {
    const message = `Set\nghp_${"a1".repeat(18)} ${"😀".repeat(5000)}`;
    const quoting = await conversation();
    await quoting.play(0, stop({ last_assistant_message: message }));
    expect(quoting.sent[0].message).toBe(`Set [masked] ${"😀".repeat(386)}…`);
    const silent = await conversation("excerpt = false");
    await silent.play(0, stop({ last_assistant_message: message }));
    expect(silent.sent[0].message).toBe("");
  });
});

describe("delivery", () => {
  const hostile = "<!channel> a & b $(touch pwned) \\n";

  async function finishTurn(box: Sandbox, settings: string, env = {}) {
    await trustPolicy(box, `[notify]\n${settings}`);
    const { answer } = await box.hook("codex", stop({ last_assistant_message: hostile }), { env });
    expect(answer).toEqual({});
    const { project, roots } = placeOf(box);
    return () =>
      vi.waitUntil(() => readLog(logFolder(project, roots)).find((entry) => entry.background), { timeout: 40_000 });
  }

  test("each service gets its own form, with tokens from the environment", async () => {
    const server = await loopbackServer(() => ({ body: { ok: true } }));
    const settings = `slack = {}
      telegram = { chat_id = -42, api_url = "${server.url}" }
      webhook = { url = "${server.url}/hook", token_env = "HOOK_TOKEN" }`;
    const env = { SLACK_WEBHOOK_URL: `${server.url}/slack`, TELEGRAM_BOT_TOKEN: "1:abc", HOOK_TOKEN: "t0ken" };
    const logged = await finishTurn(sandbox(), settings, env);
    expect((await logged()).rule).toBe("notify.sent");
    const at = (url: string) => server.received.find((request) => request.url === url);
    expect(at("/slack").body).toMatchObject({
      mrkdwn: false,
      text: "project: codex has finished\n&lt;!channel&gt; a &amp; b $(touch pwned) \\n",
    });
    expect(at("/bot1:abc/sendMessage").body).toMatchObject({
      chat_id: -42,
      text: `project: codex has finished\n${hostile}`,
    });
    expect(at("/hook")).toMatchObject({ headers: { authorization: "Bearer t0ken" }, body: { message: hostile } });
  });

  test("Feishu, DingTalk and WeCom get theirs, signed, through the proxy", async () => {
    const proxy = await loopbackServer(({ url }) => ({ body: url.includes("feishu") ? { code: 0 } : { errcode: 0 } }));
    const logged = await finishTurn(sandbox(), "feishu = {}\ndingtalk = {}\nwecom = {}", {
      HTTP_PROXY: proxy.url,
      FEISHU_WEBHOOK_URL: "http://feishu.invalid/hook/1",
      FEISHU_WEBHOOK_SECRET: "one",
      DINGTALK_WEBHOOK_URL: "http://dingtalk.invalid/send?access_token=2",
      DINGTALK_WEBHOOK_SECRET: "two",
      WECOM_WEBHOOK_URL: "http://wecom.invalid/send?key=3",
    });
    expect((await logged()).reason).toBe("Sent by Feishu, DingTalk, WeCom.");
    const [dingtalk, feishu, wecom] = proxy.received.toSorted((first, second) => first.url.localeCompare(second.url));
    const hmac = (key: string, text: string) => createHmac("sha256", key).update(text).digest("base64");
    const text = `project: codex has finished\n${hostile}`;
    expect(feishu.body).toEqual({
      timestamp: expect.stringMatching(/^\d{10}$/),
      sign: hmac(`${feishu.body.timestamp}\none`, ""),
      msg_type: "text",
      content: { text: text.replace("<", "＜") },
    });
    const query = Object.fromEntries(new URL(dingtalk.url).searchParams);
    expect(query).toEqual({
      access_token: "2",
      timestamp: expect.stringMatching(/^\d{13}$/),
      sign: hmac("two", `${query.timestamp}\ntwo`),
    });
    expect(dingtalk.body).toEqual({ msgtype: "text", text: { content: text } });
    expect(wecom.body).toEqual({ msgtype: "text", text: { content: text.replace("<", "＜") } });
  });

  test.each([
    [{ errcode: 310000, errmsg: "sign not match" }, "with an error: 310000 sign not match"],
    [{ code: 19024, msg: "Key Words Not Found" }, "with an error: 19024 Key Words Not Found"],
    [{ ok: false, error: "no_such_room" }, "with an error: no_such_room"],
  ])("%j inside an HTTP 200 is a failure", async (body, cause) => {
    const { url } = await loopbackServer(() => ({ body }));
    await expect(deliver({ url, body: {} }, {})).rejects.toThrow(`the server answered ${cause}`);
  });

  test("a 503 is tried three times", async () => {
    const { url, received } = await loopbackServer(() => ({
      status: 503,
      headers: { "retry-after": new Date(0).toUTCString() },
    }));
    await expect(deliver({ url, body: {} }, {})).rejects.toThrow("the server answered 503");
    expect(received).toHaveLength(3);
  });

  test("on macOS the user is told once where to allow notifications", () => {
    const roots = { state: sandbox().root };
    expect(["linux", "darwin", "darwin"].map((platform) => permissionAdvice(roots, platform).length)).toEqual([
      0, 1, 0,
    ]);
  });

  test("the agent has its answer while the service is still silent", async () => {
    let release: (answer: object) => void;
    const held = new Promise<object>((resolve) => (release = resolve));
    const server = await loopbackServer(() => held);
    const logged = await finishTurn(sandbox(), `webhook.url = "${server.url}"`);
    release({});
    expect((await logged()).rule).toBe("notify.sent");
  });

  test("a rate limit is waited out", async () => {
    const answers = [
      { status: 429, body: { parameters: { retry_after: 0 } } },
      { status: 429, headers: { "retry-after": "0" } },
      {},
    ];
    const server = await loopbackServer(() => answers.shift());
    const logged = await finishTurn(sandbox(), `webhook.url = "${server.url}"`);
    expect((await logged()).rule).toBe("notify.sent");
    expect(server.received).toHaveLength(3);
  });

  test("doctor tells of a failure until a notification gets through", async () => {
    const box = sandbox();
    const isTold = async () => (await box.hookline(["doctor", "--json"])).stdout.includes('"notification-failed"');
    await (await finishTurn(box, 'command = "test -e mended"'))();
    expect(await isTold()).toBe(true);
    box.write({ mended: "" });
    await box.hook("claude-code", stop({ session_id: "another" }));
    await expect.poll(isTold, { timeout: 30_000 }).toBe(false);
  });

  test("a failure is logged without the token, and told once, in whichever conversation comes next", async () => {
    const server = await loopbackServer(({ url }) =>
      url === "/slack" ? { body: "<html>Sign in</html>" } : { status: 400, body: { description: "chat not found" } },
    );
    const box = sandbox();
    const env = { SLACK_WEBHOOK_URL: `${server.url}/slack`, TELEGRAM_BOT_TOKEN: "1:hush", WECOM_WEBHOOK_URL: "hush" };
    const settings = `slack = {}\nfeishu = {}\nwecom = {}\ntelegram = { chat_id = 1, api_url = "${server.url}" }`;
    const entry = await (await finishTurn(box, settings, env))();
    expect(entry.reason.split("\n")).toEqual([
      "Hookline could not notify by Slack: the answer was not the service's. Check the address",
      "Hookline could not notify by Telegram: the server answered 400 chat not found",
      "Hookline could not notify by Feishu: FEISHU_WEBHOOK_URL is not set in the agent's environment",
      "Hookline could not notify by WeCom: WECOM_WEBHOOK_URL must hold the whole address, from https:// on",
    ]);
    const next = { ...prompt, session_id: "another" };
    expect((await box.hook("codex", next)).answer.systemMessage).toContain("chat not found");
    expect((await box.hook("codex", prompt)).answer).toEqual({});
  });

  test.runIf(process.platform === "linux")("a command and the desktop get the text as text", async () => {
    const box = sandbox();
    fs.writeFileSync(path.join(box.bin, "notify-send"), '#!/bin/sh\nprintf "%s\\n" "$@" > desktop\n', { mode: 0o755 });
    const logged = await finishTurn(
      box,
      `desktop = true\ncommand = 'cat > json; printf %s "$HOOKLINE_MESSAGE" > text'`,
    );
    expect((await logged()).reason).toBe("Sent by command, desktop.");
    expect([box.read("text"), JSON.parse(box.read("json")).message]).toEqual([hostile, hostile]);
    expect(box.read("desktop")).toBe(
      "--app-name=Hookline\n--\nproject: codex has finished\n&lt;!channel&gt; a &amp; b $(touch pwned) \\\\n\n",
    );
    expect(box.exists("pwned")).toBe(false);
  });

  test("on macOS and Windows the text is no part of the script", () => {
    const notification = { title: '-e "T', message: '" & do shell script "x' };
    expect(desktopCommand(notification, "darwin").slice(-3)).toEqual(["--", notification.title, notification.message]);
    expect(desktopCommand(notification, "win32").join(" ")).not.toContain("do shell script");
  });
});
