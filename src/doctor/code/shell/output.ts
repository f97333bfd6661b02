// What a command writes, and where to.
import { interpreterOf } from "../../../effects/interpreters.js";
import type { Redirect } from "../../../shell/syntax.js";
import { type Print, UNKNOWN } from "../code.js";
import { textOf } from "../words.js";
import { objectLiteralAt } from "./jq-object.js";

/** Undefined is a file. */
export type Sink = Print["stream"] | "captured" | undefined;

export interface Sinks {
  readonly out: Sink;
  readonly err: Sink;
}

export const OWN_STREAMS: Sinks = { out: "stdout", err: "stderr" };

export function redirected(sinks: Sinks, redirects: readonly Redirect[]): Sinks {
  return redirects.reduce((now, { operator, descriptor = 1, target }): Sinks => {
    if (operator.startsWith("<")) return now;
    const name = `${operator === ">&" ? "&" : ""}${textOf(target)}`;
    const sink = /^(?:&2|\/dev\/stderr)$/.test(name)
      ? now.err
      : /^(?:&1|\/dev\/stdout)$/.test(name)
        ? now.out
        : undefined;
    if (operator.startsWith("&")) return { out: sink, err: sink };
    return descriptor === 1 ? { out: sink, err: now.err } : descriptor === 2 ? { out: now.out, err: sink } : now;
  }, sinks);
}

/** The filter among jq's arguments. */
export function jqFilterIn(args: readonly string[]): { filter: string; hasInput: boolean; isRaw: boolean } {
  const operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (/^--(?:arg|argjson|slurpfile|rawfile)$/.test(arg)) at += 2;
    else if (!arg.startsWith("-")) operands.push(arg);
  }
  const isOtherInput = args.some((arg) => /^-[a-zA-Z]*[nRsf]|^--(?:null-input|raw-input|slurp|version)/.test(arg));
  const isRaw = args.some((arg) => /^-[a-zA-Z]*[rj]|^--(?:raw|join)-output/.test(arg));
  return { filter: operands[0] ?? ".", hasInput: operands.length < 2 && !isOtherInput, isRaw };
}

/** Undefined for a program whose output cannot be told from its arguments. */
export function printedBy(program: string, args: readonly string[]): string | undefined {
  if (program === "echo") return `${args.filter((arg) => !/^-[neE]+$/.test(arg)).join(" ")}\n`;
  if (program === "jq") return objectLiteralAt(jqFilterIn(args).filter.trim());
  const [format, ...rest] = args;
  if (program !== "printf" || format === undefined || format === "-v") return undefined;
  return format.replace(/\\n$/, "\n").replace(/%[-\d.]*[sdbq]/g, () => rest.shift() ?? UNKNOWN);
}

/** They print nothing that is meant for anyone. */
const QUIET =
  /^(?:|\[|:|test|true|false|set|shopt|export|local|readonly|declare|unset|shift|trap|read|cd|pushd|popd|command|which|type|hash|mkdir|mktemp|touch|rm|mv|cp|sleep|date|basename|dirname|pwd|break|continue|wait)$/;
/** They complain on stderr only when they are misused. */
const FILTERS =
  /^(?:jq|cat|[ef]?grep|sed|awk|tr|cut|head|tail|wc|sort|uniq|find|git|realpath|stat|xargs|python3?|node)$/;

/** The hook's own streams that a command may write to, where its output cannot be worked out. */
export function mayPrintTo(program: string, args: readonly string[], { out, err }: Sinks): ("stdout" | "stderr")[] {
  if (QUIET.test(program) || (program === "exec" && args.length === 0)) return [];
  const isMute = /grep$/.test(program) && args.some((arg) => /^-\w*q/.test(arg));
  const isFilter = FILTERS.test(program) && (out === "captured" || !interpreterOf(program));
  return [isMute ? undefined : out, isFilter ? undefined : err].filter(
    (sink) => sink === "stdout" || sink === "stderr",
  );
}
