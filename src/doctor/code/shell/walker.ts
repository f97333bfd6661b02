import fs from "node:fs";
import path from "node:path";
import { interpreterOf } from "../../../effects/interpreters.js";
import { parseShell } from "../../../shell/parse.js";
import type { Condition, Node, Part, Redirect, SimpleCommand, Word } from "../../../shell/syntax.js";
import { type Code, type Mark, UNKNOWN } from "../code.js";
import { inlineCodeOf, launchesIn } from "../launch.js";
import { readProgram } from "../program/read.js";
import { scriptText } from "../script-text.js";
import type { Trail, Way } from "../trail.js";
import { programOf, textOf } from "../words.js";
import { comparedIn } from "./comparisons.js";
import { ShellFile } from "./file.js";
import { readJq } from "./jq.js";
import { jqFilterIn, mayPrintTo, OWN_STREAMS, printedBy, redirected, type Sinks } from "./output.js";
import { FILE_TEST, isPrerequisite } from "./prerequisites.js";

/** What is known of a piece of text. With `field` it is that part of the payload, the whole if that is empty. */
interface Text {
  readonly text: string;
  readonly field?: readonly string[];
  /** The field is in the quotes of JSON. */
  readonly isQuoted?: boolean;
}

interface Streams extends Sinks {
  readonly input: Text;
}

const NOT_KNOWN: Text = { text: UNKNOWN };
/** The hook's own standard input, which can be read once. */
const STDIN: Text = { text: UNKNOWN, field: [] };
const MOST_STEPS = 50_000;
const DEEPEST_CALL = 8;
const LONGEST_TEXT = 4096;

/** Follows shell code through every branch, and notes on the trail what it does. */
export class Walker {
  private variables = new Map<string, Text>();
  private readonly functions = new Map<string, { body: Node; file: ShellFile }>();
  private file: ShellFile;
  /** Of each function that is running. */
  private readonly calls: { args: readonly Text[]; returns: (Way | undefined)[] }[] = [];
  private hasReadStdin = false;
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
  }

  run(body: Node): void {
    this.follow(body, { ...OWN_STREAMS, input: STDIN });
    this.trail.end(0);
  }

  /** Gives what the node writes to its standard output. */
  private follow(node: Node, streams: Streams): Text {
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
        this.testsFiles(node.condition, streams);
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
  private apart(node: Node, streams: Streams): Text {
    const { hasChangedFolder } = this.trail;
    this.depth++;
    const output = this.follow(node, streams);
    this.depth--;
    this.trail.hasChangedFolder = hasChangedFolder;
    return output;
  }

  private fork(branches: readonly Node[], streams: Streams, isTotal = false, isMishap = false): void {
    const [before, { hasReadStdin }] = [this.variables, this];
    const after = new Map(before);
    const run = (branch: Node) => () => {
      this.variables = new Map(before);
      if (isMishap) this.trail.markMishap();
      this.follow(branch, streams);
      for (const [name, value] of this.variables) {
        if (value !== before.get(name))
          after.set(name, value.field ? value : after.get(name)?.field ? (after.get(name) ?? value) : NOT_KNOWN);
      }
      this.hasReadStdin = hasReadStdin;
    };
    this.trail.fork(branches.map(run), isTotal);
    this.variables = after;
  }

  private chain(items: readonly Node[], operators: readonly string[], streams: Streams): Text {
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

  private expand({ parts, source }: Word, streams: Streams): Text {
    const pieces = parts.map((part) => this.expandPart(part, source, streams));
    const filled = pieces.filter(({ text }) => text.trim());
    const text = pieces.map((piece) => piece.text).join("");
    return { ...(filled.length === 1 && filled[0]), text: text.length > LONGEST_TEXT ? UNKNOWN : text };
  }

  private expandPart(part: Part, source: string, streams: Streams): Text {
    if (part.kind === "text") return part;
    if (part.kind === "output") {
      const output = this.apart(part.body, { ...streams, out: "captured" });
      const { script } = this.file;
      const isOwnFolder =
        script &&
        /^"?\$\((?:cd (?:-- )?"\$\()?\s*dirname (?:-- )?"?\$(?:0|\{0\}|\{BASH_SOURCE[^}]*\})"?\)(?:" [^.]*pwd(?: -P)?\))?/.test(
          source,
        ) &&
        !source.includes("..");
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

  private command(command: SimpleCommand, outer: Streams): Text {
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
    const whole = markOf(command.words.map(({ source }) => source).join(" "));

    const own = this.functions.get(program);
    if (own) return this.call(own, values, streams);
    if (program === "exit" || program === "return") return this.leave(program, args[0], whole);
    if (program === "exec" && args.length === 0) this.standing = [...this.standing, ...command.redirects];
    if (program === "read") {
      const input = this.take(streams.input, whole, false);
      for (const variable of args) this.variables.set(variable, { field: input.field, text: UNKNOWN });
    }
    this.notePaths(command, name.text, args, markOf);
    if (interpreterOf(program) === "source") return this.source(args[0] ?? UNKNOWN, streams, whole);

    const output = this.outputOf(command, values, streams, markOf);
    const { out } = streams;
    const mark = markOf(
      command.redirects
        .find(({ operator }) => operator === "<<" && program === "cat")
        ?.target.source.split("\n", 1)[0] ||
        (command.words.at(-1)?.source ?? ""),
    );
    if (output && (out === "stdout" || out === "stderr")) trail.print({ text: output.text, stream: out, mark });
    if (!output) for (const stream of mayPrintTo(program, args, streams)) trail.mayPrint(stream, whole);
    if (program === "exec" && args.length > 0) trail.end(undefined, whole);
    return output ?? NOT_KNOWN;
  }

  /** Undefined where it cannot be told. */
  private outputOf(
    command: SimpleCommand,
    values: readonly Text[],
    streams: Streams,
    markOf: (piece: string) => Mark,
  ): Text | undefined {
    const [program, args] = [programOf(command), values.map(({ text }) => text)];
    if (program === "cat" && args.every((arg) => arg === "-" || arg === "/dev/stdin"))
      return this.take(streams.input, markOf("cat"));
    const printed = printedBy(program, args);
    if (program === "jq") {
      const { filter, hasInput, isRaw } = jqFilterIn(args);
      const { reads, result } = readJq(filter, hasInput ? this.take(streams.input, markOf("jq")).field : undefined);
      const choice = filter.includes("//") || /\bif\b/.test(filter) ? {} : undefined;
      for (const { path, text } of reads) this.trail.fields.push({ path, choice, mark: markOf(text) });
      if (result) return { text: UNKNOWN, field: result, isQuoted: !isRaw };
    } else if (printed !== undefined) {
      const fields = values.filter(({ field }) => field);
      return { text: printed, field: printed.trim() === UNKNOWN ? fields[0]?.field : undefined };
    } else if (interpreterOf(program)) this.inline(command, streams, markOf);
    return printed === undefined ? undefined : { text: printed };
  }

  private take(input: Text, mark: Mark, takesAll = true): Text {
    if (input !== STDIN) return input;
    if (this.hasReadStdin) this.trail.flaws.push({ kind: "stdin-twice", mark });
    this.hasReadStdin ||= takesAll;
    this.trail.readsStdin = true;
    return { ...input };
  }

  /** Python or JavaScript that stands in the script. */
  private inline(command: SimpleCommand, streams: Streams, markOf: (piece: string) => Mark): void {
    const inline = inlineCodeOf(command);
    if (!inline || inline.language === "shell") return;
    const code: Code = readProgram(inline.text, inline.language);
    const placed = <Each extends { mark: Mark }>(each: Each) => ({ ...each, mark: markOf(each.mark.text) });
    // Without stdin it got the payload in a variable or an argument, and has noted only the fields that show this.
    if (!code.readsStdin) return void this.trail.fields.push(...code.fields.map(placed));
    const mark = markOf(programOf(command));
    if (inline.isOnStdin) this.trail.flaws.push({ kind: "stdin-replaced", mark });
    const { field } = inline.isOnStdin ? NOT_KNOWN : this.take(streams.input, mark);
    if (field)
      this.trail.fields.push(...code.fields.map((read) => placed({ ...read, path: [...field, ...read.path] })));
  }

  private notePaths(
    command: SimpleCommand,
    name: string,
    args: readonly string[],
    markOf: (piece: string) => Mark,
  ): void {
    const program = programOf(command);
    const launched = launchesIn({ ...command, assignments: [], redirects: [] })[0]?.word;
    for (const [at, word] of command.words.entries()) {
      const isTested = /^(?:\[|test)$/.test(program) && FILE_TEST.test(args[at - 2] ?? "");
      if (word === launched || isTested || (at === 1 && /^(?:cd|pushd|cat)$/.test(program)))
        this.trail.usePath(args[at - 1] ?? name, markOf(word.source));
    }
    if (program === "cd" || program === "pushd") this.trail.hasChangedFolder = true;
  }

  /** Only of a variable, since a substitution would be followed a second time. */
  private noteComparison({ parts }: Word, pattern: Word): void {
    const [part, ...others] = parts.filter((each) => each.kind !== "text" || each.text);
    const isPlain = part?.kind === "variable" && !part.operator && !part.prefix && others.length === 0;
    const { field, isQuoted } = (isPlain && this.variables.get(part.name)) || NOT_KNOWN;
    if (!field) return;
    this.trail.comparisons.push({
      path: field,
      isQuoted,
      pattern: textOf(pattern),
      mark: this.file.markOf(pattern.source),
    });
  }

  private testsFiles(condition: Condition | undefined, streams: Streams): void {
    if (condition?.kind !== "test") {
      for (const operand of condition?.operands ?? []) this.testsFiles(operand, streams);
      return;
    }
    const [flag, operand] = condition.words;
    if (operand && FILE_TEST.test(flag?.source ?? "") && operand.parts.every(({ kind }) => kind !== "output"))
      this.trail.usePath(this.expand(operand, streams).text, this.file.markOf(operand.source));
  }

  private leave(program: string, code: string | undefined, mark: Mark): Text {
    if (this.depth > 0) return NOT_KNOWN;
    const call = this.calls.at(-1);
    if (program === "return" && call) {
      call.returns.push(this.trail.way);
      this.trail.way = undefined;
    } else this.trail.end(code && /^\d+$/.test(code) ? Number(code) : undefined, mark);
    return NOT_KNOWN;
  }

  private call({ body, file }: { body: Node; file: ShellFile }, args: readonly Text[], streams: Streams): Text {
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

  private source(file: string, streams: Streams, mark: Mark): Text {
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
