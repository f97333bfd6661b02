import { commandsIn, nodesIn } from "../../../shell/commands.js";
import type { Node, SimpleCommand } from "../../../shell/syntax.js";
import { programOf, textOf } from "../words.js";

/** With these, a subshell's status may still end the script, or a pipeline's end is no subshell. */
const HEEDS_STATUS = /\$\?|PIPESTATUS|\bset -\w*e|errexit|lastpipe|\btrap\b|^#!.*(?:[kz]sh| -\w*e)/;

/** Each `exit 2` that ends only a subshell, after which the script goes on. `whole` is the script's text. */
export function exitsOfSubshells(body: Node, whole: string): SimpleCommand[] {
  if (HEEDS_STATUS.test(whole)) return [];
  return nodesIn(body)
    .flatMap((node) => (node.kind === "sequence" ? node.items.slice(0, -1) : []))
    .filter(({ kind }) => kind === "pipeline" || kind === "subshell")
    .flatMap(commandsIn)
    .filter((command) => programOf(command) === "exit" && command.words.slice(1).map(textOf).join() === "2");
}
