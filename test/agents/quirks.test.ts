// What is particular to one agent.

import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { unfitShell } from "../../src/agents/claude-code/shell.js";
import { asFeedback } from "../../src/agents/common/turn.js";
import { lastReplyIn } from "../../src/agents/copilot/last-reply.js";
import { parsePatch } from "../../src/effects/patch.js";
import { FEATURES } from "../../src/features/registry.js";
import { connect } from "../../src/runtime/plugin.js";
import { sandbox } from "../support/sandbox.js";
import { optionsFor, recordingsOf, replayerFor } from "./recordings.js";
import { speak } from "./speakers.js";

const EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "SubagentStop",
  "Stop",
];

function listening(verdicts = {}) {
  const heard = [];
  const run = (event) => (heard.push(event) && verdicts[event.type]) || {};
  FEATURES.unshift({ section: { name: "test" }, events: () => EVENTS, load: () => ({ run }) });
  onTestFinished(() => void FEATURES.shift());
  return { box: sandbox({}, { git: false }), heard, types: () => heard.map(({ type }) => type) };
}

test.each([
  ["gemini", "read_file", () => ({ file_path: "@profile/a.md" })],
  ["gemini", "read_file", () => ({ file_path: "%70rofile/a.md" })],
  ["gemini", "read_file", (file) => ({ file_path: pathToFileURL(file).href })],
  ["openclaw", "read", () => ({ path: "@profile/a.md" })],
  ["openclaw", "read", () => ({ file_path: "~/../project/profile/a.md" })],
  ["hermes", "read_file", () => ({ path: "~/../project/profile/a.md" })],
])("%s: a path in a form of its own is the file that %s opens (%#)", async (agent, name, inputFor) => {
  const { box, heard } = listening();
  const file = path.join(box.project, "profile/a.md");
  await speak(agent, box, { type: "call", name, input: inputFor(file) });
  expect(path.resolve(heard[0].call.cwd, heard[0].call.path)).toBe(file);
});

test.each([
  ["opencode", "apply_patch", "patchText", "*** Add File:profile/a.md"],
  ["opencode", "apply_patch", "patchText", "*** Delete File:  profile/a.md "],
  ["opencode", "apply_patch", "patchText", "*** Update File: b.md\r\n*** Move to:profile/a.md"],
  ["openclaw", "apply_patch", "input", "  *** Add File: @profile/a.md"],
  ["openclaw", "apply_patch", "input", "*** Update File: b.md\n*** Move to: ~/../project/profile/a.md"],
  ["hermes", "patch", "patch", "***Delete  File:~/../project/profile/a.md"],
  ["hermes", "patch", "patch", "*** Move File: b.md -> ~/../project/profile/a.md"],
])("%s: %s is judged by the file that its %s names in %j", async (agent, name, key, header) => {
  const { box, heard } = listening();
  const input = { mode: "patch", [key]: `*** Begin Patch\n${header}\n*** End Patch` };
  await speak(agent, box, { type: "call", name, input });
  const [file] = parsePatch(heard[0].call.patch);
  expect(path.resolve(box.project, file.moveTo ?? file.path)).toBe(path.join(box.project, "profile/a.md"));
});

test("gemini: an edit by the end of a path is judged by the file that it finds", async () => {
  const { box, heard } = listening();
  box.write({ "docs/profile/me.md": "a", "top.md": "a", "docs/top.md": "a", "a/twin.md": "a", "b/twin.md": "a" });
  const edit = (file_path: string, old_string = "a") =>
    speak("gemini", box, { type: "call", name: "replace", input: { file_path, old_string, new_string: "b" } });
  for (const file of ["me.md", "profile/me.md", "top.md", "other/me.md"]) await edit(file);
  await edit("me.md", "");
  expect(heard.map(({ call }) => path.resolve(box.project, call.path))).toEqual(
    ["docs/profile/me.md", "docs/profile/me.md", "top.md", "other/me.md", "me.md"].map((file) =>
      path.join(box.project, file),
    ),
  );
  expect(await edit("twin.md")).toMatchObject({ outcome: "denied", reason: expect.stringContaining("whole path") });
});

test.each([
  ["opencode", "bash", "workdir"],
  ["dsh", "bash", "workdir"],
  ["openclaw", "exec", "workdir"],
  ["hermes", "terminal", "workdir"],
  ["gemini", "run_shell_command", "dir_path"],
])("%s: %s runs in its %s", async (agent, name, key) => {
  const { box, heard } = listening();
  await speak(agent, box, { type: "call", name, input: { command: "ls", [key]: "sub" } });
  expect(heard[0]).toMatchObject({ origin: box.project, call: { cwd: path.join(box.project, "sub") } });
});

test.each(["opencode", "openclaw"])("%s: what a stop was sent back with is no prompt", async (agent) => {
  const { box, types } = listening();
  await speak(agent, box, { type: "prompt", prompt: asFeedback("Run the tests.") });
  expect(types()).not.toContain("UserPromptSubmit");
});

test.each(["opencode", "openclaw"])("%s: a prompt that only quotes such feedback is one", async (agent) => {
  const { box, types } = listening();
  await speak(agent, box, { type: "prompt", prompt: `Why this?\n${asFeedback("Run the tests.")}` });
  expect(types()).toContain("UserPromptSubmit");
});

test("openclaw: feedback is known behind the agent's own words", async () => {
  const { box, types } = listening({ Stop: { decision: "deny", reason: "Run the tests." } });
  const hooks = {};
  const host = { on: (name, handler) => (hooks[name] = handler), registerAgentToolResultMiddleware() {} };
  connect("openclaw", host, optionsFor(box));
  const context = { sessionId: crypto.randomUUID(), workspaceDir: box.project, trigger: "user" };
  const { reason } = await hooks.before_agent_finalize({}, context);
  await hooks.before_prompt_build({ prompt: `Revise your answer.\n\n${reason}`, messages: [{}] }, context);
  expect(types()).not.toContain("UserPromptSubmit");
});

test("gemini: a prompt comes without what Hookline added, and a stop's feedback is none", async () => {
  const { box, heard } = listening();
  const send = await replayerFor("gemini", box);
  const quoting = `Why this?\n${asFeedback("Run the tests.")}`;
  for (const prompt of ["<hook_context>Notes.</hook_context>\n\nGo.", asFeedback("Run the tests."), quoting])
    await send({ hook_event_name: "BeforeAgent", session_id: "s", cwd: box.project, prompt });
  expect(heard.map(({ prompt }) => prompt)).toEqual(["Go.", quoting]);
});

test("opencode: a subagent's calls belong to the conversation that started it", async () => {
  const { box, heard } = listening();
  const send = await replayerFor("opencode", box);
  const main = recordingsOf("opencode", box).find((records) => records.some(({ input }) => input?.tool === "task"));
  for (const record of main) await send(record);
  expect(heard.filter(({ subagent }) => subagent).map(({ type }) => type)).toEqual(["PreToolUse", "SubagentStop"]);
  expect(new Set(heard.map(({ sessionId }) => sessionId)).size).toBe(1);
});

test.each([
  ["allow", [{ response: "once" }]],
  ["deny", [{ response: "reject" }]],
  [undefined, []],
])("opencode: its permission prompt gets the answer %s", async (decision, replies) => {
  const { box } = listening({ PermissionRequest: { decision } });
  const reply = vi.fn();
  const host = { client: { postSessionIdPermissionsPermissionId: reply }, directory: box.project };
  const hooks = connect("opencode", host, optionsFor(box));
  const sessionID = crypto.randomUUID();
  await hooks["tool.execute.before"]({ tool: "bash", sessionID, callID: "1" }, { args: { command: "ls" } });
  const properties = { id: "p", sessionID, permission: "bash", tool: { callID: "1" } };
  await hooks.event({ event: { type: "permission.asked", properties } });
  expect(reply.mock.calls.map(([{ body }]) => body)).toEqual(replies);
});

test("dsh: the web interface is asked, and a refused call is not reported as done", async () => {
  const { box, types } = listening({ PreToolUse: { decision: "ask", reason: "Sure?" } });
  const listeners = {};
  connect("dsh", { on: (name, listener) => (listeners[name] = listener), get: () => ({}) }, optionsFor(box));
  const agent = { session: { header: { id: "s", cwd: box.project } } };
  const execution = { name: "bash", callId: "1", arguments: { command: "ls" }, agent };
  const next = async () => ({ kind: "allow" });
  expect(await listeners["tools/pre-execute"](execution, next)).toEqual({ kind: "ask", reason: "Sure?" });
  await listeners["tools/post-execute"](execution, { isError: true, content: [] }, next);
  expect(types()).toEqual(["PreToolUse"]);
});

test("openclaw: a conversation in a channel is asked", async () => {
  const { box } = listening({ PreToolUse: { decision: "ask", reason: "Sure?" } });
  const send = await replayerFor("openclaw", box);
  const event = { toolName: "exec", params: { command: "ls" } };
  const answer = await send({
    hook: "before_tool_call",
    event,
    ctx: { sessionId: "s", requester: { channel: "chat" } },
  });
  expect(JSON.parse(answer)).toEqual({ requireApproval: { title: "Hookline", description: "Sure?" } });
});

describe("a rewrite that takes an argument out", () => {
  const input = { command: "ls", background: true };
  const rewriting = () => listening({ PreToolUse: { updatedInput: { command: "ls" } } }).box;

  test("opencode: the argument is gone from the call", async () => {
    const box = rewriting();
    const hooks = connect("opencode", { client: {}, directory: box.project }, optionsFor(box));
    const args = { ...input };
    await hooks["tool.execute.before"]({ tool: "bash", sessionID: crypto.randomUUID(), callID: "1" }, { args });
    expect(args).toEqual({ command: "ls" });
  });

  test("openclaw: the argument is gone once the answer is merged into the call", async () => {
    const box = rewriting();
    const hooks = {};
    const host = { on: (name, handler) => (hooks[name] = handler), registerAgentToolResultMiddleware() {} };
    connect("openclaw", host, optionsFor(box));
    const context = { sessionId: crypto.randomUUID(), workspaceDir: box.project };
    const { params } = await hooks.before_tool_call({ toolName: "exec", params: input }, context);
    expect({ ...input, ...params }).toEqual({ command: "ls" });
  });

  test("hermes: the call is refused, and the model is told what to send", async () => {
    const box = rewriting();
    expect(await speak("hermes", box, { type: "call", name: "terminal", input })).toMatchObject({
      outcome: "denied",
      reason: expect.stringContaining('{"command":"ls"}'),
    });
    expect(JSON.parse((await box.hookline(["log", "--json"])).stdout).entries).toMatchObject([{ verdict: "deny" }]);
  });
});

describe("hermes", () => {
  async function talk(verdicts = {}) {
    const listener = listening(verdicts);
    const replay = await replayerFor("hermes", listener.box);
    const send = async (hook_event_name: string, extra = {}, more = {}) =>
      JSON.parse(
        (await replay({ hook_event_name, session_id: "s", cwd: listener.box.project, extra, ...more })) || "{}",
      );
    return { ...listener, send };
  }

  test("the first prompt stands for the start, and each turn stops once", async () => {
    const { send, types } = await talk({
      SessionStart: { context: ["Start."] },
      UserPromptSubmit: { context: ["Note."] },
    });
    expect(await send("pre_llm_call", { is_first_turn: true })).toEqual({ context: "Start.\n\nNote." });
    for (const name of ["pre_verify", "post_llm_call", "pre_llm_call", "post_llm_call"]) await send(name);
    expect(types()).toEqual(["SessionStart", "UserPromptSubmit", "Stop", "UserPromptSubmit", "Stop"]);
  });

  test("a turn that was interrupted after its check does not cost the next its stop", async () => {
    const { send, types } = await talk();
    for (const name of ["pre_verify", "pre_llm_call", "post_llm_call"]) await send(name);
    expect(types()).toEqual(["Stop", "SessionStart", "UserPromptSubmit", "Stop"]);
  });

  test("a finding waits for the end of the turn, and sends it back", async () => {
    const { send } = await talk({ PostToolUse: { context: ["no-var"] } });
    expect(await send("post_tool_call", {}, { tool_name: "write_file", tool_input: { path: "a.js" } })).toEqual({});
    expect(await send("pre_verify")).toEqual({ action: "continue", message: "no-var" });
  });

  test("a stop that cannot be refused is reported with the next prompt", async () => {
    const { send } = await talk({ Stop: { decision: "deny", reason: "Tests fail." } });
    expect(await send("post_llm_call")).toEqual({});
    expect((await send("pre_llm_call")).context).toMatch(/Pass this on to the user: .*Tests fail/);
  });

  test("a patch's own forms of header are read", async () => {
    const { send, heard } = await talk();
    const patch = "***Delete  File:a.md\n*** Move File: profile/b.md -> c.md";
    await send("pre_tool_call", {}, { tool_name: "patch", tool_input: { mode: "patch", patch } });
    expect(parsePatch(heard[0].call.patch)).toMatchObject([
      { kind: "delete", path: "a.md" },
      { path: "profile/b.md", moveTo: "c.md" },
    ]);
  });

  test("a prompt with a picture is read for its text", async () => {
    const { send, heard } = await talk();
    await send("pre_llm_call", { user_message: [{ type: "image_url" }, { type: "text", text: "Why?" }] });
    expect(heard.at(-1).prompt).toBe("Why?");
  });
});

test("an agent that loads a plugin is told so when it runs the command", async () => {
  const { code, stderr } = await sandbox().hook("dsh", {});
  expect([code, stderr]).toEqual([2, expect.stringContaining("hookline install --agent dsh")]);
});

test("copilot: a stop waits for the log to catch up, so that an earlier reply is not taken for the last", async () => {
  const line = (type: string, timestamp: string, data = {}) => `${JSON.stringify({ type, data, timestamp })}\n`;
  const [before, now] = ["2026-01-01T10:00:00.000Z", "2026-01-01T10:00:05.000Z"];
  const box = sandbox({
    "events.jsonl": line("assistant.message", before, { content: "Earlier." }) + line("hook.start", before),
    late: line("assistant.message", now, { content: "Last." }) + line("hook.start", now),
  });
  const script = 'setTimeout(() => fs.appendFileSync("events.jsonl", fs.readFileSync("late")), 100)';
  const writer = spawn(process.execPath, ["-e", script], { cwd: box.project });
  const stop = { transcript_path: path.join(box.project, "events.jsonl"), timestamp: now };
  expect(lastReplyIn(stop)).toBe("Last.");
  await once(writer, "close");
  expect(lastReplyIn({ ...stop, timestamp: "2026-01-01T10:00:09.000Z" })).toBeUndefined();
});

test.skipIf(process.platform === "win32").each([
  [{ "bin/powershell.exe": "" }, true],
  [{ "bin/pwsh.exe": "" }, false],
  [{ "bin/git.exe": "", "bin/bash.exe": "" }, false],
])("claude-code: on Windows with %j, the user is told that its shell is unfit: %s", (files, isTold) => {
  const env = { PATH: path.join(sandbox(files).project, "bin") };
  expect(unfitShell(env, "win32") !== undefined).toBe(isTold);
  expect(unfitShell(env, "linux")).toBeUndefined();
});
