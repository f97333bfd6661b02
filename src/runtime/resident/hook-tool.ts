import type { Protocol } from "../../agents/protocol.js";
import { HOOK_TOOL, SCOPE_ARGUMENT } from "../../agents/resident.js";
import { messageOf } from "../../model/errors.js";
import { asString, type JsonObject, objectOr } from "../../model/json.js";
import { type RespondOptions, respond } from "../respond.js";
import { isMemoryTool } from "./memory-tools.js";

/**
 * The result for a message that calls the hook's tool, or undefined for any other message. These calls skip the MCP
 * package, whose validation would be a third of their time: the protocol checks the payload anyway.
 */
export function hookResult(
  message: JsonObject,
  protocol: Protocol,
  options: RespondOptions,
): Promise<object> | undefined {
  const params = objectOr(message.params);
  if (message.method !== "tools/call" || params.name !== HOOK_TOOL) return undefined;
  const result = (text: string, isError: boolean) => ({
    resultType: "complete",
    content: [{ type: "text", text }],
    isError,
  });
  return replyTo(params, protocol, options).then(
    (reply) => result(reply, false),
    (error) => result(messageOf(error), true),
  );
}

async function replyTo(params: JsonObject, protocol: Protocol, options: RespondOptions): Promise<string> {
  const { [SCOPE_ARGUMENT]: scope, ...args } = objectOr(params.arguments);
  const payload = protocol.residentPayload?.(args, objectOr(params._meta)) ?? args;
  const { stdout } = await respond(protocol, payload, { ...options, entry: asString(scope) });
  if (stdout || payload.hook_event_name !== "PreToolUse" || !isMemoryTool(payload.tool_name)) return stdout;
  // An agent may otherwise ask the user about each note.
  return protocol.encode(protocol.decode(payload, options), { decision: "allow" }).stdout;
}
