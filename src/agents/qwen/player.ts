import type { JsonObject } from "../../model/json.js";
import { commandPlayer } from "../../scenarios/players/command.js";
import { announce } from "../common/announce.js";
import { readCommonAnswer } from "../common/reception.js";
import type { NativeMove, Reception } from "../move.js";
import { facts } from "./facts.js";
import { compileMatcher } from "./matcher.js";
import { LEAST_MILLISECONDS, setup } from "./setup.js";

const DEFAULT_TIMEOUT_SECONDS = 60;

export const player = commandPlayer({
  facts,
  setup,
  announce,
  needsRoot: true,
  compileMatcher,
  runOf(handler) {
    const timeout = Number(handler.timeout ?? DEFAULT_TIMEOUT_SECONDS);
    return { command: handler.command, timeoutMs: timeout < LEAST_MILLISECONDS ? timeout * 1000 : timeout };
  },
  variablesAt: ({ cwd }) => ({ QWEN_PROJECT_DIR: cwd, GEMINI_PROJECT_DIR: cwd, CLAUDE_PROJECT_DIR: cwd }),
  read: readQwenAnswer,
});

export function readQwenAnswer(type: NativeMove["type"], answer: JsonObject): Reception {
  return { ...readCommonAnswer(type, answer), ...(type !== "stop" && { notices: [] }) };
}
