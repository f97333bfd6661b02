import type { Action } from "../action.js";
import { programActions } from "../cmd/programs.js";
import { slashed } from "../cmd/words.js";
import { plain, scriptAction } from "../partial-text.js";

/** Outside Windows these names are the POSIX programs, and their flags give them away. */
const POSIX_CALL = /^(?:rm|cp|mv|mkdir|cat|tee) (?:.* )?-(?:[rR]f|f[rR]|rfv|-\w+|[apn])(?: |$)/;
const CMD_CALL = /^(?:rd|rmdir|del|erase|copy|move) (?:.* )?(?:\/[sqfy])+(?: |$)/i;

/** What a call means if it is written for the POSIX shell or cmd, under a name that is also a cmdlet's alias. */
export function foreignActions(argv: readonly string[]): Action[] | undefined {
  const line = argv.join(" ");
  if (CMD_CALL.test(line)) return programActions(["cmd", "/c", ...argv]);
  if (!POSIX_CALL.test(line)) return undefined;
  if (!/[*?]/.test(line)) return programActions(argv);
  // Only a shell expands the wildcards.
  const words = argv.map((word) => slashed(plain(word)).replace(/[\s"#$&'();<>`{|}]/g, "\\$&"));
  return [scriptAction("posix", words.join(" "))];
}
