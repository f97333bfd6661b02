import path from "node:path";
import type { Reply } from "../agents/protocol.js";
import { AGENT_NAMES, AGENTS, commandProtocolOf, isAgentName } from "../agents/registry.js";
import { attempt, messageOf } from "../model/errors.js";
import { asString, parseObject } from "../model/json.js";
import { keepParsesIn } from "../policy/remembered.js";
import { pluginFile } from "../system/store/installation.js";
import { optionIn, systemRootIn } from "./arguments.js";
import { PAYLOAD_LIMIT, refuseInput, respond, TOO_LARGE } from "./respond.js";
import { readInput, writeAll } from "./stdio.js";

export { removeOlderThan } from "../system/store/session.js";

/** `hookline hook` and `hookline background`. `cacheFolder` is this build's own. Gives the exit code. */
export async function main([command, ...args]: readonly string[], cacheFolder: string): Promise<number> {
  keepParsesIn(cacheFolder);
  if (command === "background") {
    await (await import("./background.js")).runJob();
    return 0;
  }
  const reply = await answer(args);
  writeAll(1, reply.stdout);
  writeAll(2, reply.stderr ?? "");
  return reply.exitCode;
}

async function answer(args: readonly string[]): Promise<Reply> {
  if (args.includes("--plugin")) return { stdout: `${pluginFile()}\n`, exitCode: 0 };
  const agent = optionIn(args, "--agent");
  const protocol = await commandProtocolOf(agent);
  if (!protocol) {
    const callers = AGENT_NAMES.filter((name) => AGENTS[name].kind === "command");
    const problem = isAgentName(agent)
      ? `${agent} loads Hookline as a plugin, not as a command. Run \`hookline install --agent ${agent}\`.`
      : `hookline hook needs --agent, with one of: ${callers.join(", ")}`;
    return { stdout: "", stderr: `${problem}\n`, exitCode: 2 };
  }
  let input = "";
  try {
    const bytes = readInput(PAYLOAD_LIMIT);
    input = bytes.toString();
    if (bytes.length > PAYLOAD_LIMIT) return refuseInput(protocol, input, TOO_LARGE);
    const cwd = attempt(() => process.cwd()) ?? leaveDeletedFolder(input);
    const [entry, systemRoot] = [optionIn(args, "--scope"), systemRootIn(args)];
    return await respond(protocol, input, { cwd, env: process.env, entry, systemRoot });
  } catch (error) {
    return refuseInput(protocol, input, messageOf(error));
  }
}

/** Node resolves no relative path in a deleted folder. Gives the folder that stands for it. */
function leaveDeletedFolder(input: string): string {
  process.chdir(path.parse(process.execPath).root);
  return path.resolve(asString(parseObject(input.trim())?.cwd) || process.env.PWD || "");
}
