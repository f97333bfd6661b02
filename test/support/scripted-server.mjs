// A stdio MCP server whose tool `check` waits `sleep` milliseconds, then answers with `result`, or else with its arguments.
import { setTimeout as sleep } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const server = new McpServer({ name: "scripted", version: "1" });
server.registerTool("check", { inputSchema: z.looseObject({}) }, async (input) => {
  await sleep(input.sleep ?? 0, undefined, { ref: false });
  return input.result ?? { content: [{ type: "text", text: `received ${JSON.stringify(input)}` }] };
});
await server.connect(new StdioServerTransport());
