import { interpreterOf } from "../../../effects/interpreters.js";
import type { SimpleCommand } from "../../../shell/syntax.js";
import { type Mark, UNKNOWN } from "../code.js";
import { inlineCodeOf } from "../launch.js";
import { readProgram } from "../program/read.js";
import type { Trail } from "../trail.js";
import { programOf } from "../words.js";
import type { Marker } from "./file.js";
import { readJq } from "./jq.js";
import { jqFilterIn, printedBy } from "./output.js";
import { NOT_KNOWN, type ShellValue, STDIN } from "./values.js";

/** Follows the payload from standard input through `cat`, `echo`, `jq` and interpreters, and notes the fields taken. */
export class PayloadFlow {
  hasReadStdin = false;

  constructor(private readonly trail: Trail) {}

  /** Undefined where it cannot be told. */
  outputOf(
    command: SimpleCommand,
    values: readonly ShellValue[],
    input: ShellValue,
    markOf: Marker,
  ): ShellValue | undefined {
    const [program, args] = [programOf(command), values.map(({ text }) => text)];
    if (program === "cat" && args.every((arg) => arg === "-" || arg === "/dev/stdin"))
      return this.take(input, markOf("cat"));
    const printed = printedBy(program, args);
    if (program === "jq") {
      const { filter, hasInput, isRaw } = jqFilterIn(args);
      const { reads, result } = readJq(filter, hasInput ? this.take(input, markOf("jq")).field : undefined);
      const choice = filter.includes("//") || /\bif\b/.test(filter) ? {} : undefined;
      for (const { path, text } of reads) this.trail.fields.push({ path, choice, mark: markOf(text) });
      if (result) return { text: UNKNOWN, field: result, isQuoted: !isRaw };
    } else if (printed !== undefined) {
      const fields = values.filter(({ field }) => field);
      return { text: printed, field: printed.trim() === UNKNOWN ? fields[0]?.field : undefined };
    } else if (interpreterOf(program)) this.inline(command, input, markOf);
    return printed === undefined ? undefined : { text: printed };
  }

  take(input: ShellValue, mark: Mark, takesAll = true): ShellValue {
    if (input !== STDIN) return input;
    if (this.hasReadStdin) this.trail.flaws.push({ kind: "stdin-twice", mark });
    this.hasReadStdin ||= takesAll;
    this.trail.readsStdin = true;
    return { ...input };
  }

  /** Python or JavaScript that stands in the script. */
  private inline(command: SimpleCommand, input: ShellValue, markOf: Marker): void {
    const inline = inlineCodeOf(command);
    if (!inline || inline.language === "shell") return;
    const code = readProgram(inline.text, inline.language);
    const placed = <Each extends { mark: Mark }>(each: Each) => ({ ...each, mark: markOf(each.mark.text) });
    // Without stdin it got the payload in a variable or an argument, and has noted only the fields that show this.
    if (!code.readsStdin) return void this.trail.fields.push(...code.fields.map(placed));
    const mark = markOf(programOf(command));
    if (inline.isOnStdin) this.trail.flaws.push({ kind: "stdin-replaced", mark });
    const { field } = inline.isOnStdin ? NOT_KNOWN : this.take(input, mark);
    if (field)
      this.trail.fields.push(...code.fields.map((read) => placed({ ...read, path: [...field, ...read.path] })));
  }
}
