import type { Action, ScriptSetting } from "../action.js";
import type { Budget } from "../budget.js";
import { baseName, HOLE, parentOf } from "../partial-text.js";
import type { Call } from "./calls.js";
import { clientCall } from "./clients.js";
import type { ScriptDialect } from "./dialects.js";
import { methodOf } from "./methods.js";
import { PREDEFINED } from "./predefined.js";
import { requestCall } from "./requests.js";
import { Uncalled } from "./routines.js";
import { indexOf, inside, split, type Token } from "./token.js";
import { fieldsOf, INERT, itemsOf, library, type Routine, tagged, textOf, type Value } from "./value.js";

const LONGEST_DOTTED_NAME = 200;

export interface Arguments {
  readonly args: Value[];
  readonly named: Map<string, Value>;
}

interface World extends ScriptDialect {
  readonly setting: ScriptSetting;
  readonly actions: Action[];
  readonly budget: Budget;
  /** Which value a conditional gives. A script that has one is followed once each way. */
  readonly takesFirst: boolean;
  readonly run: (machine: Machine, tokens: readonly Token[]) => Value;
}

const CONSTANTS = new Set(["true", "false", "True", "False"]);
/** These only lead back to their owner, as in `fs.promises`. */
const ALIASES = new Set(["promises", "default", "posix"]);
const ENVIRONMENTS = new Set(["os.environ", "process.env", "Bun.env", "ENV", "$ENV"]);

/** The state of a script as it is followed: its variables and routines, and what it has done. */
export class Machine {
  readonly variables = new Map<string, Value>();
  /** Modules whose names can be used bare. */
  readonly opened = new Set<string>();
  readonly uncalled = new Uncalled();
  /** The class of each method. */
  readonly classes = new Map<Value, Value>();
  hasChosen = false;
  /** A decorator stands before the next routine, and may call it. */
  isDecorating = false;
  /** What the running routine has returned, on any of its ways. */
  returned: Value[] = [];
  private readonly running = new Set<readonly Token[]>();
  /** For each running routine, what its variables hid. */
  private readonly hidden: Map<string, Value>[] = [];
  private place: Extract<Action, { kind: "at" }> = { kind: "at", line: 1, isDoubtful: false };

  constructor(readonly world: World) {}

  /** What `work` does is told as standing at `line`. */
  at<Result>(line: number, isDoubtful: boolean, work: () => Result): Result {
    const { actions } = this.world;
    const outer = this.place;
    this.place = { kind: "at", line, isDoubtful: isDoubtful || outer.isDoubtful };
    const count = actions.push(this.place);
    const result = work();
    this.place = outer;
    if (actions.length === count) actions.pop();
    else actions.push(outer);
    return result;
  }

  run(tokens: readonly Token[]): Value {
    return this.world.run(this, tokens);
  }

  choose(first: Value, second: Value): Value {
    if (first === undefined || second === undefined) return first ?? second;
    this.hasChosen ||= first !== second;
    return this.world.takesFirst ? first : second;
  }

  /** Gives the variables that `work` sets. */
  collect(work: () => void): Map<string, Value> {
    return new Map([...this.replacedBy(work).keys()].map((name) => [name, this.variables.get(name)]));
  }

  /** Runs an `else` block, whose values are a choice against those that the block before it left. */
  otherwise(block: readonly Token[]): void {
    for (const [name, earlier] of this.replacedBy(() => this.run(block))) {
      const later = this.variables.get(name);
      if (typeof earlier === "string" && typeof later === "string") this.set(name, this.choose(later, earlier));
    }
  }

  /** What the variables that `work` sets held before. */
  private replacedBy(work: () => void): Map<string, Value> {
    const [outer, inner] = [this.hidden.at(-1), new Map<string, Value>()];
    this.hidden.push(inner);
    work();
    this.hidden.pop();
    for (const [name, value] of inner) if (outer && !outer.has(name)) outer.set(name, value);
    return inner;
  }

  lookUp(name: string): Value {
    this.uncalled.mention(name);
    return this.held(name);
  }

  private held(name: string): Value {
    const value = this.variables.get(name);
    if (value !== undefined || this.variables.has(name)) return value;
    if (CONSTANTS.has(name)) return name;
    const opened = this.opened.size > 0 ? this.fromOpened(name) : undefined;
    return opened ?? this.libraryValue(name.includes("::") ? name.replaceAll("::", ".") : name);
  }

  private fromOpened(name: string): Value {
    for (const module of this.opened) {
      this.world.budget.spend();
      if (this.world.library.has(`${module}.${name}`)) return library(`${module}.${name}`);
    }
    return undefined;
  }

  private libraryValue(name: string): Value {
    return (
      PREDEFINED.get(name)?.(this.world.setting) ?? (name.length > LONGEST_DOTTED_NAME ? undefined : library(name))
    );
  }

  /** Assigns to a name or a destructuring pattern. */
  bind(pattern: readonly Token[], value: Value): void {
    this.world.budget.spend(pattern.length);
    const targets = pattern.length > 1 ? split(pattern, ",") : [];
    if (targets.length > 1) {
      for (const [index, target] of targets.entries())
        this.bind(target, Array.isArray(value) ? value[index] : undefined);
      return;
    }
    const target = pattern.find(({ kind, text }) => kind !== "operator" && !this.world.prefixes.has(text));
    if (target?.kind === "name") this.set(target.text, value);
    else if (target?.text === "{")
      for (const field of split(inside(target), ","))
        this.bind(field[1]?.text === ":" ? field.slice(2) : field, this.member(value, field[0]?.text ?? ""));
    else if (target)
      for (const [index, item] of split(inside(target), ",").entries()) this.bind(item, itemsOf(value)[index]);
  }

  set(name: string, value: Value): void {
    const hidden = this.hidden.at(-1);
    const isMarked = name[0] === "@";
    const isField = isMarked && this.world.language === "ruby";
    if (hidden && !isField && !hidden.has(name)) hidden.set(name, this.held(name));
    this.variables.set(name, value);
    // Perl reads an element of `@list` as `$list[0]`.
    if (isMarked) this.variables.set(`$${name.slice(1)}`, value);
  }

  member(owner: Value, name: string): Value {
    this.uncalled.mention(name);
    if (Array.isArray(owner)) return /^-?\d+$/.test(name) ? owner.at(Number(name)) : undefined;
    if (typeof owner === "string") {
      this.world.budget.spendOnText(owner.length);
      if (name === "parent") return parentOf(owner);
      return name === "name" ? baseName(owner) : name === "path" ? owner : undefined;
    }
    if (owner?.kind === "record") return owner.fields.get(name);
    if (owner?.kind !== "library") return owner?.kind === "inert" ? INERT : undefined;
    if (ENVIRONMENTS.has(owner.name) && name !== "get" && name !== "fetch") return this.environment(name);
    return ALIASES.has(name) ? owner : this.libraryValue(`${owner.name}.${name}`);
  }

  environment(name: string): string | undefined {
    return this.world.setting.variable(name) ?? (/^(?:HOME|USERPROFILE)$/.test(name) ? "~" : undefined);
  }

  define(parameters: readonly Token[], body: readonly Token[]): Routine {
    const routine: Routine = { kind: "routine", parameters, body };
    this.uncalled.add(routine);
    return routine;
  }

  declare(name: string, routine: Routine): void {
    this.set(name, routine);
    const isTest = this.world.setting.file !== undefined && name.startsWith("test");
    if (!this.isDecorating && !isTest) this.uncalled.holdUntilMentioned(routine, name);
    this.isDecorating = false;
  }

  finish(): void {
    this.place = { ...this.place, isDoubtful: true };
    for (const routine of this.uncalled.all()) this.invoke(routine, [], undefined, this.classes.get(routine));
  }

  invoke(callee: Value, args: Value[], named = new Map<string, Value>(), self?: Value): Value {
    const target = tagged(callee);
    if (target?.kind === "library") return this.callLibrary(target.name, { args, named });
    if (target?.kind === "record" && target.isClass) return this.instantiate(target.fields, { args, named });
    if (target?.kind !== "routine" || this.running.has(target.body)) return undefined;
    const outer = this.returned;
    this.returned = [];
    this.uncalled.noteCall(target);
    this.running.add(target.body);
    this.hidden.push(new Map());
    if (self) for (const name of ["self", "this", "cls"]) this.set(name, self);
    this.bindParameters(target.parameters, { args, named });
    const last = this.run(target.body);
    const results = this.returned.filter((value) => value !== undefined && tagged(value)?.kind !== "library");
    this.hidden.pop()?.forEach((value, name) => void this.variables.set(name, value));
    this.running.delete(target.body);
    this.returned = outer;
    return results.length > 0 ? this.choose(results.at(-1), results[0]) : last;
  }

  private bindParameters(list: readonly Token[], { args, named }: Arguments): void {
    const { language } = this.world;
    if (language === "perl") this.set("@_", args);
    if (language === "perl" || language === "ruby") this.set(language === "perl" ? "$_" : "_1", args[0]);
    let index = 0;
    for (const parameter of split(list, ",")) {
      const first = parameter[0]?.text ?? "";
      if (first === "self" || first === "cls") continue;
      if (parameter[1]?.text === "*") this.bind(parameter, { kind: "record", fields: named });
      else if (first === "*" || first === "...") this.bind(parameter, args.slice(index));
      else this.bind(parameter, args[index] ?? named.get(first) ?? this.defaultOf(parameter));
      index++;
    }
  }

  private defaultOf(parameter: readonly Token[]): Value {
    const equals = indexOf(parameter, "=");
    return equals > 0 ? this.run(parameter.slice(equals + 1)) : undefined;
  }

  private instantiate(fields: ReadonlyMap<string, Value>, { args, named }: Arguments): Value {
    this.world.budget.spend(fields.size);
    const instance: Value = { kind: "record", fields: new Map([...fields, ...named]) };
    this.invoke(fields.get("__init__") ?? fields.get("constructor") ?? fields.get("initialize"), args, named, instance);
    return instance;
  }

  invokeMethod(owner: Value, name: string, given: Arguments): Value {
    const target = tagged(owner);
    if (target?.kind === "inert") return INERT;
    const fields = fieldsOf(owner, name);
    if (fields) return this.weigh(fields);
    if (name === "then") return this.invoke(given.args[0], [owner]);
    const method = this.member(owner, name);
    if (target?.kind === "library") return this.invoke(method, given.args, given.named);
    if (target?.kind === "record") {
      if (method) return this.invoke(method, given.args, given.named, owner);
      if (name === "get") return this.member(owner, textOf(given.args[0])) ?? given.args[1];
      return name === "new" ? this.invoke(owner, given.args, given.named) : undefined;
    }
    const own = owner === undefined ? this.variables.get(name) : undefined;
    if (tagged(own)?.kind === "routine") return this.invoke(own, given.args, given.named);
    return methodOf(owner, name)?.(this.call(given, owner));
  }

  private callLibrary(name: string, given: Arguments): Value {
    const { language, library } = this.world;
    const handler =
      library.get(language === "javascript" ? name.replace(/Sync$/, "") : name) ??
      requestCall(name) ??
      clientCall(name);
    return handler?.(this.call(given));
  }

  private call({ args, named }: Arguments, owner?: Value): Call {
    this.weigh(owner);
    for (const value of args) this.weigh(value);
    for (const value of named.values()) this.weigh(value);
    const isGiven = (name: string) => named.has(name) || args.some((arg) => hasField(arg, name));
    // A script's helper is handed its folder by callers that are not followed, so that folder is not the current one.
    const unknownFolder = (name: string) =>
      name === "cwd" && this.world.setting.file && isGiven(name) ? HOLE : undefined;
    const option = (name: string) => named.get(name) ?? fieldIn(args, name) ?? unknownFolder(name);
    return {
      machine: this,
      args,
      option,
      arg: (index, ...names) => names.map(option).find((value) => value !== undefined) ?? args[index],
      emit: (action) => void this.world.actions.push(action),
    };
  }

  /** Charges for a value's size. */
  weigh<T extends Value>(value: T): T {
    const { budget } = this.world;
    if (Array.isArray(value)) for (const item of value) budget.spendOnText(textOf(item).length);
    else budget.spendOnText(textOf(value).length);
    return value;
  }
}

function hasField(value: Value, name: string): boolean {
  const record = tagged(value);
  return record?.kind === "record" && record.fields.has(name);
}

/** A field of the first options object that has it. */
function fieldIn(args: readonly Value[], name: string): Value {
  const record = tagged(args.find((arg) => hasField(arg, name)));
  return record?.kind === "record" ? record.fields.get(name) : undefined;
}
