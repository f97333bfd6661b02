import type { Action, ScriptSetting } from "../action.js";
import type { Budget } from "../budget.js";
import { baseName, HOLE, parentOf } from "../partial-text.js";
import type { Call, Library } from "./calls.js";
import { callMethod } from "./methods.js";
import { type InlineLanguage, inside, split, type Token } from "./token.js";
import { fieldsOf, INERT, itemsOf, library, type Routine, tagged, type Value } from "./value.js";

export interface Arguments {
  readonly args: Value[];
  readonly named: Map<string, Value>;
}

interface Surroundings {
  readonly language: InlineLanguage;
  readonly library: Library;
  readonly setting: ScriptSetting;
  readonly actions: Action[];
  readonly budget: Budget;
  readonly run: (machine: Machine, tokens: readonly Token[]) => Value;
}

const CONSTANT = /^(?:true|false|True|False)$/;
const ENVIRONMENT = /^(?:os\.environ|process\.env|Bun\.env|\$?ENV)$/;

/** The state of a script as it is followed: its variables and routines, and what it has done. */
export class Machine {
  readonly variables = new Map<string, Value>();
  /** Modules whose names can be used bare. */
  readonly opened = new Set<string>();
  private readonly uncalled = new Map<readonly Token[], Routine>();
  private readonly called = new Set<readonly Token[]>();
  private readonly running = new Set<readonly Token[]>();
  /** For each running routine, what its variables hid. */
  private readonly hidden: Map<string, Value>[] = [];

  constructor(readonly world: Surroundings) {}

  run(tokens: readonly Token[]): Value {
    return this.world.run(this, tokens);
  }

  lookUp(name: string): Value {
    if (this.variables.has(name)) return this.variables.get(name);
    if (CONSTANT.test(name)) return name;
    for (const module of this.opened) {
      this.world.budget.spend();
      if (this.world.library.has(`${module}.${name}`)) return library(`${module}.${name}`);
    }
    return this.libraryValue(name.replaceAll("::", "."));
  }

  private libraryValue(name: string): Value {
    const { args } = this.world.setting;
    if (/^(?:sys|process)\.argv$/.test(name)) return [undefined, ...args];
    if (/^(?:[$@]?ARGV|Deno\.args)$/.test(name)) return [...args];
    if (name === "sys.executable") return "python3";
    if (name === "process.execPath") return "node";
    if (name === "__dirname") return ".";
    if (name === "os.sep" || name === "path.sep") return "/";
    return name.length > 200 ? undefined : library(name);
  }

  /** Assigns to a name or a destructuring pattern. */
  bind(pattern: readonly Token[], value: Value): void {
    this.world.budget.spend(pattern.length);
    const targets = split(pattern, ",");
    if (targets.length > 1) {
      for (const [index, target] of targets.entries())
        this.bind(target, Array.isArray(value) ? value[index] : undefined);
      return;
    }
    const target = pattern.find(({ kind, text }) => kind !== "operator" && !/^(?:const|let|var|my|our)$/.test(text));
    if (target?.kind === "name") this.set(target.text, value);
    else if (target?.text === "{")
      for (const field of split(inside(target), ","))
        this.bind(field[1]?.text === ":" ? field.slice(2) : field, this.member(value, field[0]?.text ?? ""));
    else if (target)
      for (const [index, item] of split(inside(target), ",").entries()) this.bind(item, itemsOf(value)[index]);
  }

  set(name: string, value: Value): void {
    const hidden = this.hidden.at(-1);
    if (hidden && !hidden.has(name)) hidden.set(name, this.lookUp(name));
    this.variables.set(name, value);
    // Perl reads an element of `@list` as `$list[0]`.
    if (name.startsWith("@")) this.variables.set(`$${name.slice(1)}`, value);
  }

  member(owner: Value, name: string): Value {
    if (Array.isArray(owner)) return /^-?\d+$/.test(name) ? owner.at(Number(name)) : undefined;
    if (typeof owner === "string") {
      this.world.budget.spendOnText(owner.length);
      if (name === "parent") return parentOf(owner);
      return name === "name" ? baseName(owner) : name === "path" ? owner : undefined;
    }
    if (owner?.kind === "record") return owner.fields.get(name);
    if (owner?.kind !== "library") return owner?.kind === "inert" ? INERT : undefined;
    if (ENVIRONMENT.test(owner.name) && !/^(?:get|fetch)$/.test(name)) return this.environment(name);
    return /^(?:promises|default|posix)$/.test(name) ? owner : this.libraryValue(`${owner.name}.${name}`);
  }

  environment(name: string): string | undefined {
    return this.world.setting.variable(name) ?? (/^(?:HOME|USERPROFILE)$/.test(name) ? "~" : undefined);
  }

  define(parameters: readonly Token[], body: readonly Token[]): Routine {
    const routine: Routine = { kind: "routine", parameters, body };
    if (!this.called.has(body)) this.uncalled.set(body, routine);
    return routine;
  }

  /** Callbacks and methods are called by code that we do not see, so each routine is followed at least once. */
  finish(): void {
    for (const routine of this.uncalled.values()) this.invoke(routine, []);
  }

  invoke(callee: Value, args: Value[], named = new Map<string, Value>()): Value {
    const target = tagged(callee);
    if (target?.kind === "library") return this.callLibrary(target.name, { args, named });
    if (target?.kind !== "routine" || this.running.has(target.body)) return undefined;
    this.uncalled.delete(target.body);
    this.called.add(target.body);
    this.running.add(target.body);
    this.hidden.push(new Map());
    this.set("@_", args);
    this.set(this.world.language === "perl" ? "$_" : "_1", args[0]);
    const parameters = split(target.parameters, ",").filter(([first]) => first?.text !== "self");
    for (const [index, parameter] of parameters.entries()) {
      const given = args[index] ?? named.get(parameter[0]?.text ?? "");
      this.bind(parameter, given ?? (parameter[1]?.text === "=" ? this.run(parameter.slice(2)) : undefined));
    }
    const result = this.run(target.body);
    for (const [name, value] of this.hidden.pop() ?? []) this.variables.set(name, value);
    this.running.delete(target.body);
    return result;
  }

  invokeMethod(owner: Value, name: string, given: Arguments): Value {
    const kind = tagged(owner)?.kind;
    if (kind === "inert") return INERT;
    const fields = fieldsOf(owner, name);
    if (fields) return this.weigh(fields);
    if (name === "then") return this.invoke(given.args[0], [owner]);
    if (kind === "library" || kind === "record") return this.invoke(this.member(owner, name), given.args, given.named);
    const own = owner === undefined ? this.variables.get(name) : undefined;
    if (tagged(own)?.kind === "routine") return this.invoke(own, given.args, given.named);
    return callMethod(owner, name, this.call(given, owner));
  }

  private callLibrary(name: string, given: Arguments): Value {
    const handler = this.world.library.get(name.replace(/Sync$/, ""));
    if (handler) return handler(this.call(given));
    const method = name.slice(name.lastIndexOf(".") + 1);
    return callMethod(undefined, method, this.call(given));
  }

  private call({ args, named }: Arguments, owner?: Value): Call {
    for (const value of [owner, ...args, ...named.values()]) this.weigh(value);
    const records = args.map(tagged).flatMap((value) => (value?.kind === "record" ? [value.fields] : []));
    const option = (name: string) => named.get(name) ?? records.find((fields) => fields.has(name))?.get(name);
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
    for (const item of itemsOf(value)) this.world.budget.spendOnText((typeof item === "string" ? item : HOLE).length);
    return value;
  }
}
