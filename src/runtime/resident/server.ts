import { Server } from "@modelcontextprotocol/server";
import { RESIDENT_SERVER } from "../../agents/resident.js";
import { messageOf } from "../../model/errors.js";
import { VERSION } from "../../model/version.js";
import type { RespondOptions } from "../respond.js";
import { callMemoryTool, memoryTools } from "./memory-tools.js";

/** What the model sees of Hookline. The hook's tool is never listed, and is answered in `hook-tool.ts`. */
export function createServer(options: RespondOptions): Server {
  const server = new Server({ name: RESIDENT_SERVER, version: VERSION }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: memoryTools(options) }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    try {
      return { content: [{ type: "text", text: await callMemoryTool(params.name, params.arguments, options) }] };
    } catch (error) {
      return { content: [{ type: "text", text: messageOf(error) }], isError: true };
    }
  });
  return server;
}
