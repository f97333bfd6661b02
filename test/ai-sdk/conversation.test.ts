import { generateText, streamText } from "ai";
import { describe, expect, test } from "vitest";
import { createConversation } from "../../src/api/ai-sdk.js";
import { AGENTS, host, says, shell, specific } from "./host.js";

async function converse(agent, commands, script = ["Done."], options = {}) {
  const it = await host(agent, commands, script);
  return { ...it, conversation: createConversation(it.engine, { ...it.options, ...options }) };
}

const once = (command: string) => `mkdir once 2> /dev/null || exit 0; ${command}`;
const GENERATORS = [generateText, streamText];

describe.each(AGENTS)("%s", (agent) => {
  test("context arrives around the prompt, and the session starts once", async () => {
    const { conversation, told } = await converse(agent, { SessionStart: "echo start", UserPromptSubmit: "echo note" });
    await conversation.send("first");
    expect(await conversation.send("second")).toEqual({ status: "completed", text: "Done." });
    expect(told().match(/start|note|first|second/g)).toEqual(["start", "first", "note", "second", "note"]);
  });

  test("closing the engine interrupts the turn, and the conversation still ends", async () => {
    const { conversation, engine, payloads } = await converse(agent, { UserPromptSubmit: "sleep 60" });
    const turn = conversation.send("Go.");
    await expect.poll(payloads, { timeout: 30_000 }).toHaveLength(1);
    await engine.close();
    expect((await turn).status).toBe("interrupted");
    await conversation.end();
  });

  test("a refused prompt never reaches the model", async () => {
    const UserPromptSubmit = once(says({ decision: "block", reason: "It holds a key." }));
    const { conversation, told } = await converse(agent, { UserPromptSubmit });
    expect(await conversation.send("secret")).toEqual({ status: "blocked", text: "", reason: "It holds a key." });
    await conversation.send("harmless");
    expect(told()).toBe("harmless");
  });

  test.each(GENERATORS)("a Stop hook sends the model back (%o)", async (generate) => {
    const Stop = once(says({ decision: "block", reason: "Run the tests" }));
    const script = ["Finished.", shell("test"), "Tested."];
    const { conversation, ran, told, payloads } = await converse(agent, { Stop }, script, { generate });
    expect(await conversation.send("Go.")).toEqual({ status: "completed", text: "Tested." });
    expect(ran).toEqual(["test"]);
    expect(told()).toMatch(/Finished.*Run the tests.*output 1/s);
    expect(payloads()).toMatchObject([
      { stop_hook_active: false, last_assistant_message: "Finished." },
      { stop_hook_active: true, last_assistant_message: "Tested." },
    ]);
  });

  test("a hook that always blocks meets the step limit", async () => {
    const Stop = says({ decision: "block", reason: "Again" });
    const { conversation, requests } = await converse(agent, { Stop }, ["Done."], { maxSteps: 3 });
    expect((await conversation.send("Go.")).status).toBe("step-limit");
    expect(requests).toHaveLength(3);
  });

  test("a background hook's context arrives at a later request", async () => {
    const command = `until [ -e go ]; do sleep 0.05; done; ${specific("PostToolUse", { additionalContext: "late" })}`;
    const script = [shell("ls"), "Done."];
    const { conversation, engine, box, told } = await converse(
      agent,
      { PostToolUse: { command, async: true } },
      script,
    );
    await conversation.send("Go.");
    expect(told()).not.toContain("late");
    box.write({ go: "" });
    await engine.idle();
    await conversation.send("Again.");
    expect(told()).toContain("late");
  });

  test("background context from the start of a turn costs a further request in Codex alone", async () => {
    const SessionStart = { command: specific("SessionStart", { additionalContext: "early" }), async: true };
    const { engine, options, requests, payloads } = await host(agent, { SessionStart, Stop: "true" }, ["One.", "Two."]);
    const dispatch = engine.dispatch.bind(engine);
    // The hook ends before the first request, however slow the machine.
    engine.dispatch = (...args) => dispatch(...args).finally(() => engine.idle());
    const { text } = await createConversation(engine, options).send("Go.");
    expect(requests.map((each) => each.text.includes("early"))).toEqual(agent === "codex" ? [false, true] : [true]);
    expect(payloads().slice(1)).toMatchObject([{ hook_event_name: "Stop", last_assistant_message: text }]);
  });

  test("a long conversation is compacted in mid-turn, and starts again", async () => {
    const hooks = { SessionStart: "echo rules", PreCompact: "", PostCompact: "" };
    const script = [shell("ls"), "The gist.", "Done."];
    const { conversation, payloads, told } = await converse(agent, hooks, script, { compactAt: 15 });
    await conversation.send("Go.");
    expect(payloads().map(({ source, trigger }) => source ?? trigger)).toEqual(["startup", "auto", "auto", "compact"]);
    expect(told()).toMatch(/^The conversation so far.*The gist.*rules/s);
  });

  test("an empty summary does not replace the conversation", async () => {
    const messages = [{ role: "user", content: "Earlier." }];
    const { conversation, payloads } = await converse(agent, { PostCompact: "" }, [" "], { messages });
    await expect(conversation.compact()).rejects.toThrow(/summary was empty/);
    expect(conversation.messages).toEqual(messages);
    expect(payloads()).toEqual([]);
  });

  test("a hook can prevent compaction", async () => {
    const PreCompact = says(agent === "codex" ? { continue: false } : { decision: "block", reason: "No" });
    const messages = [{ role: "user", content: "Earlier." }];
    const { conversation, payloads } = await converse(agent, { PreCompact, SessionStart: "" }, ["Done."], { messages });
    expect(await conversation.compact()).toBe(false);
    expect(conversation.messages).toEqual(messages);
    expect((await conversation.send("Go.")).status).toBe("completed");
    expect(payloads().at(-1).source).toBe("resume");
  });

  test("a subagent has its own context, identity and gate", async () => {
    const hooks = {
      SubagentStart: specific("SubagentStart", { additionalContext: "Be brief" }),
      PreToolUse: "",
      SubagentStop: once(says({ decision: "block", reason: "Cite files" })),
    };
    const { conversation, payloads, told } = await converse(agent, hooks, [shell("ls"), "Found.", "Cited."]);
    expect((await conversation.delegate("Search.", { type: "scout" })).text).toBe("Cited.");
    expect(told()).toMatch(/Be brief.*Cite files/s);
    expect(payloads().map(({ agent_type }) => agent_type)).toEqual(Array(4).fill("scout"));
    expect(conversation.messages).toEqual([]);
  });

  test.each(GENERATORS)("ending interrupts the turn, and no Stop fires (%o)", async (generate) => {
    const hooks = { Stop: "", Interrupt: { command: "", timeout: 3 }, SessionEnd: { command: "", timeout: 3 } };
    const { conversation, requests, payloads } = await converse(agent, hooks, [{ hang: true }], { generate });
    const turn = conversation.send("Go.");
    await expect(conversation.send("Meanwhile.")).rejects.toThrow("in progress");
    await expect.poll(() => requests, { timeout: 30_000 }).toHaveLength(1);
    await conversation.end();
    expect((await turn).status).toBe("interrupted");
    expect(payloads().map(({ hook_event_name }) => hook_event_name)).toEqual(["Interrupt", "SessionEnd"]);
    await expect(conversation.send("Later.")).rejects.toThrow("has ended");
  });

  test.each(GENERATORS)("the conversation goes on after an interrupted tool (%o)", async (generate) => {
    const { conversation, payloads, ran } = await converse(agent, { PreToolUse: "sleep 60" }, [shell("ls"), "Done."], {
      generate,
    });
    const abort = new AbortController();
    const turn = conversation.send("Go.", abort);
    await expect.poll(payloads, { timeout: 30_000 }).toHaveLength(1);
    abort.abort();
    expect((await turn).status).toBe("interrupted");
    expect((await conversation.send("Again.")).status).toBe("completed");
    expect(ran).toEqual([]);
  });
});

test.each(GENERATORS)("Codex's hooks watch each model request (%o)", async (generate) => {
  const hooks = { PreModelRequest: "", PostModelRequest: "" };
  const { conversation, payloads } = await converse("codex", hooks, [{ status: 500 }, "Done."], { generate });
  await conversation.send("Go.");
  expect(payloads()).toMatchObject([
    { hook_event_name: "PreModelRequest", kind: "sampling", attempt_number: 1 },
    { status: "failed", token_usage: null },
    { hook_event_name: "PreModelRequest", attempt_number: 2 },
    { status: "completed", token_usage: { input_tokens: 10, total_tokens: 15 } },
  ]);
});

test.each(GENERATORS)("a model's failure raises Claude Code's StopFailure (%o)", async (generate) => {
  const hooks = { Stop: "", StopFailure: "" };
  const { conversation, payloads } = await converse("claude-code", hooks, [{ status: 429 }], { generate });
  await expect(conversation.send("Go.")).rejects.toThrow("scripted error");
  expect(payloads()).toMatchObject([{ hook_event_name: "StopFailure", error: "rate_limit" }]);
});

test("the objection of a background hook in Claude Code reaches the model", async () => {
  const Stop = { command: "echo 'The build broke' >&2; exit 2", asyncRewake: true };
  const { conversation, engine, told } = await converse("claude-code", { Stop });
  await conversation.send("Go.");
  await engine.idle();
  await conversation.send("Again.");
  expect(told()).toContain("The build broke");
});
