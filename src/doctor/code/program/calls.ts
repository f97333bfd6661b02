// What a call does: of the program's own functions, of a library's, and of the methods of values.
import type { Trail } from "../trail.js";
import { noteComparison } from "./comparisons.js";
import { type Call, callLibrary } from "./library.js";
import { anyOf, isStdin, NOT_KNOWN, nameOf, optionsOf, type Routine, STDIN, stringOf, type Value } from "./values.js";

interface Walker {
  readonly trail: Trail;
  enter(routine: Routine, call: Call): Value;
  fork(branches: readonly (() => void)[]): void;
}

export function callMethod(receiver: Value, method: string, call: Call, walker: Walker): Value {
  const [first, second] = call.args;
  if (/^startswith$/i.test(method)) noteComparison(receiver, call.args.slice(0, 1), call.mark, walker.trail, "*");
  if (method === "then" && first?.kind === "routine") return walker.enter(first, { ...call, args: [receiver] });
  if (/^(?:end|close)$/.test(stringOf(first)) && second?.kind === "routine") return walker.enter(second, call);
  if (receiver.kind === "table" && /^(?:update|setdefault)$/.test(method)) receiver.isOpen = true;
  if (isStdin(receiver) && method === "json") return { kind: "payload", path: [] };
  callBack(call, isStdin(receiver) ? STDIN : NOT_KNOWN, method === "catch", walker);
  if (isStdin(receiver) || call.args.some(isStdin)) return STDIN;
  return /^(?:catch|finally|strip|trim)$/.test(method) ? receiver : NOT_KNOWN;
}

/** A function that is handed to unknown code may be called. */
function callBack(call: Call, argument: Value, isMishap: boolean, walker: Walker): void {
  const isOnFailure = isMishap || /error|exception|rejection/i.test(stringOf(call.args[0]));
  for (const routine of call.args.filter((arg) => arg.kind === "routine")) {
    const run = () => {
      if (isOnFailure) walker.trail.markMishap();
      walker.enter(routine, { ...call, args: [argument] });
    };
    walker.fork([run]);
  }
}

export function callFunction(callee: Value, call: Call, walker: Walker): Value {
  const [name, [first]] = [nameOf(callee), call.args];
  const routines = optionsOf(callee).filter((each) => each.kind === "routine");
  if (routines[0]) return walker.enter(routines[0], call);
  if (callee.kind === "table") {
    const setUp = callee.fields.get("__init__") ?? callee.fields.get("constructor");
    if (setUp?.kind === "routine") walker.enter(setUp, call);
    return callee;
  }
  if (callee.kind === "resolver" && first) callee.results.push(first);
  if (name === "Promise" && first?.kind === "routine") {
    const results: Value[] = [];
    walker.enter(first, { ...call, args: [{ kind: "resolver", results }, NOT_KNOWN] });
    return anyOf(results);
  }
  const known = callLibrary(name, call, walker.trail);
  if (known) return known;
  if (name === "Object.assign" && first?.kind === "table") first.isOpen = true;
  callBack(call, NOT_KNOWN, name === "setTimeout", walker);
  const inputs = [...call.args, ...call.args.flatMap((arg) => (arg.kind === "table" ? [...arg.fields.values()] : []))];
  return inputs.some(isStdin) ? STDIN : NOT_KNOWN;
}
