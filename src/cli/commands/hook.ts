import { Command } from "commander";
import { EXAMPLE_AGENT, examplesText, parseAgent } from "../command.js";

/** Only its help comes from here: `bin/hookline.ts` sends the command itself to the per-call bundle. */
export function hookCommand(): Command {
  return new Command("hook")
    .description("What agents call: their payload on stdin, their reply on stdout")
    .requiredOption("--agent <name>", "the agent that is calling", parseAgent)
    .option("--scope <scope>", "the scope of the calling entry, so that two entries handle an event once")
    .option("--system-root <dir>", "the folder under which etc/ is looked up, unless the machine has a policy")
    .option("--plugin", "print the path of the module that an agent's plugin loads, and do nothing else")
    .addHelpText("after", examplesText([`hookline hook --agent ${EXAMPLE_AGENT} < payload.json`]));
}
