import { COMMON_TOOLS } from "../../dialects/tools/common.js";
import type { Capabilities } from "../../model/capabilities.js";
import { asString, type JsonObject } from "../../model/json.js";
import type { Verdict } from "../../model/verdict.js";
import type { Adapter } from "../adapter.js";
import { PLATFORM_SHELL } from "../common/call.js";
import { occurrenceOf, sourceOf } from "../common/decode.js";
import { encodeCommon, refuseCommon } from "../common/encode.js";
import { payloadFromThread } from "../resident.js";

const TURN_EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "PreCompact",
  "PostCompact",
  "SubagentStart",
  "SubagentStop",
  "Stop",
] as const;

const capabilities: Capabilities = {
  events: [...TURN_EVENTS, "SessionEnd"],
  deny: ["UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "SubagentStop", "Stop"],
  context: ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart"],
  notices: TURN_EVENTS,
  contextLimit: 10_000,
  ask: false,
  approve: true,
  rewrite: true,
};

export const codex: Adapter = {
  name: "codex",
  capabilities,
  tools: COMMON_TOOLS,
  decode(payload, { cwd }) {
    const source = sourceOf(payload, cwd);
    const occurrence = occurrenceOf(source.name, payload, source.cwd, PLATFORM_SHELL);
    // On tool events the payload's cwd is the tool's own. The hook process starts where the conversation did.
    const origin = "call" in occurrence ? (asString(payload.workspace_cwd) ?? cwd) : source.cwd;
    return { ...source, ...occurrence, agent: "codex", origin };
  },
  encode(event, verdict) {
    // `continue: false` would void the answer to a tool gate, the refusal with it.
    const canHalt = event.type !== "PreToolUse" && event.type !== "PermissionRequest";
    return encodeCommon(event, canHalt ? verdict : { ...verdict, halt: undefined }, toolFields(verdict));
  },
  refuse: refuseCommon,
  residentPayload: payloadFromThread,
};

/** Codex takes `allow` only with `updatedInput`, and a reason only with `deny`. */
function toolFields({ decision, reason, updatedInput }: Verdict): JsonObject {
  if (decision === "deny") return { permissionDecision: "deny", permissionDecisionReason: reason };
  return updatedInput ? { permissionDecision: "allow", updatedInput } : {};
}
