import { describe, expect, test } from "vitest";
import { createModel } from "../../src/llm/model.js";
import { scriptedModel, serve } from "../support/model.js";
import { loopbackServer } from "../support/server.js";
import { AGENTS, BASH, engineWith, on, scriptedServer } from "./support.js";

const placeholder = (name: string) => `\${${name}}`;

async function dispatch(agent, handler, more = {}, settings = {}) {
  const { engine } = await engineWith(agent, { ...settings, ...on("PreToolUse", handler) }, more);
  return engine.dispatch("PreToolUse", BASH);
}

describe("mcp_tool", () => {
  const lab = scriptedServer();
  const handler = (input, more = {}) => ({ type: "mcp_tool", server: "lab", tool: "check", input, ...more });
  const received = ({ runs }) => JSON.parse(runs[0].stdout.replace("received ", ""));

  test("Codex keeps a placeholder's type, and Claude Code gives text", async () => {
    const input = { whole: placeholder("tool_input"), deep: [{ text: `run ${placeholder("tool_input.command")}` }] };
    const deep = [{ text: "run ls" }];
    expect(received(await dispatch("codex", handler(input), { mcp: { lab } }))).toEqual({
      whole: { command: "ls" },
      deep,
    });
    const outcome = await dispatch("claude-code", handler({ ...input, none: placeholder("constructor") }), {
      mcp: () => lab,
    });
    expect(received(outcome)).toEqual({ whole: '{"command":"ls"}', deep, none: "" });
  });

  test.each(AGENTS)("in %s, an unknown tool or a stuck connection is a failed run", async (agent) => {
    const unknown = await dispatch(agent, handler({}, { tool: "absent" }), { mcp: { lab } });
    expect(unknown.runs[0].error).toContain("absent");
    const stuck = { callTool: () => new Promise(() => {}) };
    const outcome = await dispatch(agent, handler({}, { timeout: 1, onFailure: "block" }), { mcp: { lab: stuck } });
    expect(outcome).toMatchObject({ blocked: true, runs: [{ error: expect.any(String) }] });
  });

  test("Claude Code has its connections at a SessionStart that follows compaction", async () => {
    const { engine } = await engineWith("claude-code", on("SessionStart", handler({})), { mcp: { lab } });
    expect((await engine.dispatch("SessionStart", { source: "compact" })).context).toEqual(["received {}"]);
  });
});

describe("http", () => {
  const post = (url, more = {}, settings = {}) =>
    dispatch("claude-code", { type: "http", url, ...more }, { env: { A: "a\r\n1", B: "b", C: "c" } }, settings);

  test("posts the payload, with only the allowed variables in its headers", async () => {
    const { url, received } = await loopbackServer();
    const handler = { headers: { "X-Token": `$A ${placeholder("B")} $C.` }, allowedEnvVars: ["A", "B"] };
    await post(url, handler);
    await post(url, handler, { httpHookAllowedEnvVars: ["B", "C"] });
    expect(received).toMatchObject([
      {
        body: { ...BASH, hook_event_name: "PreToolUse" },
        headers: { "x-token": "a1 b .", "content-type": "application/json" },
      },
      { headers: { "x-token": "b ." } },
    ]);
  });

  test("follows no redirect, and keeps the rest of the address out of the error", async () => {
    const { url, received } = await loopbackServer(() => ({ status: 307, headers: { location: "/next" } }));
    expect((await post(`${url}/secret`)).runs[0].error).toBe(`HTTP 307 from ${url}`);
    expect(received).toHaveLength(1);
  });

  test("allowedHttpHookUrls takes wildcards", async () => {
    const { url, received } = await loopbackServer();
    for (const place of ["hooks/a", "other"])
      await post(`${url}/${place}`, {}, { allowedHttpHookUrls: [`${url}/hooks/*`] });
    expect(received.map(({ url }) => url)).toEqual(["/hooks/a"]);
  });

  test("an endless response is cut off", async () => {
    const { url } = await serve((_, response) => {
      const pour = () => response.destroyed || response.write(Buffer.alloc(2 ** 20), pour);
      pour();
    });
    expect((await post(url)).runs[0].error).toContain("limit of 16 MiB");
  });

  test("a response that stalls meets the deadline", async () => {
    const { url } = await serve((_, response) => response.write("{"));
    expect((await post(url, { timeout: 0.3 })).runs).toMatchObject([{ status: "cancelled" }]);
  });
});

describe.each(["anthropic", "openai-compatible"])("prompt and agent, through the %s provider", (provider) => {
  async function modelWith(script) {
    const { settings, env, requests } = await scriptedModel(script);
    return { requests, model: (name) => createModel({ ...settings(provider), name: name ?? "default" }, { env }) };
  }

  test("a prompt is sent the payload, to the model that it names", async () => {
    const { model, requests } = await modelWith(['{"ok":false,"reason":"Too risky."}']);
    const outcome = await dispatch(
      "claude-code",
      { type: "prompt", prompt: "Safe? $ARGUMENTS End.", model: "small" },
      { model },
    );
    expect(outcome).toMatchObject({ blocked: true, reason: "Too risky." });
    expect(requests).toMatchObject([
      { body: { model: "small" }, tools: [], text: expect.stringMatching(/Safe\? \{.*"ls".*\} End\./) },
    ]);
  });

  test("on Stop the conversation comes first", async () => {
    const { model, requests } = await modelWith(['{"ok":true}']);
    const { box, engine } = await engineWith(
      "claude-code",
      on("Stop", { type: "prompt", prompt: "Tests pass." }),
      { model },
      { talk: "I ran them." },
    );
    expect((await engine.dispatch("Stop", { transcript_path: `${box.project}/talk` })).continued).toBe(false);
    expect(requests[0].text).toMatch(/I ran them\..*Tests pass\..*ARGUMENTS: \{/s);
  });

  test("an agent reads the project before it judges", async () => {
    const { model, requests } = await modelWith([
      { tool: "search", input: { text: "todo" } },
      { tool: "StructuredOutput", input: { ok: false, reason: "A TODO is left." } },
    ]);
    const config = on("Stop", { type: "agent", prompt: "No TODO is left." });
    const { engine } = await engineWith("claude-code", config, { model }, { "a.ts": "// TODO: finish" });
    expect(await engine.dispatch("Stop", {})).toMatchObject({ continued: true, reason: "A TODO is left." });
    expect(requests[1].text).toContain("a.ts:1: // TODO: finish");
  });

  test("a silent model meets the deadline", async () => {
    const { model } = await modelWith([{ hang: true }]);
    const outcome = await dispatch("claude-code", { type: "prompt", prompt: "Safe?", timeout: 0.5 }, { model });
    expect(outcome).toMatchObject({ blocked: false, runs: [{ status: "cancelled" }] });
  });
});

test("without a model, a prompt hook fails and says so", async () => {
  expect((await dispatch("claude-code", { type: "prompt", prompt: "Safe?" })).runs[0].error).toContain("needs a model");
});
