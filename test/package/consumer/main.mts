// Someone's own agent. It is compiled against the installed package's types, and then run.
import assert from "node:assert/strict";
import { generateText, jsonSchema, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createEngine, type Outcome } from "hookline";
import { createConversation, withHooks } from "hookline/ai-sdk";

const cwd = process.cwd();
const refuse = { type: "command", command: "echo 'Not here.' >&2; exit 2" };
const settings = { hooks: { PreToolUse: [{ matcher: "Bash", hooks: [refuse] }] } };
const engine = await createEngine({ agent: "claude-code", cwd, home: cwd, systemRoot: cwd, settings });

const outcome: Outcome = await engine.dispatch("PreToolUse", { tool_name: "Bash", tool_input: { command: "ls" } });
assert.deepEqual([outcome.blocked, outcome.reason], [true, "Not here."]);
// @ts-expect-error This event is Codex's alone.
await assert.rejects(engine.dispatch("PreModelRequest", {}));

const model = new MockLanguageModelV3({
  doGenerate: {
    content: [{ type: "tool-call", toolCallId: "1", toolName: "Bash", input: '{"command":"ls"}' }],
    finishReason: { unified: "tool-calls", raw: undefined },
    usage: {
      inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
      outputTokens: { total: 1, text: 1, reasoning: 0 },
    },
    warnings: [],
  },
});
const tools = { Bash: tool({ inputSchema: jsonSchema<{ command: string }>({}), execute: () => "It ran." }) };
const { response } = await generateText({ model, prompt: "Go.", ...withHooks(engine, { tools, maxSteps: 1 }) });
assert.match(JSON.stringify(response.messages), /Not here/);

const conversation = createConversation(engine, { model, tools, maxSteps: 1, generate: (step) => generateText(step) });
await conversation.send("Go.");
await conversation.end();
assert.match(JSON.stringify(conversation.messages), /Not here/);
console.log("The library type-checks, and blocks a call.");
