// A process that stands in for an agent: it loads a plugin file, plays one move, and prints what came of it.
import { json } from "node:stream/consumers";
import { format } from "node:util";
import { dshStandIn } from "../agents/dsh/stand-in.js";
import { SILENCE } from "../agents/move.js";
import { openclawStandIn } from "../agents/openclaw/stand-in.js";
import { opencodeStandIn } from "../agents/opencode/stand-in.js";
import type { Script } from "../agents/stand-in.js";
import { messageOf } from "../model/errors.js";

const STAND_INS = { opencode: opencodeStandIn, dsh: dshStandIn, openclaw: openclawStandIn };

const { agent, source, move, ...scene } = (await json(process.stdin)) as Script;
const notices: string[] = [];
console.error = (...parts) => notices.push(format(...parts));
try {
  // As text, since the project's package.json may tell Node that a .js file is no module. The agents pay no heed.
  const exports = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  const play = await STAND_INS[agent](exports, scene);
  const started = performance.now();
  const { raw, ...reading } = await play(move);
  const durationMs = performance.now() - started;
  console.log(
    `\n${JSON.stringify({ ...SILENCE, ...reading, notices, printed: JSON.stringify(raw) ?? "", durationMs })}`,
  );
} catch (error) {
  process.stderr.write([...notices, messageOf(error)].join("\n"));
  process.exitCode = 1;
}
