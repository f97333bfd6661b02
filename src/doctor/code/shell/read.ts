import type { Script } from "../../../shell/syntax.js";
import { blanked, type Code, type Mark } from "../code.js";
import { Trail } from "../trail.js";
import { ShellFile } from "./file.js";
import { exitsOfSubshells } from "./subshells.js";
import { unsetVariablesIn } from "./variables.js";
import { ShellWalker } from "./walker.js";

export function readShell(whole: string, { body, errors }: Script, script?: Mark["script"]): Code {
  // The syntax tree keeps no comments. Those that fill a line can be told without it.
  const text = whole.replace(/^[ \t]*#.*/gm, blanked);
  const trail = new Trail();
  new ShellWalker(trail, text, script).run(body);
  const [error] = errors;
  if (error && script) {
    const mark = {
      text: error.rest.split("\n", 1)[0] ?? "",
      script,
      offset: Math.max(0, whole.lastIndexOf(error.rest)),
    };
    trail.flaws.push({ kind: "syntax", mark });
  }
  for (const { place } of exitsOfSubshells(body, whole))
    trail.flaws.push({ kind: "exit-of-subshell", mark: new ShellFile(text, script).markOf("exit 2", place?.line) });
  const variables = unsetVariablesIn(body, text, script);
  return { text, script, language: "shell", shell: body, ...trail.facts(), variables };
}
