import { setTimeout as sleep } from "node:timers/promises";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { AGENT_NAMES, AGENTS, commandProtocolOf } from "../../agents/registry.js";
import { optionIn, systemRootIn } from "../arguments.js";
import { PAYLOAD_LIMIT } from "../respond.js";
import { hookResult } from "./hook-tool.js";
import { createServer } from "./server.js";
import { SturdyTransport } from "./transport.js";

/** How long calls under way may take once the agent has gone. */
const LAST_ANSWERS_MS = 1000;

/** `hookline serve`: answers the agent's calls until it closes standard input. Gives the exit code. */
export async function main(args: readonly string[]): Promise<number> {
  const agent = optionIn(args, "--agent");
  const protocol = await commandProtocolOf(agent);
  if (!protocol?.residentPayload) {
    const names = AGENT_NAMES.filter((name) => AGENTS[name].facts.canBeResident);
    console.error(`hookline serve needs --agent, with one of: ${names.join(", ")}`);
    return 2;
  }
  // An agent may never restart a server, so a fault in one call must not end it.
  process.on("uncaughtException", (error) => console.error(error));

  const cwd = process.cwd();
  const env = { ...protocol.residentEnv?.(cwd), ...process.env };
  const options = { cwd, env, systemRoot: systemRootIn(args) };
  const transport = new SturdyTransport(process.stdin, process.stdout, PAYLOAD_LIMIT, (request, signal) =>
    hookResult(request, protocol, { ...options, signal }),
  );
  serveStdio(() => createServer(options), { transport });

  await new Promise((resolve) => {
    process.stdin.once("end", resolve).on("error", resolve);
    process.stdout.on("error", resolve);
  });
  void sleep(LAST_ANSWERS_MS, undefined, { ref: false }).then(() => process.exit());
  return 0;
}
