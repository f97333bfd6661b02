import { type Command, Option } from "commander";
import { type InstallFlags, SCOPES, type Scope } from "../agents/setup.js";
import type { AgentName } from "../model/agent.js";
import { type CommonOptions, parseAgents } from "./command.js";

export interface TargetOptions extends CommonOptions {
  readonly agent?: AgentName[];
  readonly scope?: Scope;
  readonly json?: boolean;
}

/** The help of each flag, and of its `--no-` form. An installation keeps a flag until that form is given. */
const FLAGS: Readonly<Record<keyof InstallFlags, readonly [on: string, off: string]>> = {
  require: ["refuse every tool call where Hookline is missing or fails", "go back to one warning at the start"],
};

export function withTargetOptions(command: Command, defaultAgents: string): Command {
  return command
    .option("--agent <names>", `these agents, separated by commas (default: ${defaultAgents})`, parseAgents)
    .addOption(
      new Option(
        "--scope <scope>",
        "this project's files or your own (default: project, where an agent has it)",
      ).choices(SCOPES),
    );
}

export function withInstallFlags(command: Command): Command {
  for (const [name, [on, off]] of Object.entries(FLAGS)) command.option(`--${name}`, on).option(`--no-${name}`, off);
  return command;
}

/** The flags that were given. */
export function installFlagsIn(options: InstallFlags): InstallFlags {
  return Object.fromEntries(Object.entries(options).filter(([name]) => name in FLAGS));
}
