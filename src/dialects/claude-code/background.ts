import { asString, type JsonObject, parseObject } from "../../model/json.js";
import { type FoldOptions, type HandlerResult, present, type Reading } from "../dialect.js";
import type { Hook } from "../hook.js";
import { ignore, specificOf } from "../ignored.js";
import type { Delivery, IgnoredField } from "../outcome.js";
import { spillClaudeCode } from "./spill.js";

const SEARCHED_LINES = 10_000;
const UNREAD = "a background hook gives only systemMessage and hookSpecificOutput.additionalContext";

/** From the background, Claude Code checks no shape: it takes two texts from the first JSON object, on any event. */
export function readInBackground({ exitCode, fault, stdout }: HandlerResult, usual: Reading): Reading {
  if (fault && fault.kind !== "signal") return { status: usual.status, error: usual.error, ignored: usual.ignored };
  const text = stdout.trim();
  const reply = parseObject(text) ?? objectOnALine(text);
  const plainText = text ? [ignore("stdout", "plain text from a background hook goes nowhere")] : [];
  return {
    status: exitCode === 0 ? "success" : "error",
    error: exitCode === 0 || exitCode === 2 ? undefined : usual.error,
    blocks: exitCode === 2,
    context: reply && (asString(specificOf(reply).additionalContext)?.trim() || undefined),
    systemMessage: asString(reply?.systemMessage) || undefined,
    ignored: reply ? unreadFields(reply) : plainText,
  };
}

export function deliver(
  { event, handler }: Hook,
  { exitCode, stdout, stderr }: HandlerResult,
  { systemMessage, context }: Reading,
  options: FoldOptions,
): Delivery {
  const wake = exitCode === 2 && handler.type === "command" && handler.asyncRewake === true;
  const said = stderr.trim() || (wake ? stdout.trim() : "");
  const objects = wake || (exitCode === 2 && said !== "");
  const notice = `${event} hook ran in the background and exited with code 2: ${said}`;
  return {
    // Even a message for the user goes to the model.
    context: present([systemMessage, context]).map((text) => spillClaudeCode(text, options)),
    feedback: objects ? [spillClaudeCode(notice, options)] : [],
    systemMessages: [],
    wake,
  };
}

function objectOnALine(text: string): JsonObject | undefined {
  const lines = text.split("\n", SEARCHED_LINES).map((line) => line.trim());
  return parseObject(lines.find((line) => line.startsWith("{") && parseObject(line)) ?? "");
}

function unreadFields(reply: JsonObject): IgnoredField[] {
  const { systemMessage: _message, hookSpecificOutput: _inner, continue: goesOn, ...outer } = reply;
  const { additionalContext: _context, hookEventName: _name, ...inner } = specificOf(reply);
  return [
    ...(goesOn === false ? ["continue"] : []),
    ...Object.keys(outer),
    ...Object.keys(inner).map((field) => `hookSpecificOutput.${field}`),
  ].map((field) => ignore(field, UNREAD));
}
