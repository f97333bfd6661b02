// The values of what stands between quotes or brackets.
import type { Arguments, Machine } from "./machine.js";
import { comprehension } from "./statements.js";
import { type Part, split, type Token } from "./token.js";
import { itemsOf, tagged, textOf, type Value } from "./value.js";

/** What follows the name of a named argument, besides `:`. */
const KEY_MARK = { python: "=", javascript: ":", perl: "=>", ruby: "=>" };

export function interpolated(machine: Machine, parts: readonly Part[]): string {
  const { language } = machine.world;
  const written = (value: Value) => (language === "perl" ? itemsOf(value).map(textOf).join(" ") : textOf(value));
  const text = (part: Part) =>
    typeof part === "string" ? part : written(machine.weigh(machine.run(split(part, "!")[0] ?? [])));
  return machine.weigh(parts.map(text).join(""));
}

/** A block, a record, a list or a value in parentheses. */
export function valueOfGroup(machine: Machine, opener: string, tokens: readonly Token[]): Value {
  const { language } = machine.world;
  const start = tokens.findIndex(({ text }) => text !== ";");
  const isPythonBlock = language === "python" && start > 0;
  const isShorthand = language === "javascript" && (tokens[start + 1]?.text ?? ",") === ",";
  const isRecord =
    !isPythonBlock && (isShorthand || tokens.length === 0 || /^(?::|=>)$/.test(tokens[start + 1]?.text ?? ""));
  if (opener === "{" && !isRecord) return machine.run(tokens);
  const { args, named } = argumentsIn(machine, tokens, opener === "{");
  if (opener === "{") return { kind: "record", fields: named };
  if (opener === "(" && args.length === 1 && tokens.at(-1)?.text !== ",") return args[0];
  return language === "python" && opener === "[" && tokens.some(({ text }) => text === "for") ? args[0] : args;
}

export function argumentsIn(machine: Machine, tokens: readonly Token[], isRecord = false): Arguments {
  const { language } = machine.world;
  machine.world.budget.spend(tokens.length);
  const given: Arguments = { args: [], named: new Map() };
  const loop = language === "python" ? tokens.findIndex(({ text }) => text === "for") : -1;
  if (loop > 0) return { ...given, args: [comprehension(machine, tokens.slice(0, loop), tokens.slice(loop))] };
  for (const piece of split(
    tokens.filter(({ text }) => text !== ";"),
    ",",
  )) {
    const [key, mark] = piece;
    const keyed = mark?.text === ":" || mark?.text === KEY_MARK[language];
    if (key && keyed && key.text !== "lambda") {
      given.named.set(key.text || textOf(machine.run([key])), machine.run(piece.slice(2)));
      continue;
    }
    const value = machine.run(piece);
    // A callback runs whether or not it has a name.
    const callback = tagged(value);
    if (callback?.kind === "routine") machine.uncalled.add(callback);
    if (language === "javascript" && isRecord && key?.kind === "name" && !mark) given.named.set(key.text, value);
    if (key?.text === "*" && mark?.text === "*") {
      const record = tagged(value);
      if (record?.kind === "record") for (const [name, field] of record.fields) given.named.set(name, field);
      continue;
    }
    const spreads = language === "perl" || key?.text === "*" || key?.text === "...";
    for (const item of spreads ? itemsOf(machine.weigh(value)) : [value]) given.args.push(item);
  }
  return given;
}
