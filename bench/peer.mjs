import path from "node:path";
import { folderOf, install } from "../test/live/programs.mjs";

/** Node's arguments for the hook of cc-safety-net, the guard that ours is compared with. Installs it if need be. */
export function peerHook(agent) {
  install("cc-safety-net");
  const program = path.join(folderOf("cc-safety-net"), "node_modules/cc-safety-net/dist/bin/cc-safety-net.js");
  return [program, "hook", agent === "codex" ? "--codex" : "--coding-cli"];
}
