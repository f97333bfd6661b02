import { type JsonObject, parseObject } from "../../model/json.js";
import { commonProtocol } from "../common/protocol.js";
import { projectVariables } from "../common/variables.js";
import type { Protocol } from "../protocol.js";
import { capabilities, facts } from "./facts.js";

export const claudeCode: Protocol = {
  ...commonProtocol(facts, {
    // A skill's inline shell command raises no PreToolUse.
    occurrenceOf: (name, _payload, callOf) =>
      name === "PreSkillShellCommand" ? { type: "PreToolUse", call: callOf() } : undefined,
    originOf: (_event, { env }) => env.CLAUDE_PROJECT_DIR || undefined,
  }),
  capabilitiesFor(event) {
    if (event.name === "PreSkillShellCommand") return { ...capabilities, context: [], rewrite: false, confides: false };
    if (event.name === "PostToolUseFailure") return { ...capabilities, haltsAlone: [], replacesResult: false };
    return capabilities;
  },
  residentPayload: payloadFromText,
  residentEnv: projectVariables,
};

/** Claude Code writes every placeholder as text: an object as JSON, and a missing field as nothing. */
function payloadFromText(args: JsonObject): JsonObject {
  // An MCP tool's result is a list of blocks.
  const isJson = (value: unknown) => typeof value === "string" && /^(?:\{|\[\{"type":)/.test(value);
  const restore = (field: string, value: unknown) =>
    field.startsWith("tool_") && isJson(value) ? (parseObject(`{"value":${value}}`)?.value ?? value) : value;
  return Object.fromEntries(
    Object.entries(args).flatMap(([field, value]) => (value === "" ? [] : [[field, restore(field, value)]])),
  );
}
