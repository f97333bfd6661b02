import { spawn } from "node:child_process";
import readline from "node:readline";

const CLIENT = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };

/** Starts `hookline serve` and speaks to it line by line, so that a line can also be damaged. */
export async function startResident(bin, agent, { cwd, env }) {
  const child = spawn(process.execPath, [bin, "serve", "--agent", agent], {
    cwd,
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = new Promise((resolve) => child.on("close", resolve));
  const waiting = new Map();
  readline.createInterface({ input: child.stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    waiting.get(message.id ?? null)?.(message);
    waiting.delete(message.id ?? null);
  });

  let lastId = 0;
  /** `lineFor` gets a fresh id. With `anonymous`, the answer is expected without one. */
  function exchange(lineFor, { anonymous = false } = {}) {
    const id = ++lastId;
    const answer = new Promise((resolve) => waiting.set(anonymous ? null : id, resolve));
    child.stdin.write(lineFor(id));
    child.stdin.write("\n");
    return answer;
  }
  const request = (method, params) => exchange((id) => JSON.stringify({ jsonrpc: "2.0", id, method, params }));

  /** Sends a payload as this agent does, and gives the parsed reply, or `{}` for silence. */
  async function hook(payload) {
    const asText = ([field, value]) => [field, typeof value === "string" ? value : JSON.stringify(value)];
    const args = agent === "codex" ? payload : Object.fromEntries(Object.entries(payload).map(asText));
    const { result, error } = await request("tools/call", { name: "hook", arguments: args });
    if (error || result.isError) throw new Error(JSON.stringify(error ?? result));
    return JSON.parse(result.content[0].text || "{}");
  }

  await request("initialize", CLIENT);
  child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", method: "notifications/initialized" })}\n`);
  return { child, closed, exchange, request, hook };
}
