import type { Span } from "../../../documents/lines.js";
import { type Mark, UNKNOWN } from "../code.js";
import type { Trail } from "../trail.js";
import { callFunction, callMethod } from "./calls.js";
import { noteComparison } from "./comparisons.js";
import { Exits, type Outcome } from "./exits.js";
import { type Call, EXIT, RAISES_EXIT } from "./library.js";
import { readMember } from "./members.js";
import type { Expression, Program, Statement } from "./syntax.js";
import {
  Assignments,
  anyOf,
  isStdin,
  markIn,
  mayBeRefusal,
  NOT_KNOWN,
  nameOf,
  optionsOf,
  plain,
  type Routine,
  type SourceFile,
  STDIN,
  stringOf,
  type Table,
  table,
  type Value,
} from "./values.js";

/** A module of the hook's own. `missing` if the name is of such a one, and no file has it. */
export type Importer = (name: string, from: SourceFile) => (SourceFile & { program: Program }) | "missing" | undefined;

interface Frame {
  readonly scope: Table;
  readonly file: SourceFile;
  readonly returns: Outcome[];
}

const MOST_STEPS = 200_000;
const DEEPEST_CALL = 12;

/** Follows a program through every branch, with what is known of its values, and notes on the trail what it does. */
export class ProgramWalker {
  /** The names that were used and never defined, each where it first stands in the program's own file. */
  readonly globals = new Map<string, Mark>();
  /** How often it called anything but `require`. */
  calls = 0;

  private readonly assignments = new Assignments();
  private readonly modules = new Map<string, Value>();
  private readonly routines = new Map<Expression, Routine>();
  private readonly entered = new Set<Expression>();
  private readonly running: Expression[] = [];
  private readonly exits: Exits;
  /** The `try` statements whose bodies are running. */
  private readonly attempts: Extract<Statement, { kind: "try" }>[] = [];
  private steps = 0;
  private frame: Frame;

  constructor(
    readonly trail: Trail,
    private readonly main: SourceFile,
    private readonly importer: Importer,
  ) {
    this.frame = { scope: table(), file: main, returns: [] };
    this.exits = new Exits(trail);
  }

  run({ body }: Program): void {
    const { trail } = this;
    this.within(this.frame, () => this.block(body));
    const last = trail.way;
    // What no call was seen to reach may be reached through a table or a decorator.
    for (const routine of this.routines.values()) {
      if (this.entered.has(routine.node) || routine.file !== this.main) continue;
      const [calls, mark] = [this.calls, this.markOf(routine.node)];
      trail.way = { prints: [], others: [] };
      for (const stream of ["stdout", "stderr"] as const) trail.mayPrint(stream, mark);
      this.enter(routine, { args: routine.node.params.map(() => NOT_KNOWN), named: {}, mark });
      this.calls = calls;
    }
    trail.way = last;
    // What was not followed may do anything.
    if (this.steps > MOST_STEPS) trail.readsStdin = true;
    this.exits.atEndOfProgram();
  }

  get definesRoutines(): boolean {
    return this.routines.size > 0;
  }

  private markOf(span: Span): Mark {
    return markIn(this.frame.file, span);
  }

  private block(body: readonly Statement[]): void {
    for (const statement of body) if (this.trail.way) this.statement(statement);
  }

  private statement(node: Statement): void {
    const { trail } = this;
    if (node.kind === "choice") {
      for (const test of node.tests) this.evaluate(test);
      this.fork(
        node.branches.map((branch) => () => this.block(branch)),
        node.isTotal,
      );
    } else if (node.kind === "try") {
      const attempt = () => {
        this.attempts.push(node);
        this.block(node.body);
        this.attempts.pop();
      };
      const handlers = node.handlers.map((handler) => () => {
        trail.markMishap();
        this.block(handler);
      });
      this.fork([attempt, ...handlers], true);
    } else if ("start" in node) {
      const value = this.evaluate(node);
      if (node.kind === "call" && this.running.length === 0 && mayBeRefusal(value))
        trail.flaws.push({ kind: "code-returned", mark: this.markOf(node) });
    } else {
      const value = node.value ? this.evaluate(node.value) : plain(null);
      if (node.kind === "return" && trail.way) this.frame.returns.push({ value, way: trail.way });
      trail.way = undefined;
    }
  }

  fork(branches: readonly (() => void)[], isTotal = false): void {
    const changes: ReturnType<Assignments["apart"]>[] = [];
    this.trail.fork(
      branches.map((branch) => () => void changes.push(this.assignments.apart(branch))),
      isTotal,
    );
    this.assignments.merge(changes.flat());
  }

  private evaluate(node: Expression): Value {
    if (++this.steps > MOST_STEPS) return NOT_KNOWN;
    const { scope, file } = this.frame;
    switch (node.kind) {
      case "literal":
        return plain(node.value);
      case "name":
        return this.scopeOf(node.name)?.fields.get(node.name) ?? this.global(node.name, node);
      case "member":
        return this.member(this.evaluate(node.object), this.evaluate(node.key), node);
      case "call":
        return this.call(node);
      case "object":
        return this.object(node.entries);
      case "either":
        return this.either(node);
      case "function": {
        const routine: Routine = { kind: "routine", node, scope, file };
        this.routines.set(node, routine);
        return routine;
      }
      case "class": {
        const methods = table(scope);
        this.within({ scope: methods, file, returns: [] }, () => this.block(node.body));
        const self = table();
        for (const [name, value] of methods.fields)
          self.fields.set(name, value.kind === "routine" ? { ...value, scope, self } : value);
        return self;
      }
      case "import":
        return this.load(node.module, node);
      case "assign": {
        const value = this.evaluate(node.value);
        this.assign(node.target, value, node.declares);
        return value;
      }
      default: {
        const parts = node.parts.map((part) => this.evaluate(part));
        if (node.kind === "comparison") noteComparison(parts[0], parts.slice(1), this.markOf(node), this.trail);
        if (parts.some(isStdin)) return STDIN;
        const isText =
          node.kind === "joined" && parts.some((part) => part.kind === "plain" && typeof part.value === "string");
        return isText ? plain(parts.map(stringOf).join("")) : NOT_KNOWN;
      }
    }
  }

  private scopeOf(name: string): Table | undefined {
    let scope: Table | undefined = this.frame.scope;
    while (scope && !scope.fields.has(name)) scope = scope.outer;
    return scope;
  }

  private global(name: string, at: Span): Value {
    if (this.frame.file === this.main && !this.globals.has(name)) this.globals.set(name, this.markOf(at));
    return { kind: "outside", name };
  }

  private either({ test, options }: Extract<Expression, { kind: "either" }>): Value {
    const { variables } = this.trail;
    const from = variables.length;
    const values: Value[] = [];
    this.trail.asAlternatives(() => {
      if (test) this.evaluate(test);
      this.fork(
        options.map((option) => () => void values.push(this.evaluate(option))),
        true,
      );
    });
    if (stringOf(values.at(-1)))
      variables.push(...variables.splice(from).map((use) => ({ ...use, fallback: "other" as const })));
    return anyOf(values);
  }

  private object(entries: Extract<Expression, { kind: "object" }>["entries"]): Table {
    const made = table();
    for (const [key, node] of entries) {
      const [name, value] = [key ? stringOf(this.evaluate(key)) : UNKNOWN, this.evaluate(node)];
      if (name.includes(UNKNOWN)) made.isOpen = true;
      else made.fields.set(name, value);
    }
    return made;
  }

  private member(object: Value, key: Value, at: Span): Value {
    return readMember(object, key, this.markOf(at), this.trail);
  }

  private assign(target: Expression, value: Value, declares = false): void {
    if (target.kind === "name") {
      this.assignments.set((!declares && this.scopeOf(target.name)) || this.frame.scope, target.name, value);
    } else if (target.kind === "object") {
      for (const [key, inner] of target.entries)
        this.assign(inner, key ? this.member(value, this.evaluate(key), key) : NOT_KNOWN, declares);
    } else if (target.kind === "other") {
      for (const part of target.parts) this.assign(part, NOT_KNOWN, declares);
    } else if (target.kind === "member") {
      const key = stringOf(this.evaluate(target.key));
      for (const holder of optionsOf(this.evaluate(target.object))) {
        if (nameOf(holder) === "process" && key === "exitCode") this.exits.setCode(value, this.markOf(target));
        if (holder.kind !== "table") continue;
        if (key.includes(UNKNOWN)) holder.isOpen = true;
        else this.assignments.set(holder, key, value);
      }
    }
  }

  private call(node: Extract<Expression, { kind: "call" }>): Value {
    const { callee } = node;
    const callOf = (): Call => ({
      args: node.args.map((arg) => this.evaluate(arg)),
      named: Object.fromEntries(Object.entries(node.named ?? {}).map(([name, arg]) => [name, this.evaluate(arg)])),
      mark: this.markOf(node),
    });
    if (callee.kind !== "member") return this.invoke(this.evaluate(callee), callOf(), node);
    const [receiver, method] = [this.evaluate(callee.object), stringOf(this.evaluate(callee.key))];
    const isOwn = optionsOf(receiver).some((each) => each.kind === "table" && each.fields.has(method));
    const isField = method === "get" && !isOwn && !/\.env(?:iron)?$/.test(nameOf(receiver));
    if (isField) {
      const get = () => {
        const [key, fallback] = callOf().args;
        return anyOf([this.member(receiver, key ?? NOT_KNOWN, node), fallback]);
      };
      return node.args.length > 1 ? this.trail.asAlternatives(get) : get();
    }
    if (isOwn || receiver.kind === "outside")
      return this.invoke(this.member(receiver, plain(method), callee), callOf(), node);
    const call = callOf();
    if (/^(?:push|append)$/.test(method) && isStdin(call.args[0])) this.assign(callee.object, STDIN);
    this.calls++;
    return callMethod(receiver, method, call, this);
  }

  private invoke(callee: Value, call: Call, at: Span): Value {
    const [name, [first]] = [nameOf(callee), call.args];
    if (name === "require") return this.load(stringOf(first), at);
    this.calls++;
    if (!EXIT.test(name)) return callFunction(callee, call, this);
    if (RAISES_EXIT.test(name) && mayBeRefusal(first) && this.attempts.some(({ swallowsExit }) => swallowsExit))
      this.trail.flaws.push({ kind: "exit-caught", mark: call.mark });
    this.exits.exit(first, call.mark);
    return NOT_KNOWN;
  }

  enter({ node, scope, file, self }: Routine, { args, named }: Call): Value {
    if (this.running.includes(node) || this.running.length > DEEPEST_CALL) return NOT_KNOWN;
    this.entered.add(node);
    this.running.push(node);
    const outcomes = this.within({ scope: table(scope), file, returns: [] }, () => {
      const [first] = node.params;
      const takesSelf = self && first?.target.kind === "name" && /^(?:self|cls)$/.test(first.target.name);
      const given = takesSelf ? [self, ...args] : args;
      if (self) this.frame.scope.fields.set("this", self);
      for (const [at, { target, fallback }] of node.params.entries()) {
        const value = given[at] ?? (target.kind === "name" ? named[target.name] : undefined);
        this.assign(target, value ?? (fallback ? this.evaluate(fallback) : NOT_KNOWN), true);
      }
      this.block(node.body);
    });
    this.running.pop();
    return this.exits.returned(outcomes);
  }

  /** Runs a body in its frame, and goes on from wherever it returns. */
  private within(frame: Frame, run: () => void): Outcome[] {
    const [outer, start] = [this.frame, this.trail.way];
    this.frame = frame;
    run();
    this.frame = outer;
    const outcomes = [...frame.returns, ...(this.trail.way ? [{ value: plain(null), way: this.trail.way }] : [])];
    if (start)
      this.trail.join(
        start,
        outcomes.map(({ way }) => way),
      );
    return outcomes;
  }

  private load(name: string, at: Span): Value {
    const { trail } = this;
    const found = name.includes(UNKNOWN) ? undefined : this.importer(name, this.frame.file);
    if (found === "missing" && this.attempts.length === 0)
      trail.flaws.push({ kind: "missing-import", mark: this.markOf(at) });
    if (!found || found === "missing") return { kind: "outside", name: name.replace(/^node:/, "").replace("/", ".") };
    const file = found.script?.file ?? name;
    const known = this.modules.get(file);
    if (known) return known;
    const [scope, module, exports] = [table(), table(), table()];
    this.modules.set(file, scope);
    module.fields.set("exports", exports);
    scope.fields.set("module", module).set("exports", exports);
    // Only its definitions: whether the rest runs depends on how it tells that it was imported.
    const definitions = found.program.body.filter(({ kind }) => kind === "assign" || kind === "try");
    this.within({ scope, file: found, returns: [] }, () => this.block(definitions));
    const exported = module.fields.get("exports");
    for (const [key, value] of exported?.kind === "table" ? exported.fields : []) scope.fields.set(key, value);
    return scope;
  }
}
