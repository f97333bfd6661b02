// A process that stands in for an agent: it loads a plugin file, plays one move, and prints what came of it.
import { json } from "node:stream/consumers";
import { format } from "node:util";
import { messageOf } from "../../../model/errors.js";
import { readText } from "../../../store/read.js";
import { SILENCE } from "../player.js";
import { dshStandIn } from "./dsh.js";
import { openclawStandIn } from "./openclaw.js";
import { opencodeStandIn } from "./opencode.js";
import type { Script } from "./stand-in.js";

const STAND_INS = { opencode: opencodeStandIn, dsh: dshStandIn, openclaw: openclawStandIn };

const { agent, file, move, ...scene } = (await json(process.stdin)) as Script;
const notices: string[] = [];
console.error = (...parts) => notices.push(format(...parts));
try {
  // As text, since the project's package.json may tell Node that a .js file is no module. The agents pay no heed.
  const exports = await import(`data:text/javascript,${encodeURIComponent(readText(file) ?? "")}`);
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
