import { generateText, streamText, ToolLoopAgent } from "ai";
import { describe, expect, test } from "vitest";
import { withHooks } from "../../src/api/ai-sdk.js";
import { AGENTS, host, says, shell, specific } from "./host.js";

async function play(agent, commands, { tool = {}, ...options } = {}) {
  const it = await host(agent, commands, [shell("ls"), "Done."], tool);
  const hooked = withHooks(it.engine, { ...it.options, ...options });
  await generateText({ model: it.options.model, prompt: "Go.", ...hooked });
  return it;
}

const rewrite = (updatedInput) => specific("PreToolUse", { permissionDecision: "allow", updatedInput });
const permission = (decision) => specific("PermissionRequest", { decision });
const guarded = { needsApproval: true };

describe.each(AGENTS)("%s", (agent) => {
  test("a refused call does not run, and the model reads why", async () => {
    const { ran, told } = await play(agent, { PreToolUse: "echo 'Not here.' >&2; exit 2", PostToolUse: "" });
    expect(ran).toEqual([]);
    expect(told()).toMatch(/PreToolUse.*Not here/);
  });

  test("a rewrite runs, unless it breaks the tool's schema", async () => {
    expect((await play(agent, { PreToolUse: rewrite({ command: "ls -a" }) })).ran).toEqual(["ls -a"]);
    expect((await play(agent, { PreToolUse: rewrite({ command: 1 }) })).ran).toEqual([]);
  });

  test("a hook's failure and its message reach the person, and not the model", async () => {
    const { ran, notices, told } = await play(agent, {
      PreToolUse: "exit 7",
      PostToolUse: says({ systemMessage: "Psst" }),
    });
    expect(ran).toEqual(["ls"]);
    expect(notices).toEqual([expect.stringMatching(/PreToolUse hook .* failed.*7/), "Psst"]);
    expect(told()).not.toContain("Psst");
  });

  test.each([
    { hook: permission({ behavior: "allow" }), person: false, asked: 0, runs: 1 },
    { hook: permission({ behavior: "deny", message: "No." }), person: true, asked: 0, runs: 0 },
    { hook: "", person: true, asked: 1, runs: 1 },
    { hook: "", person: false, asked: 1, runs: 0 },
    { hook: "", person: undefined, asked: 0, runs: 0 },
  ])("hooks answer for the person first: %j", async ({ hook, person, asked, runs }) => {
    const prompts = [];
    const ask = person === undefined ? undefined : (prompt) => prompts.push(prompt) && person;
    const { ran } = await play(agent, { PermissionRequest: hook }, { tool: guarded, ask });
    expect([prompts.length, ran.length]).toEqual([asked, runs]);
  });

  test("approval is judged on the rewritten input, by Codex alone", async () => {
    const tool = { needsApproval: ({ command }) => command === "risky" };
    const { ran } = await play(agent, { PreToolUse: rewrite({ command: "risky" }) }, { tool });
    expect(ran).toEqual(agent === "codex" ? [] : ["risky"]);
  });

  test("a rejected result is replaced in Codex and kept in Claude Code", async () => {
    const { told } = await play(agent, { PostToolUse: says({ decision: "block", reason: "Lint failed" }) });
    expect(told()).toContain("Lint failed");
    expect(told().includes("output 1")).toBe(agent === "claude-code");
  });

  test("hooks see a tool under its given name, and a streaming tool's last result", async () => {
    const tool = {
      async *execute() {
        yield* ["early", "last"];
      },
    };
    const { payloads } = await play(agent, { PostToolUse: "" }, { tool, toolNames: { Bash: "Shell" } });
    expect(payloads()).toMatchObject([{ tool_name: "Shell", tool_input: { command: "ls" }, tool_response: "last" }]);
  });

  test("context stays in place through later steps, when streaming too", async () => {
    const script = [shell("one"), shell("two"), "Done."];
    const { engine, options, told } = await host(
      agent,
      { PreToolUse: specific("PreToolUse", { additionalContext: "note" }) },
      script,
    );
    await streamText({ model: options.model, prompt: "Go.", ...withHooks(engine, options) }).text;
    expect(told().match(/output \d|note/g)).toEqual(["output 1", "note", "output 2", "note"]);
  });

  test("a call whose hooks were cut short does not run", async () => {
    const { engine, options, ran, payloads } = await host(agent, { PreToolUse: "sleep 60" }, [shell("ls"), "Done."]);
    const abort = new AbortController();
    const agentLoop = new ToolLoopAgent({ model: options.model, ...withHooks(engine, options) });
    const work = agentLoop.generate({ prompt: "Go.", abortSignal: abort.signal });
    await expect.poll(payloads, { timeout: 30_000 }).toHaveLength(1);
    abort.abort();
    await expect(work).rejects.toThrow(/abort/i);
    expect(ran).toEqual([]);
  });
});

describe("claude-code", () => {
  test("ask reaches the person with its reason", async () => {
    const prompts = [];
    const PreToolUse = specific("PreToolUse", { permissionDecision: "ask", permissionDecisionReason: "Sure?" });
    const { ran } = await play("claude-code", { PreToolUse }, { ask: (prompt) => prompts.push(prompt) < 0 });
    expect(prompts).toMatchObject([{ toolName: "Bash", input: { command: "ls" }, reason: "Sure?" }]);
    expect(ran).toEqual([]);
  });

  test.each([
    ["PreToolUse", says({ continue: false }), ["ls"]],
    ["PreToolUse", specific("PreToolUse", { permissionDecision: "defer" }), []],
    ["PostToolBatch", "exit 2", ["ls"]],
  ])("%s ends the turn with %s", async (event, command, expected) => {
    const { requests, ran } = await play("claude-code", { [event]: command });
    expect([requests.length, ran]).toEqual([1, expected]);
  });

  test.each([
    ["redacted", "redacted"],
    [{ text: "redacted" }, "output 1"],
  ])("a replacement %j must have the result's shape", async (updatedToolOutput, seen) => {
    const { told } = await play("claude-code", { PostToolUse: specific("PostToolUse", { updatedToolOutput }) });
    expect(told()).toBe(`Go.\n${seen}`);
  });

  test("a tool that throws raises PostToolUseFailure", async () => {
    const tool = { execute: () => Promise.reject(new Error("No disk")) };
    const hooks = { PostToolUse: "", PostToolUseFailure: "echo 'Try /tmp' >&2; exit 2" };
    const { payloads, told } = await play("claude-code", hooks, { tool });
    expect(payloads()).toMatchObject([{ hook_event_name: "PostToolUseFailure", error: "No disk" }]);
    expect(told()).toMatch(/No disk.*Try \/tmp/s);
  });
});

test("a tool that hooks could not guard is refused", async () => {
  await expect(play("codex", {}, { tool: { execute: undefined } })).rejects.toThrow('"Bash" has no execute');
});

test("the call's abortSignal ends a PostToolBatch hook", async () => {
  const { engine, options, payloads } = await host("claude-code", { PostToolBatch: "sleep 600" }, [
    shell("ls"),
    "Done.",
  ]);
  const abort = new AbortController();
  const settings = { model: options.model, prompt: "Go.", abortSignal: abort.signal };
  const result = generateText({ ...settings, ...withHooks(engine, options) });
  await expect.poll(payloads, { timeout: 30_000 }).toHaveLength(1);
  abort.abort(new Error("Enough."));
  await expect(result).rejects.toThrow("Enough.");
});
