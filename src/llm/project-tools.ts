import path from "node:path";
import { type ToolSet, tool } from "ai";
import { z } from "zod";
import { entriesOf, filesUnder, linesOf, locate, type ProjectAccess } from "./project-files.js";

const RESULT_LIMIT = 40_000;
const LINE_LIMIT = 2000;
const MOST_MATCHES = 200;

/** Tools that read, list and search inside one folder. They change nothing and run nothing. */
export function projectTools(access: ProjectAccess): ToolSet {
  const place = z.string().describe("A path, relative to the project's root.");
  return {
    read_file: tool({
      description: "Gives a text file with numbered lines.",
      inputSchema: z.object({ path: place, from_line: z.number().int().min(1).optional() }),
      execute: async ({ path: name, from_line = 1 }) => {
        const lines = await linesOf(await locate(name, access));
        const numbered = lines.map((line, at) => `${at + 1}: ${line.slice(0, LINE_LIMIT)}`);
        return bounded(numbered.slice(from_line - 1), "Read on with from_line.");
      },
    }),
    list_folder: tool({
      description: "Gives the names in a folder. Those of folders end in a slash.",
      inputSchema: z.object({ path: place.optional() }),
      execute: async ({ path: name = "." }) => {
        const entries = await entriesOf(await locate(name, access), access);
        return bounded(
          entries.map((entry) => entry.name + (entry.isDirectory() ? "/" : "")),
          "",
        );
      },
    }),
    search: tool({
      description: "Finds the lines that hold some literal text, in any letter case, in the files under a path.",
      inputSchema: z.object({ text: z.string().min(1), path: place.optional() }),
      execute: ({ text, path: name = "." }, { abortSignal }) => search(text.toLowerCase(), name, access, abortSignal),
    }),
  };
}

async function search(text: string, name: string, access: ProjectAccess, signal?: AbortSignal): Promise<string> {
  const advice = "Search a narrower path for more.";
  const root = await locate(".", access);
  const matches: string[] = [];
  for await (const file of filesUnder(await locate(name, access), access)) {
    signal?.throwIfAborted();
    for (const [at, line] of (await linesOf(file).catch(() => [])).entries()) {
      if (!line.toLowerCase().includes(text)) continue;
      if (matches.length === MOST_MATCHES) return bounded([...matches, `[Cut short. ${advice}]`], advice);
      matches.push(`${path.relative(root, file)}:${at + 1}: ${line.slice(0, LINE_LIMIT)}`);
    }
  }
  return bounded(matches, advice);
}

function bounded(lines: readonly string[], advice: string): string {
  const text = lines.join("\n") || "Nothing found.";
  return text.length > RESULT_LIMIT ? `${text.slice(0, RESULT_LIMIT)}\n[Cut short. ${advice}]` : text;
}
