import fs from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { parsePolicy } from "../../src/features/policy.js";
import { askModel } from "../../src/llm/ask.js";
import { judge, judgeWithTools } from "../../src/llm/judge.js";
import { createModel } from "../../src/llm/model.js";
import { MODEL_KEY, type Script, scriptedModel } from "../support/model.js";
import { scratchFolder, writeFiles } from "../support/sandbox.js";

const QUESTION = { prompt: "Are the tests green?", timeoutMs: 30_000 };
const verdict = (input: object) => ({ tool: "StructuredOutput", input });

describe.each(["anthropic", "openai-compatible"] as const)("%s", (provider) => {
  async function asking(script: Script) {
    const endpoint = await scriptedModel(script);
    const settings = parsePolicy(endpoint.toml(provider), "hookline.toml").sections.model;
    return { endpoint, question: { ...QUESTION, model: createModel(settings, { env: endpoint.env, cwd: "." }) } };
  }

  test("sends the prompt with the named key, and prints nothing", async () => {
    const printers = (["log", "info", "warn"] as const).map((name) => vi.spyOn(console, name));
    const { endpoint, question } = await asking([" Yes.\n"]);
    expect(await askModel({ ...question, system: "Be brief." })).toEqual({ status: "answered", text: "Yes." });
    const [{ text, headers }] = endpoint.requests;
    expect(text).toBe("Be brief.\nAre the tests green?");
    expect(headers["x-api-key"] ?? headers.authorization).toContain(MODEL_KEY);
    for (const printer of printers) expect(printer).not.toHaveBeenCalled();
  });

  test("takes the whole address of the endpoint as `base_url`", async () => {
    const endpoint = await scriptedModel(["Yes."]);
    const base_url = `${endpoint.url}/v1/${provider === "anthropic" ? "messages" : "chat/completions"}`;
    const model = createModel({ ...endpoint.settings(provider), base_url }, { env: endpoint.env, cwd: "." });
    expect(await askModel({ ...QUESTION, model })).toMatchObject({ text: "Yes." });
  });

  test("names a missing key and sends nothing", async () => {
    const endpoint = await scriptedModel(["Yes."]);
    const model = createModel(endpoint.settings(provider), { env: {}, cwd: "." });
    expect((await askModel({ ...QUESTION, model })).reason).toContain("SCRIPTED_MODEL_KEY");
    expect(endpoint.requests).toEqual([]);
  });

  test.each([
    ['{"ok":true,"reason":"fine"}', { ok: true, reason: "fine" }],
    ['```json\n{"ok":false,"reason":"run ```npm test```"}\n```', { ok: false, reason: "run ```npm test```" }],
    ['My verdict:\r\n```\r\n{"ok":false}\r\n```\r\nThanks.', { ok: false, reason: "" }],
    ['I looked.\r\n{\r\n  "ok": false\r\n}\r\nAsk {me} for more.', { ok: false, reason: "" }],
    ['<think>{"ok":true}?</think>{"ok":false,"impossible":true}', { ok: false, reason: "", impossible: true }],
  ])("reads the verdict in %j", async (reply, expected) => {
    expect(await judge((await asking([reply])).question)).toEqual({ status: "judged", ...expected });
  });

  test.each([
    ["Looks fine.", "nonsense", "Looks fine."],
    ['The agent wrote {"ok":true}', "nonsense", "instead of a verdict"],
    ['{"ok":"false"}', "nonsense", "instead of a verdict"],
    [" ", "nonsense", "empty"],
    [{ status: 401 }, "error", "HTTP 401"],
    [{ status: 500 }, "error", "HTTP 500"],
  ])("returns a failure for %j", async (reply, cause, reason) => {
    const answer = await judge((await asking([reply])).question);
    expect(answer).toEqual({ status: "failed", cause, reason: expect.stringContaining(reason) });
  });

  test("gives up at the deadline, and when cancelled", async () => {
    expect(await judge({ ...(await asking([{ hang: true }])).question, timeoutMs: 50 })).toMatchObject({
      cause: "timeout",
    });
    const stop = new AbortController();
    const { question } = await asking(() => {
      stop.abort();
      return { hang: true };
    });
    expect(await judge({ ...question, signal: stop.signal })).toMatchObject({ cause: "aborted" });
  });

  test("looks at the project before it judges, and at nothing secret or outside", async () => {
    const outer = scratchFolder();
    const root = path.join(outer, "project");
    const hidden = ["../outside.txt", ".env", "keys/server.pem", "private/plan.txt", ".git/config"];
    writeFiles(root, {
      "src/a.ts": "one\r\nneedle here\r\n",
      ...Object.fromEntries(hidden.map((name) => [name, "needle HIDDEN"])),
    });
    fs.symlinkSync("../outside.txt", path.join(root, "out"));
    fs.symlinkSync(".env", path.join(root, "settings"));
    const { endpoint, question } = await asking([
      [
        { tool: "list_folder" },
        { tool: "search", input: { text: "NEEDLE" } },
        { tool: "read_file", input: { path: "src/a.ts" } },
      ],
      [...hidden, "out", "settings", path.join(outer, "outside.txt")].flatMap((name) => [
        { tool: "read_file", input: { path: name } },
        { tool: "search", input: { text: "needle", path: name } },
      ]),
      verdict({ ok: false, reason: "a needle remains" }),
    ]);
    const answer = await judgeWithTools({ ...question, root, isSecret: (file) => file === path.join(root, "private") });
    expect(answer).toEqual({ status: "judged", ok: false, reason: "a needle remains" });
    const { text } = endpoint.requests.at(-1);
    expect(text).toContain("keys/\nout\nsettings\nsrc/\nsrc/a.ts:2: needle here\n1: one\n2: needle here");
    expect(text).toContain("settings is secret.");
    expect(text).toContain("out is outside the project.");
    expect(text).not.toContain("HIDDEN");
  });

  test("reminds a model that gives no verdict, up to the limit", async () => {
    const root = scratchFolder();
    const slow = await asking(["Hmm.", verdict({ ok: "yes" }), { tool: "rm" }, verdict({ ok: true })]);
    expect(await judgeWithTools({ ...slow.question, root })).toMatchObject({ status: "judged", ok: true });
    const endless = await asking([{ tool: "list_folder" }]);
    expect(await judgeWithTools({ ...endless.question, root, maxTurns: 3 })).toMatchObject({ cause: "nonsense" });
    expect(endless.endpoint.requests).toHaveLength(3);
    const chatty = await asking(["Yes."]);
    expect((await judgeWithTools({ ...chatty.question, root })).reason).toContain('answered "Yes." instead');
    expect(chatty.endpoint.requests).toHaveLength(3);
  });
});

describe("a local command", () => {
  function asking(command: string, files = {}, env = {}) {
    const root = scratchFolder();
    writeFiles(root, files);
    const model = createModel({ provider: "command", command }, { env: { PATH: process.env.PATH, ...env }, cwd: root });
    return { ...QUESTION, model, root };
  }

  test("gets the prompt on stdin, as text", async () => {
    const prompt = "$(exit 1) `false` 你好";
    expect(await askModel({ ...asking("cat"), prompt })).toEqual({ status: "answered", text: prompt });
  });

  test("can use the tools", async () => {
    const script = `if grep -q '1: unfinished'; then echo '{"ok":false,"reason":"read it"}'
      else echo '{"tool":"read_file","input":{"path":"todo.txt"}}'; fi`;
    expect(await judgeWithTools(asking(script, { "todo.txt": "unfinished" }))).toMatchObject({
      ok: false,
      reason: "read it",
    });
  });

  test("fails with its own words, at the deadline, and inside itself", async () => {
    expect((await judge(asking("echo no weights >&2; exit 3"))).reason).toContain("exited with code 3: no weights");
    expect(await judge({ ...asking("sleep 60"), timeoutMs: 50 })).toMatchObject({ cause: "timeout" });
    expect((await askModel(asking("cat", {}, { HOOKLINE_MODEL_COMMAND: "1" }))).reason).toContain("inside itself");
  });
});

test("a key pasted in place of its variable's name is refused without being repeated", () => {
  const { problems } = parsePolicy(
    '[model]\nprovider = "anthropic"\nname = "m"\napi_key_env = "sk-ant-123"',
    "hookline.toml",
  );
  expect(problems).toMatchObject([{ line: 4, message: expect.stringContaining("not the key itself") }]);
  expect(JSON.stringify(problems)).not.toContain("sk-ant");
});
