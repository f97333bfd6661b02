import fs from "node:fs/promises";
import type { LanguageModel } from "ai";
import type { HandlerResult } from "../../dialects/dialect.js";
import type { ModelHandler, Payload } from "../../dialects/hook.js";
import { judge, judgeWithTools } from "../../llm/judge.js";
import { asString } from "../../model/json.js";
import { answered, faulted, type HandlerContext } from "./context.js";

const TRANSCRIPT_BYTES = 100_000;

/** Puts a prompt or agent handler's question to the host's model. */
export async function consult(
  handler: ModelHandler,
  payload: Payload,
  context: HandlerContext,
  timeoutMs: number,
): Promise<HandlerResult> {
  const model = typeof context.model === "function" ? await context.model(handler.model) : context.model;
  if (!model) return faulted("other", `a ${handler.type} hook needs a model, and none is set`);
  const prompt = await questionOf(handler, payload);
  const question = { model: model as LanguageModel, prompt, timeoutMs, signal: context.signal };
  const answer =
    handler.type === "prompt"
      ? await judge(question)
      : await judgeWithTools({ ...question, root: context.project, isSecret: context.isSecret });
  if (answer.status === "failed") return faulted("other", answer.reason);
  const { status: _, ...judgement } = answer;
  return { ...answered(JSON.stringify(judgement)), judgement };
}

async function questionOf({ prompt }: ModelHandler, payload: Payload): Promise<string> {
  const json = JSON.stringify(payload);
  const asked = prompt.includes("$ARGUMENTS")
    ? prompt.split("$ARGUMENTS").join(json)
    : `${prompt}\n\nARGUMENTS: ${json}`;
  if (payload.hook_event_name !== "Stop" && payload.hook_event_name !== "SubagentStop") return asked;
  const transcript = await endOf(asString(payload.agent_transcript_path) || asString(payload.transcript_path) || "");
  const framed = `The agent wants to stop. It may do so only if this condition is met:\n\n${asked}`;
  return transcript ? `The end of the conversation:\n\n${transcript}\n\n${framed}` : framed;
}

/** Empty if there is no such file: a host need not keep a transcript. */
async function endOf(file: string): Promise<string> {
  const stats = await fs.stat(file).catch(() => undefined);
  if (!stats?.isFile()) return "";
  const stream = (await fs.open(file)).createReadStream({ start: Math.max(0, stats.size - TRANSCRIPT_BYTES) });
  return Buffer.concat(await stream.toArray()).toString();
}
