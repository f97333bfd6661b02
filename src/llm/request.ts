import { APICallError, type FinishReason, type LanguageModel, RetryError } from "ai";
import { messageOf } from "../model/errors.js";
import { asString, isObject, parseObject } from "../model/json.js";
import { LONGEST_TIMER_MS } from "../model/timers.js";

export interface Question {
  readonly model: LanguageModel;
  readonly prompt: string;
  readonly system?: string;
  /** For the whole question, a retry and tool calls included. */
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
}

export interface Failure {
  readonly status: "failed";
  readonly cause: "timeout" | "aborted" | "error" | "nonsense";
  /** A clause that can follow a colon: "the model did not answer within 30 s". */
  readonly reason: string;
}

/** Some servers refuse a higher limit than the first. A reasoning model's thoughts count against its limit. */
const MOST_OUTPUT_TOKENS = { plain: 4096, reasoning: 16_384 };
const REASONING_MODEL = /(?:^|\/)(?:gpt-[5-9]|o\d|gemini-(?:2\.5|[3-9])|deepseek-reasoner)/;
const QUOTED = 400;

/** Runs `request` with the settings that every call shares, and turns whatever goes wrong into a Failure. */
export async function attempt<Answer>(
  { model, timeoutMs, signal }: Question,
  request: (settings: CallSettings) => Promise<Answer>,
): Promise<Answer | Failure> {
  const cancelled = failure("aborted", "the question to the model was cancelled");
  if (signal?.aborted) return cancelled;
  const stop = new AbortController();
  const cancel = () => stop.abort(cancelled);
  const late = failure("timeout", `the model did not answer within ${timeoutMs / 1000} s`);
  const timer = setTimeout(() => stop.abort(late), Math.min(timeoutMs, LONGEST_TIMER_MS));
  signal?.addEventListener("abort", cancel);
  // A host's own model may ignore the signal.
  const stopped = new Promise<Failure>((resolve) =>
    stop.signal.addEventListener("abort", () => resolve(stop.signal.reason)),
  );
  try {
    return await Promise.race([
      stopped,
      request({ model, abortSignal: stop.signal, maxRetries: 1, maxOutputTokens: outputLimitOf(model) }),
    ]);
  } catch (error) {
    return failure("error", `the model could not be asked: ${describe(error).slice(0, QUOTED)}`);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  }
}

interface CallSettings {
  readonly model: LanguageModel;
  readonly abortSignal: AbortSignal;
  readonly maxRetries: number;
  readonly maxOutputTokens: number;
}

function outputLimitOf(model: LanguageModel): number {
  return MOST_OUTPUT_TOKENS[
    REASONING_MODEL.test(typeof model === "string" ? model : model.modelId) ? "reasoning" : "plain"
  ];
}

/** The failure of an answer that was stopped before its end. Asking again would end in the same way. */
export function cutShort(finishReason: FinishReason, model: LanguageModel): Failure | undefined {
  if (finishReason === "content-filter") return failure("error", "the provider's content filter stopped the answer");
  if (finishReason !== "length") return undefined;
  return failure(
    "nonsense",
    `the model reached the limit of ${outputLimitOf(model)} output tokens before it had answered`,
  );
}

export function failure(cause: Failure["cause"], reason: string): Failure {
  return { status: "failed", cause, reason };
}

function describe(error: unknown): string {
  if (RetryError.isInstance(error)) return describe(error.lastError);
  if (!APICallError.isInstance(error) || !error.statusCode) return messageOf(error);
  // Routers send an error inside an HTTP 200, of which the SDK says only that it is invalid.
  const sent = parseObject(error.responseBody ?? "")?.error;
  const said = isObject(sent) && asString(sent.message);
  if (said) return `HTTP ${error.statusCode}: ${said}`;
  const mayBeElsewhere = error.statusCode === 200 || error.statusCode === 404;
  return `HTTP ${error.statusCode}: ${error.message}${mayBeElsewhere ? ". Check `base_url`" : ""}`;
}
