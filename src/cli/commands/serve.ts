import { Command } from "commander";
import { examplesText, parseAgent } from "../command.js";

/** Only its help comes from here: `bin/hookline.ts` sends the command itself to the resident bundle. */
export function serveCommand(): Command {
  return new Command("serve")
    .description("What agents start after `install --resident`: an MCP server on stdin and stdout")
    .requiredOption("--agent <name>", "the agent that is calling: codex or claude-code", parseAgent)
    .addHelpText("after", examplesText(["hookline serve --agent codex"]));
}
