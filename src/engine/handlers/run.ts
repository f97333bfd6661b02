import type { HandlerResult } from "../../dialects/dialect.js";
import type { Hook, Payload } from "../../dialects/hook.js";
import { messageOf } from "../../model/errors.js";
import { LONGEST_TIMER_MS } from "../../model/timers.js";
import { runCommand } from "./command.js";
import { faulted, type HandlerContext } from "./context.js";

/** Runs one handler to its end or its deadline. Never rejects: whatever goes wrong is the result's `fault`. */
export async function runHandler(hook: Hook, payload: Payload, context: HandlerContext): Promise<HandlerResult> {
  const { handler } = hook;
  const timeoutMs = Math.min(context.dialect.timeoutOf(hook) * 1000, LONGEST_TIMER_MS);
  const own = hook.env ? { ...context, env: { ...context.env, ...hook.env } } : context;
  try {
    if (handler.type === "command") return await runCommand(handler, payload, own, timeoutMs);
    return await toDeadline(timeoutMs, context.signal, async (signal) => {
      const bounded = { ...own, signal };
      if (handler.type === "http") return (await import("./http.js")).post(handler, payload, bounded);
      if (handler.type === "mcp_tool") return (await import("./mcp.js")).callTool(handler, payload, bounded, timeoutMs);
      return (await import("./model.js")).consult(handler, payload, bounded, timeoutMs);
    });
  } catch (error) {
    return faulted("other", messageOf(error));
  }
}

/** Does not wait for work that ignores its signal, as a host's connection or model may. */
function toDeadline(
  timeoutMs: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<HandlerResult>,
): Promise<HandlerResult> {
  if (outer?.aborted) return Promise.resolve(faulted("aborted"));
  const inner = new AbortController();
  const abort = () => inner.abort("aborted");
  const timer = setTimeout(() => inner.abort("timeout"), timeoutMs);
  outer?.addEventListener("abort", abort);
  const cutShort = new Promise<HandlerResult>((resolve) =>
    inner.signal.addEventListener("abort", () => resolve(faulted(inner.signal.reason))),
  );
  return Promise.race([cutShort, work(inner.signal)]).finally(() => {
    clearTimeout(timer);
    outer?.removeEventListener("abort", abort);
  });
}
