import { type LanguageModel, simulateStreamingMiddleware, wrapLanguageModel } from "ai";
import { describeEnding } from "../system/process/run.js";
import { runInShell } from "../system/process/shell.js";
import { objectsIn } from "./json-reply.js";
import type { ModelPlace } from "./settings.js";

type Model = Extract<LanguageModel, { specificationVersion: "v3" }>;
type Call = Parameters<Model["doGenerate"]>[0];
type Generated = Awaited<ReturnType<Model["doGenerate"]>>;
type Message = Call["prompt"][number];

/** Set for the command. If that is itself an agent with hooks, they must not start the command again. */
const NESTED = "HOOKLINE_MODEL_COMMAND";
const OUTPUT_LIMIT = 1024 * 1024;
const QUOTED_ERROR = 300;

const NO_USAGE: Generated["usage"] = {
  inputTokens: { total: undefined, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
  outputTokens: { total: undefined, text: undefined, reasoning: undefined },
};

/** A model that is a shell command: the conversation goes to its stdin as text, and its stdout is the answer. */
export function commandModel(command: string, place: ModelPlace): Model {
  const model: Model = {
    specificationVersion: "v3",
    provider: "command",
    modelId: command,
    supportedUrls: {},
    doGenerate: async (call) => replyOf(await run(command, promptOf(call), place, call.abortSignal), call),
    doStream: () => Promise.reject(new Error("a command's answer is streamed by the middleware")),
  };
  return wrapLanguageModel({ model, middleware: simulateStreamingMiddleware() });
}

async function run(command: string, stdin: string, { cwd, env }: ModelPlace, signal?: AbortSignal): Promise<string> {
  if (env[NESTED]) throw new Error("the model's command was not started again from inside itself");
  const shell = process.platform === "win32" ? (env.ComSpec ?? "cmd.exe") : "/bin/sh";
  const { ending, stdout, stderr } = await runInShell(shell, command, {
    cwd,
    env: { ...env, [NESTED]: "1" },
    stdin,
    signal,
    endsWithUs: true,
    timeoutMs: Number.POSITIVE_INFINITY,
    outputLimit: OUTPUT_LIMIT,
  });
  if (ending.kind === "exit" && ending.code === 0) return stdout.trim();
  const said = stderr.trim().slice(-QUOTED_ERROR);
  throw new Error(`its command ${describeEnding(ending)}${said && `: ${said}`}`);
}

function promptOf({ prompt, tools = [] }: Call): string {
  const isDialogue = prompt.some(({ role }) => role === "assistant");
  const turns = prompt.map((message) => (isDialogue ? `[${message.role}]\n` : "") + textOf(message));
  const offered = tools
    .filter((tool) => tool.type === "function")
    .map(({ name, description, inputSchema }) => `- ${name}: ${description} Input: ${JSON.stringify(inputSchema)}`);
  const manual = ['To use a tool, answer with nothing but {"tool": NAME, "input": {...}}. The tools:', ...offered];
  return `${[...(offered.length > 0 ? [manual.join("\n")] : []), ...turns].join("\n\n")}\n`;
}

function textOf({ content }: Message): string {
  if (typeof content === "string") return content;
  return content
    .flatMap((part) => {
      if (part.type === "text") return part.text;
      if (part.type === "tool-call") return JSON.stringify({ tool: part.toolName, input: part.input });
      if (part.type !== "tool-result" || !("value" in part.output)) return [];
      return typeof part.output.value === "string" ? part.output.value : JSON.stringify(part.output.value);
    })
    .join("\n");
}

function replyOf(text: string, { prompt, tools = [] }: Call): Generated {
  const call = objectsIn(text).find(({ tool }) => tools.some(({ name }) => name === tool));
  const content: Generated["content"][number] = call
    ? {
        type: "tool-call",
        toolCallId: `call_${prompt.length}`,
        toolName: String(call.tool),
        input: JSON.stringify(call.input ?? {}),
      }
    : { type: "text", text };
  return {
    content: [content],
    finishReason: { unified: call ? "tool-calls" : "stop", raw: undefined },
    usage: NO_USAGE,
    warnings: [],
  };
}
