import fs from "node:fs";
import path from "node:path";
import { interpreterOf } from "../../../effects/interpreters.js";
import { parseShell } from "../../../shell/parse.js";
import type { Node, Part, Redirect, SimpleCommand, Word } from "../../../shell/syntax.js";
import { LONGEST_TEXT, type Mark, UNKNOWN } from "../code.js";
import { scriptText } from "../script-text.js";
import type { Trail, Way } from "../trail.js";
import { programOf, sourceOf, textOf } from "../words.js";
import { comparedIn, variableIn } from "./comparisons.js";
import { ShellFile } from "./file.js";
import { mayPrintTo, OWN_STREAMS, redirected } from "./output.js";
import { filesTestedBy, notePaths } from "./paths.js";
import { PayloadFlow } from "./payload-flow.js";
import { isPrerequisite } from "./prerequisites.js";
import { NOT_KNOWN, type ShellValue, STDIN, type Streams } from "./values.js";

const MOST_STEPS = 50_000;
const DEEPEST_CALL = 8;
/** `$(dirname "$0")`, and the forms of it that go through `cd` and `pwd`. */
const OWN_FOLDER =
  /^"?\$\((?:cd (?:-- )?"\$\()?\s*dirname (?:-- )?"?\$(?:0|\{0\}|\{BASH_SOURCE[^}]*\})"?\)(?:" [^.]*pwd(?: -P)?\))?/;

/** Follows shell code through every branch, and notes on the trail what it does. */
export class ShellWalker {
  private variables = new Map<string, ShellValue>();
  private readonly functions = new Map<string, { body: Node; file: ShellFile }>();
  private file: ShellFile;
  /** Of each function that is running. */
  private readonly calls: { args: readonly ShellValue[]; returns: (Way | undefined)[] }[] = [];
  private readonly payload: PayloadFlow;
  /** What `exec` without a program has set for the rest of the script. */
  private standing: readonly Redirect[] = [];
  private steps = 0;
  private depth = 0;

  constructor(
    private readonly trail: Trail,
    text: string,
    script: Mark["script"],
  ) {
    this.file = new ShellFile(text, script);
    this.payload = new PayloadFlow(trail);
  }

  run(body: Node): void {
    this.follow(body, { ...OWN_STREAMS, input: STDIN });
    this.trail.end(0);
  }

  /** Gives what the node writes to its standard output. */
  private follow(node: Node, streams: Streams): ShellValue {
    if (!this.trail.way || ++this.steps > MOST_STEPS) return NOT_KNOWN;
    for (const [subject, pattern] of comparedIn(node)) this.noteComparison(subject, pattern);
    switch (node.kind) {
      case "command":
        return this.command(node, streams);
      case "sequence":
        for (const item of node.items) this.follow(item, streams);
        break;
      case "redirected":
        return this.follow(node.body, this.redirect(streams, node.redirects));
      case "pipeline":
        return node.items.reduce((input, item, at) => {
          if (at === node.items.length - 1) return this.follow(item, { ...streams, input });
          return this.apart(item, { ...streams, input, out: "captured" });
        }, streams.input);
      case "and-or":
        return this.chain(node.items, node.operators, streams);
      case "choice": {
        for (const test of node.tests) this.follow(test, streams);
        const isMishap = node.tests.some(isPrerequisite);
        this.fork(node.branches, streams, node.isTotal, isMishap);
        break;
      }
      case "function":
        this.functions.set(node.name, { body: node.body, file: this.file });
        break;
      case "expression":
        for (const word of node.words) this.expand(word, streams);
        for (const word of filesTestedBy(node.condition))
          this.trail.usePath(this.expand(word, streams).text, this.file.markOf(word.source));
        break;
      case "subshell":
        return this.apart(node.body, streams);
      default:
        if (node.kind === "while") this.follow(node.test, streams);
        else this.variables.set(node.name, NOT_KNOWN);
        this.fork([node.body], streams);
    }
    return NOT_KNOWN;
  }

  /** In a shell of its own, whose `exit` and `cd` end with it. */
  private apart(node: Node, streams: Streams): ShellValue {
    const { hasChangedFolder } = this.trail;
    this.depth++;
    const output = this.follow(node, streams);
    this.depth--;
    this.trail.hasChangedFolder = hasChangedFolder;
    return output;
  }

  private fork(branches: readonly Node[], streams: Streams, isTotal = false, isMishap = false): void {
    const [before, { hasReadStdin }] = [this.variables, this.payload];
    const after = new Map(before);
    const run = (branch: Node) => () => {
      this.variables = new Map(before);
      if (isMishap) this.trail.markMishap();
      this.follow(branch, streams);
      for (const [name, value] of this.variables) {
        // Of the values that the branches leave, only a part of the payload is worth keeping.
        if (value !== before.get(name))
          after.set(name, [value, after.get(name)].find((each) => each?.field) ?? NOT_KNOWN);
      }
      this.payload.hasReadStdin = hasReadStdin;
    };
    this.trail.fork(branches.map(run), isTotal);
    this.variables = after;
  }

  private chain(items: readonly Node[], operators: readonly string[], streams: Streams): ShellValue {
    const starts = [0, ...operators.flatMap((operator, at) => (operator === "||" ? at + 1 : []))];
    const output = items[0] ? this.follow(items[0], streams) : NOT_KNOWN;
    for (const [at, start] of starts.entries()) {
      const isMishap = start > 0 && items.slice(start - 1, start).some(isPrerequisite);
      this.fork([{ kind: "sequence", items: items.slice(start || 1, starts[at + 1]) }], streams, false, isMishap);
    }
    return output.field ? output : NOT_KNOWN;
  }

  private redirect(streams: Streams, redirects: readonly Redirect[]): Streams {
    let { input } = streams;
    for (const { operator, target } of redirects) {
      const value = this.expand(target, streams);
      if (operator === "<<") input = value;
      else if (operator === "<" && value.text !== "/dev/stdin") input = NOT_KNOWN;
      if (!/<<|&$/.test(operator)) this.trail.usePath(value.text, this.file.markOf(target.source));
    }
    return { ...redirected(streams, redirects), input };
  }

  private expand({ parts, source }: Word, streams: Streams): ShellValue {
    const pieces = parts.map((part) => this.expandPart(part, source, streams));
    const filled = pieces.filter(({ text }) => text.trim());
    const text = pieces.map((piece) => piece.text).join("");
    return { ...(filled.length === 1 && filled[0]), text: text.length > LONGEST_TEXT ? UNKNOWN : text };
  }

  private expandPart(part: Part, source: string, streams: Streams): ShellValue {
    if (part.kind === "text") return part;
    if (part.kind === "output") {
      const output = this.apart(part.body, { ...streams, out: "captured" });
      const { script } = this.file;
      const isOwnFolder = script && OWN_FOLDER.test(source) && !source.includes("..");
      return isOwnFolder ? { text: path.dirname(script.file) } : { ...output, text: output.text.trimEnd() };
    }
    if (part.kind !== "variable") return NOT_KNOWN;
    const call = this.calls.at(-1);
    if (part.name === "1" && !call && !part.operands?.[0]?.source.replace(/["']/g, ""))
      this.trail.argument ??= this.file.markOf(source);
    const args = part.name === "*" || part.name === "@" ? call?.args : undefined;
    const value = args
      ? { text: args.map(({ text }) => text).join(" ") }
      : (call?.args[Number(part.name) - 1] ?? this.variables.get(part.name));
    for (const operand of part.operands ?? []) this.expand(operand, streams);
    return value && !part.prefix && !part.index && (!part.operator || (part.operator === ":-" && value.text))
      ? value
      : NOT_KNOWN;
  }

  private command(command: SimpleCommand, outer: Streams): ShellValue {
    const { trail } = this;
    const program = programOf(command);
    const markOf = (piece: string) => this.file.markOf(piece, command.place?.line);
    for (const { name, values, isArray, appends } of command.assignments) {
      const [value] = values.map((word) => this.expand(word, outer));
      // A name that starts empty or at a number is there to be changed, often in a loop or by arithmetic.
      this.variables.set(name, value && !isArray && !appends && !/^\d*$/.test(value.text) ? value : NOT_KNOWN);
    }
    const [name = NOT_KNOWN, ...values] = command.words.map((word) => this.expand(word, outer));
    const args = values.map(({ text }) => text);
    const streams = this.redirect(
      { ...outer, ...(outer.out === "stdout" && redirected(outer, this.standing)) },
      command.redirects,
    );
    const whole = markOf(sourceOf(command));

    const own = this.functions.get(program);
    if (own) return this.call(own, values, streams);
    if (program === "exit" || program === "return") return this.leave(program, args[0], whole);
    if (program === "exec" && args.length === 0) this.standing = [...this.standing, ...command.redirects];
    if (program === "read") {
      const input = this.payload.take(streams.input, whole, false);
      for (const variable of args) this.variables.set(variable, { field: input.field, text: UNKNOWN });
    }
    notePaths(command, [name.text, ...args], markOf, trail);
    if (interpreterOf(program) === "source") return this.source(args[0] ?? UNKNOWN, streams, whole);

    const output = this.payload.outputOf(command, values, streams.input, markOf);
    const { out } = streams;
    const document = program === "cat" ? command.redirects.find(({ operator }) => operator === "<<") : undefined;
    const mark = markOf(document?.target.source.split("\n", 1)[0] || (command.words.at(-1)?.source ?? ""));
    if (output && (out === "stdout" || out === "stderr")) trail.print({ text: output.text, stream: out, mark });
    if (!output) for (const stream of mayPrintTo(program, args, streams)) trail.mayPrint(stream, whole);
    if (program === "exec" && args.length > 0) trail.end(undefined, whole);
    return output ?? NOT_KNOWN;
  }

  /** Only of a variable, since a substitution would be followed a second time. */
  private noteComparison(subject: Word, pattern: Word): void {
    const { field: path, isQuoted } = this.variables.get(variableIn(subject) ?? "") ?? NOT_KNOWN;
    if (!path) return;
    this.trail.comparisons.push({ path, isQuoted, pattern: textOf(pattern), mark: this.file.markOf(pattern.source) });
  }

  private leave(program: string, code: string | undefined, mark: Mark): ShellValue {
    if (this.depth > 0) return NOT_KNOWN;
    const call = this.calls.at(-1);
    if (program === "return" && call) {
      call.returns.push(this.trail.way);
      this.trail.way = undefined;
    } else this.trail.end(code && /^\d+$/.test(code) ? Number(code) : undefined, mark);
    return NOT_KNOWN;
  }

  private call(
    { body, file }: { body: Node; file: ShellFile },
    args: readonly ShellValue[],
    streams: Streams,
  ): ShellValue {
    const [outer, start] = [this.file, this.trail.way];
    if (!start || this.calls.length >= DEEPEST_CALL) return NOT_KNOWN;
    const returns: (Way | undefined)[] = [];
    this.calls.push({ args, returns });
    this.file = file;
    const output = this.follow(body, streams);
    this.file = outer;
    this.calls.pop();
    this.trail.join(start, [...returns, this.trail.way]);
    return output;
  }

  private source(file: string, streams: Streams, mark: Mark): ShellValue {
    const isKnown = path.isAbsolute(file) && !file.includes(UNKNOWN) && this.file.script;
    const text = isKnown ? scriptText(file) : undefined;
    if (text !== undefined)
      return this.call({ body: parseShell(text, file).body, file: new ShellFile(text, { file, text }) }, [], streams);
    const isBeside = isKnown && file.startsWith(path.dirname(isKnown.file));
    const isTested = this.file.text.split(path.basename(file)).length > 2 || /\|\||&&/.test(this.file.lineOf(mark));
    if (isBeside && !isTested && !fs.existsSync(file)) this.trail.flaws.push({ kind: "missing-import", mark });
    this.trail.mayPrint("stderr", mark);
    return NOT_KNOWN;
  }
}
