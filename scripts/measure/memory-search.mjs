// Memory's search, built from the source.
import path from "node:path";
import { build } from "rolldown";

async function load(name) {
  const input = path.resolve(import.meta.dirname, "../../src/features/memory/search", name);
  const { output } = await build({ input, write: false });
  return import(`data:text/javascript,${encodeURIComponent(output[0].code)}`);
}

export const { rank, rankInContext } = await load("rank.ts");
export const { relevantEntries } = await load("relevance.ts");
