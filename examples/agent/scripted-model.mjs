// A stand-in for a model. It obeys three kinds of prompt, and then repeats what the tool or the hooks told it.
//   run COMMAND      calls the shell
//   delegate PROMPT  calls a subagent
//   interrupt        behaves as if Ctrl-C were pressed during the request
import { randomUUID } from "node:crypto";

/** Harmless prompts that between them raise every event of a session. */
export const TOUR = ["run echo hello", "run node --version", "delegate run echo hi", "/compact", "interrupt"];

const ORDER = /^(run|delegate|interrupt)\b ?(.*)/s;

export const scriptedModel = {
  specificationVersion: "v3",
  provider: "example",
  modelId: "scripted",
  supportedUrls: {},
  async doGenerate({ prompt: messages, abortSignal }) {
    const news = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const heard = news.flatMap(({ role, content }) => (role === "system" ? [] : content.map(textOf)));
    const [, verb, rest] = heard.map((text) => ORDER.exec(text)).findLast(Boolean) ?? [];
    if (verb === "interrupt") process.emit("SIGINT");
    abortSignal?.throwIfAborted();
    if (verb === "run") return answer(call("Bash", { command: rest }));
    if (verb === "delegate") return answer(call("Agent", { prompt: rest }));
    return answer({ type: "text", text: `I was told: ${heard.join(" ").replace(/\s+/g, " ").trim()}` });
  },
};

function textOf({ text, output }) {
  return text ?? output.value.stdout ?? output.value;
}

function call(toolName, input) {
  return { type: "tool-call", toolCallId: randomUUID(), toolName, input: JSON.stringify(input) };
}

function answer(part) {
  return {
    content: [part],
    finishReason: { unified: part.type === "text" ? "stop" : "tool-calls" },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  };
}
