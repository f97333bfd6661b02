import type { Command } from "commander";
import { type CommonOptions, command, siteOf } from "../command.js";
import { print, printJson, visible } from "../output.js";

export function forgetCommand(): Command {
  return command(
    "forget",
    "Remove a note from the project's memory",
    "hookline forget 3fa9c2d1",
    "hookline forget never squash",
  )
    .argument("<note...>", "the note's id, as `recall` prints it, or words that no other note holds")
    .option("--json", "print the removed note as JSON")
    .action(async (words: string[], options: CommonOptions) => {
      const { forget } = await import("../../features/memory/forget.js");
      const { inOwnMemory } = await import("../../features/memory/owner.js");
      const site = siteOf(options);
      const text = await inOwnMemory(site, async () => forget(site, words.join(" ")));
      if (options.json) printJson({ removed: true, text });
      else print(`Removed: ${visible(text)}`);
    });
}
