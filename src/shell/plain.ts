import type { Node, Part, Redirect, SimpleCommand, Word } from "./syntax.js";

const BLANKS = " \t";
const WORD_ENDS = " \t\n;&|<>";
const SPECIAL = `${WORD_ENDS}'"$\`\\(){}[]!#\r\0`;
const NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
const MOST_QUOTED_PARTS = 1000;
const LONG_SCRIPT = 500;
const INACTIVE = /[^"$`\\]*/y;
/** These change how the words after them are read. */
const KEYWORDS =
  " if then elif else fi for select while until do done case esac in function time coproc" +
  " export declare typeset local readonly alias let eval builtin command ";

/**
 * Reads a script of simple commands in lists and pipelines, and gives undefined for any other. Most commands are such,
 * and loading the whole grammar would be a fifth of what a guarded call costs. A test holds the two to the same tree.
 */
export function parsePlain(source: string): Node | undefined {
  return new PlainReader(source).script();
}

/** Each method gives undefined on meeting what it does not know. */
class PlainReader {
  private at = 0;

  constructor(private readonly source: string) {}

  script(): Node | undefined {
    const items: Node[] = [];
    while (this.skip(`${BLANKS}\n`)) {
      const item = this.andOr();
      if (!item || !(this.take(";") || this.take("\n") || this.at === this.source.length)) return undefined;
      items.push(item);
    }
    return items.length === 1 ? items[0] : { kind: "sequence", items };
  }

  private andOr(): Node | undefined {
    const items: Node[] = [];
    const operators: ("&&" | "||")[] = [];
    for (let item = this.pipeline(); item; item = this.pipeline()) {
      items.push(item);
      const operator = this.take("&&") ?? this.take("||");
      if (!operator) return items.length === 1 ? item : { kind: "and-or", items, operators };
      operators.push(operator);
    }
    return undefined;
  }

  private pipeline(): Node | undefined {
    const items: Node[] = [];
    for (let item = this.command(); item; item = this.command()) {
      items.push(item);
      if (this.source.startsWith("||", this.at) || !this.take("|")) {
        return items.length === 1 ? item : { kind: "pipeline", items };
      }
    }
    return undefined;
  }

  private command(): SimpleCommand | undefined {
    const words: Word[] = [];
    const redirects: Redirect[] = [];
    this.skip(`${BLANKS}\n`);
    for (let next = this.skip(BLANKS); next && !"\n;&|".includes(next); next = this.skip(BLANKS)) {
      const isRedirect = next === "<" || next === ">" || ("12".includes(next) && this.source[this.at + 1] === ">");
      const item = isRedirect ? this.redirect() : this.word();
      if (!item) return undefined;
      if ("operator" in item) redirects.push(item);
      else words.push(item);
    }
    const name = words[0]?.source;
    if (!name || name.includes("=") || KEYWORDS.includes(` ${name} `)) return undefined;
    return { kind: "command", assignments: [], words, redirects };
  }

  private redirect(): Redirect | undefined {
    const digit = this.take("1") ?? this.take("2");
    const operator = this.take(">>") ?? this.take(">&") ?? this.take(">") ?? this.take("<");
    // `>&-` closes a descriptor, even with more text after it.
    const target = this.skip(BLANKS) === "-" ? undefined : this.word();
    return operator && target && { operator, descriptor: digit && Number(digit), target };
  }

  private word(): Word | undefined {
    const { source, at: start } = this;
    const parts: Part[] = [];
    for (let next = source[start]; next && !WORD_ENDS.includes(next); next = source[this.at]) {
      const read = next === '"' ? this.doubleQuoted() : this.part(next);
      if (!read) return undefined;
      parts.push(...read);
    }
    // Digits before a redirection are its descriptor.
    const isDescriptor = source[this.at] === "<" || source[this.at] === ">";
    return parts.length > 0 && !isDescriptor ? { source: source.slice(start, this.at), parts } : undefined;
  }

  private part(first: string): Part[] | undefined {
    if (first === "$") return this.variable(false);
    const quoted = this.take("'") !== undefined;
    const text = quoted ? this.untilQuote() : this.until(SPECIAL);
    return (quoted ? this.take("'") : text) ? [{ kind: "text", text, quoted }] : undefined;
  }

  private doubleQuoted(): Part[] | undefined {
    const parts: Part[] = [];
    for (this.at++; parts.length < MOST_QUOTED_PARTS; ) {
      const text = this.quotedText();
      if (text) parts.push({ kind: "text", text, quoted: true });
      if (this.take('"')) return parts.length > 0 ? parts : [{ kind: "text", text, quoted: true }];
      const variable = this.source[this.at] === "$" ? this.variable(true) : undefined;
      if (!variable) return undefined;
      parts.push(...variable);
    }
    return undefined;
  }

  private quotedText(): string {
    let text = this.untilActive();
    while (this.source[this.at] === "\\") {
      const escaped = this.source[this.at + 1];
      if (!escaped || escaped === "\n") break;
      this.at += 2;
      text += ('"$`\\'.includes(escaped) ? escaped : `\\${escaped}`) + this.untilActive();
    }
    return text;
  }

  private variable(quoted: boolean): Part[] | undefined {
    const start = ++this.at;
    // A backslash could join the name to more of it on the next line.
    const isWhole = this.skip(NAME_CHARACTERS) !== "\\";
    const name = this.source.slice(start, this.at);
    return isWhole && name >= "A" ? [{ kind: "variable", name, quoted }] : undefined;
  }

  private take<Text extends string>(text: Text): Text | undefined {
    if (!this.source.startsWith(text, this.at)) return undefined;
    this.at += text.length;
    return text;
  }

  /** Gives the character after them. */
  private skip(characters: string): string | undefined {
    while (this.at < this.source.length && characters.includes(this.source.charAt(this.at))) this.at++;
    return this.source[this.at];
  }

  private untilQuote(): string {
    const end = this.source.indexOf("'", this.at);
    return this.advanceTo(end < 0 ? this.source.length : end);
  }

  /** Up to what has a meaning between double quotes. Only a long script repays compiling a pattern. */
  private untilActive(): string {
    if (this.source.length < LONG_SCRIPT) return this.until('"$`\\');
    INACTIVE.lastIndex = this.at;
    INACTIVE.test(this.source);
    return this.advanceTo(INACTIVE.lastIndex);
  }

  private advanceTo(end: number): string {
    const text = this.source.slice(this.at, end);
    this.at = end;
    return text;
  }

  private until(ends: string): string {
    const { source, at: start } = this;
    while (this.at < source.length && !ends.includes(source.charAt(this.at))) this.at++;
    return source.slice(start, this.at);
  }
}
