import type { Value } from "./value.js";

/** A `-Name`, a `-Name:value`, or a value alone. */
export interface Argument {
  readonly name?: string;
  readonly value?: Value;
}

/** Lower-case parameter names, separated by spaces. */
export interface Signature {
  readonly positional: string;
  readonly named?: string;
  readonly switches?: string;
  /** The last positional parameter takes the spare values too. */
  readonly gathers?: boolean;
}

const COMMON_SWITCHES = "force whatif confirm verbose debug passthru";
const COMMON_NAMED = "erroraction warningaction errorvariable outvariable encoding credential ea wa ev ov";
const SYNONYMS = new Map([
  ["literalpath", "path"],
  ["pspath", "path"],
  ["lp", "path"],
  ["filepath", "path"],
  ["wi", "whatif"],
  ["args", "argumentlist"],
  ["ad", "directory"],
  ["af", "file"],
]);

const words = (...lists: (string | undefined)[]) => lists.flatMap((list) => (list ? list.split(" ") : []));

/** Gives each argument to its parameter, by any prefix of the name or by position. Spare values go under `""`. */
export function bindArguments(args: readonly Argument[], signature: Signature): Map<string, Value> {
  const switches = words(signature.switches, COMMON_SWITCHES);
  const positional = words(signature.positional);
  const own = [...positional, ...switches, ...words(signature.named, COMMON_NAMED)];
  const all = [...own, ...SYNONYMS.keys()];
  const bound = new Map<string, Value>();
  const loose: Value[] = [];
  let awaiting: string | undefined;
  for (const { name, value } of args) {
    if (name !== undefined) {
      const given = name.toLowerCase();
      const full = all.includes(given) ? given : (all.find((candidate) => candidate.startsWith(given)) ?? given);
      const parameter = own.includes(full) ? full : (SYNONYMS.get(full) ?? full);
      bound.set(parameter, value ?? ["True"]);
      awaiting = value || switches.includes(parameter) ? undefined : parameter;
    } else if (awaiting) {
      bound.set(awaiting, value ?? []);
      awaiting = undefined;
    } else loose.push(value ?? []);
  }
  for (const parameter of positional) {
    if (bound.has(parameter)) continue;
    const value =
      signature.gathers && parameter === positional.at(-1) && loose.length > 1 ? loose.splice(0).flat() : loose.shift();
    if (value) bound.set(parameter, value);
  }
  return bound.set("", loose.flat());
}
