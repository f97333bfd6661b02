import type { Machine } from "./machine.js";
import { inside, split, type Token } from "./token.js";
import { tagged, type Value } from "./value.js";

/** `header` is what stands between `class` and its block: the name, then the bases. */
export function defineClass(machine: Machine, header: readonly Token[], body: readonly Token[]): Value {
  const [name, ...rest] = header;
  const bases = rest
    .flatMap((token) => (token.kind === "group" ? token.tokens : token))
    .filter(({ kind, text }) => kind === "name" && text !== "extends" && text !== "object")
    .map(({ text }) => tagged(machine.lookUp(text)));
  const inherited = bases.flatMap((base) => (base?.kind === "record" ? [...base.fields] : []));
  const own = machine.collect(() =>
    machine.world.language === "javascript" ? members(machine, body) : machine.run(body),
  );
  machine.world.budget.spend(inherited.length);
  // A library's base class, such as a test case or a request handler, calls methods itself.
  if (bases.some((base) => base?.kind !== "record")) for (const member of own.keys()) machine.uncalled.mention(member);
  const value: Value = { kind: "record", fields: new Map([...inherited, ...own]), isClass: true };
  for (const member of own.values()) machine.classes.set(member, value);
  if (name) machine.set(name.text, value);
  return value;
}

function members(machine: Machine, body: readonly Token[]): void {
  for (const tokens of split(body, ";")) {
    if (tokens.some(({ text }) => text === "=")) machine.run(tokens);
    for (const [at, { kind, text }] of tokens.entries()) {
      if (kind === "name" && tokens[at + 1]?.text === "(" && tokens[at + 2]?.text === "{")
        machine.declare(text, machine.define(inside(tokens[at + 1]), inside(tokens[at + 2])));
    }
  }
}
