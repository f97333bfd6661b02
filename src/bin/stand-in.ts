// A process that stands in for an agent: it loads a plugin file, plays one move, and prints what came of it.

import { createRequire } from "node:module";
import { json } from "node:stream/consumers";
import { format } from "node:util";
import { SILENCE } from "../agents/move.js";
import { AGENTS, isAgentName } from "../agents/registry.js";
import type { Performance, StandInScript } from "../agents/stand-in.js";
import { messageOf } from "../model/errors.js";
import { pluginFile } from "../system/store/installation.js";
import type { CachedChunks } from "./code-cache.js";
import { withOwnCache } from "./own-cache.js";

/** Compiling our plugin would be half of this process's work. A plugin file that finds another Hookline loads that one. */
function preloadPlugin(chunks: CachedChunks): void {
  const { cache } = createRequire(import.meta.url);
  cache[pluginFile()] = { exports: chunks.requireModule("./plugin.cjs"), loaded: true } as NodeJS.Module;
}

async function perform({ agent, source, move, ...scene }: StandInScript, notices: string[]): Promise<Performance> {
  const definition = isAgentName(agent) ? AGENTS[agent] : undefined;
  if (definition?.kind !== "plugin") throw new Error(`${agent} loads no plugin.`);
  // As text, since the project's package.json may tell Node that a .js file is no module. The agents pay no heed.
  const exports = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  const standIn = await definition.standIn();
  const play = await standIn(exports, scene);
  const started = performance.now();
  const { raw, ...reception } = await play(move);
  const durationMs = performance.now() - started;
  return { ...SILENCE, ...reception, notices, printed: JSON.stringify(raw) ?? "", durationMs };
}

const script = (await json(process.stdin)) as StandInScript;
const notices: string[] = [];
console.error = (...parts) => notices.push(format(...parts));
try {
  await withOwnCache(async (chunks) => {
    preloadPlugin(chunks);
    console.log(`\n${JSON.stringify(await perform(script, notices))}`);
  });
} catch (error) {
  process.stderr.write([...notices, messageOf(error)].join("\n"));
  process.exitCode = 1;
}
