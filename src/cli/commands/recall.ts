import { type Command, InvalidArgumentError } from "commander";
import { type CommonOptions, command, siteOf } from "../command.js";
import { paint, print, printJson, shortPath, visible, warn } from "../output.js";

const USUAL_LIMIT = 10;

interface RecallOptions extends CommonOptions {
  readonly limit?: number;
  readonly where?: boolean;
}

export function recallCommand(): Command {
  return command(
    "recall",
    "Search the project's memory: its notes, then its saved work",
    "hookline recall staging database",
    "hookline recall --where",
  )
    .argument("[query...]", "a few words; without any, the pinned and the newest notes are listed")
    .option("-n, --limit <count>", `the most notes to print; ${USUAL_LIMIT} by default`, parseCount)
    .option("--where", "print only the folder that holds the memory's files")
    .option("--json", "print the notes as JSON")
    .action(async (words: string[], options: RecallOptions) => {
      const { memoryFolder } = await import("../../features/memory/notes.js");
      const { recall } = await import("../../features/memory/recall.js");
      const { inOwnMemory } = await import("../../features/memory/owner.js");
      const site = siteOf(options);
      warn(await inOwnMemory(site, async (news) => news));
      const folder = memoryFolder(site);
      if (options.where) return options.json ? printJson({ folder }) : print(folder);
      const { limit = USUAL_LIMIT } = options;
      const { notes: found, problems } = recall(site, words.join(" "), { limit: limit + 1 });
      const notes = found.slice(0, limit);
      if (options.json) return printJson({ folder, notes, warnings: problems });

      warn(problems);
      if (notes.length === 0) return print(words.length > 0 ? "No note matches." : "There are no notes yet.");
      print(paint("dim", `Notes in ${visible(shortPath(folder, site))}:`));
      for (const { id, text, file, line, time } of notes) {
        const source = [`${file.slice(folder.length + 1)}:${line}`, time?.slice(0, 10), id && `id ${id}`]
          .filter(Boolean)
          .join(", ");
        print(`- ${visible(text).replaceAll("\n", "\n  ")} ${paint("dim", `(${visible(source)})`)}`);
      }
      if (found.length > limit) print(paint("dim", "There are more: --limit shows them."));
    });
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a whole number above 0.");
  return Number(text);
}
