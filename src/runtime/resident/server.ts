import { type CallToolRequest, type CallToolResult, Server } from "@modelcontextprotocol/server";
import type { Adapter } from "../../agents/adapter.js";
import { HOOK_TOOL, RESIDENT_SERVER, SCOPE_ARGUMENT } from "../../agents/resident.js";
import { messageOf } from "../../model/errors.js";
import { asString } from "../../model/json.js";
import { VERSION } from "../../model/version.js";
import { type RespondOptions, respond } from "../respond.js";
import { callMemoryTool, memoryTools } from "./memory-tools.js";

type Call = CallToolRequest["params"];

/** The hook tool answers but is never listed, which keeps it out of the model's sight. */
export function createServer(adapter: Adapter, options: RespondOptions): Server {
  const server = new Server({ name: RESIDENT_SERVER, version: VERSION }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: memoryTools(options) }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    try {
      const isHook = params.name === HOOK_TOOL;
      return textResult(
        await (isHook ? answerHook(adapter, params, options) : callMemoryTool(params.name, params.arguments, options)),
      );
    } catch (error) {
      return { ...textResult(messageOf(error)), isError: true };
    }
  });
  return server;
}

async function answerHook(adapter: Adapter, call: Call, options: RespondOptions): Promise<string> {
  const { [SCOPE_ARGUMENT]: scope, ...args } = call.arguments ?? {};
  const payload = adapter.residentPayload?.(args, call._meta ?? {}) ?? args;
  return (await respond(adapter, payload, { ...options, entry: asString(scope) })).stdout;
}

function textResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}
