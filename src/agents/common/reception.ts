import { textsIn } from "../../dialects/tools/fields.js";
import { asString, isObject, type JsonObject, objectOr } from "../../model/json.js";
import type { NativeMove, Reception } from "../move.js";

/** The inverse of `encodeCommon`: what an agent that reads answers as Claude Code does makes of one. */
export function readCommonAnswer(type: NativeMove["type"], answer: JsonObject): Reception {
  const specific = objectOr(answer.hookSpecificOutput);
  const { permissionDecision: permission, updatedInput } = specific;
  const isRefusal = type === "call" ? permission === "deny" : answer.decision === "block";
  const isEnded = type === "prompt" && answer.continue === false;
  const refused = type === "stop" ? "continued" : "denied";
  return {
    outcome: isRefusal || isEnded ? refused : permission === "ask" ? "asked" : "allowed",
    reason: asString(specific.permissionDecisionReason ?? answer.reason ?? answer.stopReason),
    context: textsIn(specific.additionalContext),
    notices: textsIn(answer.systemMessage),
    updatedInput: isObject(updatedInput) ? updatedInput : undefined,
  };
}
