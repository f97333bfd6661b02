import { textsIn } from "../../dialects/tools/fields.js";
import { asString, isObject, type JsonObject, objectOr } from "../../model/json.js";
import { commandPlayer } from "../../scenarios/players/command.js";
import type { NativeMove, Reception } from "../move.js";
import { announce } from "./announce.js";
import { facts } from "./facts.js";
import { compileMatcher } from "./matcher.js";
import { geminiSetup } from "./setup.js";

const DEFAULT_TIMEOUT_MS = 60_000;

export const player = commandPlayer({
  facts,
  setup: geminiSetup,
  announce,
  needsRoot: true,
  compileMatcher,
  runOf: ({ command, timeout }) => ({ command, timeoutMs: Number(timeout ?? DEFAULT_TIMEOUT_MS) }),
  variablesAt: ({ cwd }) => ({ GEMINI_PROJECT_DIR: cwd, GEMINI_CWD: cwd, CLAUDE_PROJECT_DIR: cwd }),
  read: readGeminiAnswer,
});

export function readGeminiAnswer(type: NativeMove["type"], answer: JsonObject): Reception {
  const { tool_input: input, additionalContext } = objectOr(answer.hookSpecificOutput);
  const isRefusal = answer.decision === "deny" || answer.decision === "block";
  const refused = type === "stop" ? "continued" : "denied";
  return {
    outcome: isRefusal ? refused : answer.continue === false && type !== "stop" ? "denied" : "allowed",
    reason: asString(answer.reason ?? answer.stopReason),
    context: type === "prompt" ? textsIn(additionalContext) : [],
    notices: textsIn(answer.systemMessage),
    updatedInput: isObject(input) ? input : undefined,
  };
}
