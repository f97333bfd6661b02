import type { Action, ScriptSetting } from "../action.js";
import { type Budget, withinBudget } from "../budget.js";
import { Folders } from "../folders.js";
import { fileAction, HOLE, scriptAction, wild } from "../partial-text.js";
import { builtinActions } from "./builtins.js";
import { windowsVariable } from "./environment.js";
import { hasSwitch, isSwitch, programActions } from "./programs.js";
import { type Token, tokenize } from "./tokenize.js";

export { programActions };

const REFERENCE = /%([\w()]{2,})%|!(\w+)!|%%?(?:~[fdpnx]*)?([a-z\d])(%)?/gi;

/** What a command line or batch file for cmd.exe would do to files, and the programs that it would start. */
export function cmdActions(source: string, setting: ScriptSetting): Action[] {
  return withinBudget(source, (actions, budget) => new Batch(setting, actions, budget).run(tokenize(source)));
}

/** Where the line or the parentheses that hold `start` end. */
function endOf(tokens: readonly Token[], start: number): number {
  let depth = 0;
  for (let at = start; at < tokens.length; at++) {
    const operator = tokens[at]?.kind === "operator" ? tokens[at]?.text : "";
    depth += Number(operator === "(") - Number(operator === ")");
    if (depth < 0 || (depth === 0 && operator === "\n")) return at;
  }
  return tokens.length;
}

class Batch {
  private readonly variables = new Map<string, string>();
  private readonly folders = new Folders();

  constructor(
    private readonly setting: ScriptSetting,
    private readonly actions: Action[],
    private readonly budget: Budget,
  ) {}

  run(tokens: readonly Token[]): void {
    let piped: string | undefined;
    for (let at = 0; at < tokens.length; at++) {
      const start = at;
      while (at < tokens.length && tokens[at]?.kind !== "operator") at++;
      const words = this.words(tokens.slice(start, at));
      if (words[0]?.toLowerCase() === "for" && tokens[at]?.text === "(") at = this.loop(words, tokens, at);
      else this.command(words, piped);
      piped = tokens[at]?.text === "|" && words[0]?.toLowerCase() === "echo" ? words.slice(1).join(" ") : undefined;
    }
  }

  private expand(word: string): string {
    this.budget.spendOnText(word.length);
    return word.replace(REFERENCE, (whole, long?: string, delayed?: string, letter = "", closed = "") => {
      const name = long ?? delayed ?? letter;
      const argument = /^\d$/.test(name) ? (this.setting.args[Number(name) - 1] ?? HOLE) : undefined;
      const outer = () => (letter && !closed ? whole : windowsVariable(this.setting, name));
      const value = this.variables.get(name.toLowerCase()) ?? argument ?? outer();
      this.budget.spendOnText(value.length);
      return value;
    });
  }

  /** The words of the command that would run, once its redirections and leading conditions are dealt with. */
  private words(tokens: readonly Token[]): string[] {
    const words: string[] = [];
    for (const [index, { kind, text }] of tokens.entries()) {
      const before = tokens[index - 1];
      if (kind !== "word") continue;
      const word = this.expand(text);
      if (before?.kind !== "redirect")
        words.push(/^(?:do|else)?$/i.test(words.at(-1) ?? "") ? word.replace(/^@/, "") : word);
      else if (!/^(?:nul|con)$/i.test(word))
        this.actions.push(fileAction(before.text === "<" ? "read" : "write", word));
    }
    let at = 0;
    while (/^(?:if|else|call|start|do|)$/i.test(words[at] ?? "end")) {
      const keyword = words[at++]?.toLowerCase();
      while (/^(?:not|\/(?:i|b|wait|min|max))$/i.test(words[at] ?? "")) at++;
      if (keyword === "if")
        at += /^(?:exist|defined|errorlevel)$/i.test(words[at] ?? "") ? 2 : words[at]?.includes("==") ? 1 : 3;
    }
    return words.slice(at);
  }

  /** Returns where the loop ends. */
  private loop(header: readonly string[], tokens: readonly Token[], open: number): number {
    const close = endOf(tokens, open + 1);
    const end = endOf(tokens, close + 1);
    this.budget.spend(end - open);
    const set = tokens
      .slice(open + 1, close)
      .filter(({ kind }) => kind === "word")
      .map(({ text }) => this.expand(text));
    const variable = tokens[open - 2]?.text.slice(-1).toLowerCase() ?? "";
    for (const item of this.loopItems(header, set)) {
      this.budget.spend(end - close);
      this.variables.set(variable, item);
      this.budget.nested(() => this.run(tokens.slice(close + 1, end)));
    }
    return end;
  }

  private loopItems(header: readonly string[], set: readonly string[]): string[] {
    if (hasSwitch(header, "f")) {
      const command = /^['`](.*)['`]$/s.exec(set.join(" "))?.[1];
      for (const action of command ? [scriptAction("cmd", command)] : set.map((file) => fileAction("read", file)))
        this.actions.push(action);
      return [HOLE];
    }
    const root = header.slice(1, -2).find((word) => !isSwitch(word)) ?? ".";
    const items = set.flatMap((word) => word.split(",")).filter(Boolean);
    return items.map((item) => wild(hasSwitch(header, "r") ? `${root}/**/${item}` : item));
  }

  private command(words: readonly string[], stdin: string | undefined): void {
    if (words.length === 0) return;
    // A switch or `..` may follow a command's name with no space: `rd/s`, `cd..`.
    const [, name = words[0] ?? "", attached] = /^(rd|rmdir|del|erase|cd)([/\\].*|\.\..*)$/i.exec(words[0] ?? "") ?? [];
    const args = [...(attached ? [attached] : []), ...words.slice(1)];
    if (name.toLowerCase() === "set") {
      const [variable = "", ...value] = args
        .filter((word) => !isSwitch(word))
        .join(" ")
        .split("=");
      this.variables.set(variable.toLowerCase(), args.some(isSwitch) ? HOLE : value.join("="));
      return;
    }
    for (const action of builtinActions(name.toLowerCase(), args, this.folders) ??
      programActions(words, undefined, stdin))
      this.actions.push(action);
  }
}
