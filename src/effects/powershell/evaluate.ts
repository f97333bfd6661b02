import type { Action, ScriptSetting } from "../action.js";
import type { Budget } from "../budget.js";
import { programActions } from "../cmd/programs.js";
import { Folders } from "../folders.js";
import { fileAction, HOLE, narrowed, scriptAction, spawnAction } from "../partial-text.js";
import { type Argument, bindArguments } from "./binding.js";
import { cmdletNamed } from "./cmdlets.js";
import { callOnText, callStatic } from "./dotnet.js";
import { type Block, type Command, constant, type Node } from "./syntax.js";
import { blocks, textOf, texts, UNKNOWN, type Value } from "./value.js";
import { Variables } from "./variables.js";

/** Outside Windows these names are the POSIX programs, and their flags give them away. */
const POSIX_CALL = /^(?:rm|cp|mv|mkdir|cat|tee) (?:.* )?-(?:[rR]f|f[rR]|rfv|-\w+|[apn])(?: |$)/;
const FILE_PROPERTY = /^(?:isreadonly|attributes|(?:lastwrite|creation)time(?:utc)?)$/i;
const CMD_CALL = /^(?:rd|rmdir|del|erase) (?:.* )?\/[sq](?: |$)/i;

/** Follows every branch once, and each loop once for each known item. */
export class Evaluator {
  private readonly variables: Variables;
  private readonly functions = new Map<string, Block>();
  private readonly running = new Set<Block>();
  private readonly folders = new Folders();

  constructor(
    setting: ScriptSetting,
    private readonly actions: Action[],
    private readonly budget: Budget,
  ) {
    this.variables = new Variables(setting);
  }

  private readonly emit = (action: Action): void => {
    this.budget.spendOnText(JSON.stringify(action).length);
    this.actions.push(action);
  };

  all(nodes: readonly Node[]): Value {
    return nodes.flatMap((node) => this.value(node));
  }

  private value(node: Node, input?: Value): Value {
    const value = this.budget.nested(() => this.evaluate(node, input));
    for (const item of texts(value)) this.budget.spendOnText(item.length / 8);
    return value;
  }

  private evaluate(node: Node, input?: Value): Value {
    switch (node.kind) {
      case "text":
        return [node.parts.map((part) => (typeof part === "string" ? part : textOf(this.value(part)))).join("")];
      case "variable":
      case "splat":
        return this.variables.get(node.name);
      case "type":
      case "parameter":
        return UNKNOWN;
      case "block":
        return [node];
      case "list":
        return this.all(node.items);
      case "table":
        return [
          {
            kind: "table",
            fields: new Map(
              node.entries.map(([key, value]) => [textOf(this.value(key)).toLowerCase(), this.value(value)]),
            ),
          },
        ];
      case "redirect":
        for (const path of texts(this.value(node.target)))
          if (!/^nul$/i.test(path)) this.emit(fileAction("write", path));
        return [];
      case "member":
        return this.member(node.owner, textOf(this.value(node.name)).toLowerCase(), node.args ?? []);
      case "operation":
        return node.rest.reduce(
          (left, [operator, right]) => this.operate(left, operator, this.value(right)),
          this.value(node.first),
        );
      case "pipeline":
        return node.stages.reduce<Value | undefined>((piped, stage) => this.value(stage, piped), undefined) ?? [];
      case "assignment":
        return this.assign(
          node.target,
          node.appends ? this.operate(this.value(node.target), "+", this.value(node.value)) : this.value(node.value),
        );
      case "foreach": {
        const items = this.value(node.items);
        return (items.length > 0 ? items : UNKNOWN).flatMap((item) => [
          ...this.assign(node.variable, [item]),
          ...this.enter(node.body),
        ]);
      }
      case "function":
        this.functions.set(node.name.toLowerCase(), node.body);
        return [];
      case "param":
        return this.all(
          node.declarations.filter(
            (item) =>
              item.kind === "assignment" && item.target.kind === "variable" && !this.variables.has(item.target.name),
          ),
        );
      case "control":
        return node.parts.flatMap((part) => (part.kind === "block" ? this.enter(part) : this.test(part)));
      case "command":
        return this.command(node, input);
    }
  }

  private enter(node: Node): Value {
    return node.kind === "block" ? this.all(node.statements) : [];
  }

  /** After a comparison, a variable that stood for every listed file stands for only some. */
  private test(condition: Node): Value {
    this.value(condition);
    const statement = condition.kind === "list" ? condition.items[0] : undefined;
    const comparison = statement?.kind === "pipeline" ? statement.stages[0] : undefined;
    let subject = comparison?.kind === "operation" ? comparison.first : undefined;
    while (subject?.kind === "member") subject = subject.owner;
    return subject?.kind === "variable" ? this.assign(subject, texts(this.value(subject)).map(narrowed)) : [];
  }

  private assign(target: Node, value: Value): Value {
    if (target.kind === "variable") this.variables.set(target.name, value);
    if (target.kind === "member" && FILE_PROPERTY.test(constant(target.name) ?? ""))
      for (const path of texts(this.value(target.owner))) this.emit(fileAction("write", path));
    if (target.kind === "list")
      for (const [index, item] of target.items.entries()) this.assign(item, value.slice(index, index + 1));
    return [];
  }

  private operate(left: Value, operator: string, right: Value): Value {
    this.budget.spend(left.length);
    if (operator === "+")
      return left.length === 1 && right.length === 1 ? [textOf(left) + textOf(right)] : [...left, ...right];
    if (operator !== "-f" && operator !== "-join") return UNKNOWN;
    const values = texts(right);
    this.budget.spendOnText((operator === "-f" ? textOf(left).split("{").length : left.length) * textOf(right).length);
    if (operator === "-join") return [texts(left).join(textOf(right))];
    return [textOf(left).replace(/\{(\d+)\}/g, (_, index: string) => values[Number(index)] ?? HOLE)];
  }

  private member(owner: Node, name: string, argumentNodes: readonly Node[]): Value {
    const values = argumentNodes.map((node) => this.value(node));
    const args = values.map(textOf);
    if (owner.kind === "type")
      return callStatic(owner.name.toLowerCase(), name, args, this.emit, (variable) => this.variables.get(variable));
    const items = this.value(owner);
    if (/^-?\d+$/.test(name)) return [items.at(Number(name)) ?? HOLE];
    if (name === "where") return texts(items).map(narrowed);
    return items.flatMap((item) => {
      if (name === "foreach") return blocks(values[0]).flatMap((block) => this.runWith(block, [item]));
      if (typeof item === "string") return [callOnText(item, name, args, this.emit)];
      return item.kind === "table"
        ? (item.fields.get(name) ?? UNKNOWN)
        : this.call(
            item,
            values.map((value) => ({ value })),
          );
    });
  }

  private readonly runWith = (block: Block, item: Value = UNKNOWN): Value =>
    this.variables.within(
      new Map([
        ["_", item],
        ["psitem", item],
      ]),
      () => this.budget.nested(() => this.enter(block)),
    );

  private call(block: Block, args: readonly Argument[], input?: Value): Value {
    if (this.running.has(block)) return UNKNOWN;
    const declared = block.statements.flatMap((statement) =>
      statement.kind === "param" ? statement.declarations : [],
    );
    const names = declared
      .map((item) => (item.kind === "assignment" ? item.target : item))
      .map((item) => (item.kind === "variable" ? item.name.toLowerCase() : ""));
    this.budget.spend(names.length * (args.length + 1));
    const bound = bindArguments(args, { positional: names.join(" ") });
    this.running.add(block);
    const result = this.variables.within(bound.set("args", bound.get("") ?? []), () => this.runWith(block, input));
    this.running.delete(block);
    return result;
  }

  private argument(node: Node): Argument[] {
    if (node.kind === "parameter") return [{ name: node.name, value: node.value && this.value(node.value) }];
    const value = this.value(node);
    if (node.kind !== "splat") return node.kind === "redirect" ? [] : [{ value }];
    return value.flatMap((item): Argument[] =>
      typeof item !== "string" && item.kind === "table"
        ? [...item.fields].map(([name, value]) => ({ name, value }))
        : [{ value: [item] }],
    );
  }

  private command(node: Command, input?: Value): Value {
    const callee = this.value(node.name);
    const args = node.args.flatMap((item) => this.argument(item));
    const name = textOf(callee)
      .toLowerCase()
      .replace(/^microsoft\.powershell\.\w+\\/, "");
    const block = blocks(callee)[0] ?? this.functions.get(name);
    if (block) return this.call(block, args, input);
    if (node.sourced && /[./\\]/.test(name)) this.emit(fileAction("read", textOf(callee)));
    const argv = [
      textOf(callee),
      ...args.flatMap(({ name, value }) => (name ? [`-${name}${value ? `:${textOf(value)}` : ""}`] : texts(value))),
    ];
    const previews = args.some(
      ({ name = "", value = ["True"] }) => /^(?:wi|wh(?:a|at|ati|atif)?)$/i.test(name) && textOf(value) === "True",
    );
    const cmdlet = POSIX_CALL.test(argv.join(" ")) ? undefined : cmdletNamed(name);
    if (CMD_CALL.test(argv.join(" ")))
      this.emit(scriptAction("cmd", argv.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ")));
    else if (cmdlet) {
      const literal = args.some(({ name = "" }) => /^(?:lp|li(?:t\w*)?|pspath)$/i.test(name));
      const emit = previews ? () => {} : this.emit;
      const spend = (steps: number) => this.budget.spend(steps);
      return (
        cmdlet.run({
          bound: bindArguments(args, cmdlet),
          literal,
          input,
          emit,
          run: this.runWith,
          spend,
          folders: this.folders,
        }) ?? UNKNOWN
      );
    } else if (name.includes("-") && previews) return UNKNOWN;
    else this.spawn(argv, args, input);
    return UNKNOWN;
  }

  private spawn(argv: readonly string[], args: readonly Argument[], input?: Value): void {
    const given = args.flatMap(({ value }) => blocks(value));
    for (const block of given) this.call(block, []);
    const stdin = input && texts(input).join("\n");
    for (const action of given.length > 0 ? [spawnAction(argv)] : programActions(argv, undefined, stdin))
      this.emit(action);
  }
}
