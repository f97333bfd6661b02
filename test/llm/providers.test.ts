import { describe, expect, test } from "vitest";
import { askModel } from "../../src/llm/ask.js";
import { objectsIn } from "../../src/llm/json-reply.js";
import { judge, judgeWithTools } from "../../src/llm/judge.js";
import { createModel } from "../../src/llm/model.js";
import { scratchFolder } from "../support/sandbox.js";
import { loopbackServer } from "../support/server.js";

const VERDICT = '{"ok":true}';
const completion = (message: object, finish_reason = "stop") => ({
  body: { choices: [{ index: 0, finish_reason, message: { role: "assistant", ...message } }] },
});

function inquiry(name: string, base_url: string, env = {}) {
  const model = createModel({ provider: "openai-compatible", name, base_url }, { env, cwd: "." });
  return { model, prompt: "Is it done?", timeoutMs: 30_000, root: scratchFolder() };
}

test.each([
  ["gpt-5-mini", "max_completion_tokens"],
  ["gpt-5.1", "max_completion_tokens"],
  ["o3", "max_completion_tokens"],
  ["gpt-oss:20b", "max_tokens"],
  ["qwen3", "max_tokens"],
])("%s gets its limit as %s", async (name, key) => {
  const server = await loopbackServer(() => completion({ content: VERDICT }));
  expect(await judgeWithTools(inquiry(name, server.url))).toMatchObject({ ok: true });
  expect(Object.keys(server.received[0].body).filter((each) => each.startsWith("max_"))).toEqual([key]);
});

test("Gemini gets its thought signature back", async () => {
  const extra_content = { google: { thought_signature: "c2ln" } };
  const call = { id: "1", type: "function", function: { name: "read_file", arguments: '{"path":"a"}' }, extra_content };
  const answers = [completion({ tool_calls: [call] }, "tool_calls"), completion({ content: VERDICT })];
  const server = await loopbackServer(() => answers.shift());
  expect(await judgeWithTools(inquiry("gemini-3-pro", server.url))).toMatchObject({ ok: true });
  expect(server.received[1].body.messages.find(({ tool_calls }) => tool_calls).tool_calls).toMatchObject([
    { extra_content },
  ]);
});

test.each([judge, judgeWithTools])("an answer that ran into the limit is asked for once (%#)", async (ask) => {
  const server = await loopbackServer(() => completion({ content: "" }, "length"));
  expect((await ask(inquiry("qwen3", server.url))).reason).toContain("limit of 4096 output tokens");
  expect(server.received).toHaveLength(1);
});

test.each([
  [`Thinking...\nMaybe \`\`\`{"ok":false}\`\`\`.\n...done thinking.\n\n${VERDICT}`, [{ ok: true }]],
  [`Perhaps {"ok":false}.\n</think>\n\n${VERDICT}`, [{ ok: true }]],
  ['Thinking...\nSo ```{"ok":true}``` unless', []],
  ['{"ok":false,\n"reason":"a </think> is left"}', [{ ok: false, reason: "a </think> is left" }]],
])("the answer after the thinking in %j", (reply, objects) => expect(objectsIn(reply)).toEqual(objects));

test.each([
  [{ body: { error: { code: 402, message: "No credits left" } } }, "HTTP 200: No credits left"],
  [{ body: "<html>Sign in</html>" }, "Check `base_url`"],
  [{ status: 404 }, "HTTP 404: Not Found. Check `base_url`"],
])("the failure for %j names its cause", async (answer, cause) => {
  const server = await loopbackServer(() => answer);
  expect((await askModel(inquiry("qwen3", server.url))).reason).toContain(cause);
});

describe("behind a proxy", () => {
  test.each(["HTTP_PROXY", "http_proxy"])("%s carries the request", async (variable) => {
    const proxy = await loopbackServer(() => completion({ content: "Yes." }));
    const env = { [variable]: proxy.url.replace("//", "//ann:pw@") };
    expect(await askModel(inquiry("qwen3", "http://model.invalid/v1", env))).toMatchObject({ text: "Yes." });
    expect(proxy.received).toMatchObject([
      {
        url: "http://model.invalid/v1/chat/completions",
        headers: { "proxy-authorization": `Basic ${btoa("ann:pw")}` },
      },
    ]);
  });

  test("a model on this machine is asked directly", async () => {
    const [proxy, local] = [await loopbackServer(), await loopbackServer(() => completion({ content: "Yes." }))];
    expect(await askModel(inquiry("qwen3", local.url, { HTTP_PROXY: proxy.url }))).toMatchObject({ text: "Yes." });
    expect(proxy.received).toEqual([]);
  });
});
