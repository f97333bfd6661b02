import type { Budget } from "../budget.js";
import { Scanner } from "../scanner.js";
import { CLOSERS, readParts, readQuoteLike, readString } from "./strings.js";
import { END, group, type InlineLanguage, literal, type Part, type Token } from "./token.js";

// Any character past ASCII counts as a letter: `\p{L}` would cost a millisecond at every start.
const NAMES = {
  python: /[a-zA-Z\u0080-\uffff_][a-zA-Z\u0080-\uffff\d_]*/y,
  javascript: /[a-zA-Z\u0080-\uffff_$][a-zA-Z\u0080-\uffff\d_$]*/y,
  perl: /(?:\$#?|@)?[a-z_]\w*(?:::\w+)*|\$[^\s{$]/iy,
  ruby: /[$@]{0,2}[a-zA-Z\u0080-\uffff_][a-zA-Z\u0080-\uffff\d_]*(?:[?!](?!=))?|\$\S/y,
};
const OPERATOR = /\.\.\.|\?\.|&\.|::|->|=>|[=!]==?|[=!]~|[<>+.:]=|\|\||&&|\?\?|<<|[\s\S]/y;
const SKIPPABLE = /[^\S\n]|[#/\\]/y;
const BLANKS = /[^\S\n]+/y;
const NUMBER = /\d\w*(?:\.\d+)?/y;
const PYTHON_BLOCK = /^(?:if|elif|else|for|while|with|def|class|try|except|finally|async|match|case)$/;
const RUBY_BLOCK = /^(?:if|unless|while|until|for|def|class|module|case|begin)$/;
const BEFORE_OPERAND =
  /^(?:return|typeof|case|if|elsif|unless|while|and|or|not|when|split|grep|map|print|puts|unlink|for|foreach|in|do|system|exec|use|my|rmtree|remove_tree|rm_rf?|[A-Z]\w*::\w+)$/;

export function tokenize(language: InlineLanguage, source: string, budget: Budget): Token[] {
  return new Tokenizer(language, new Scanner(source.replaceAll("\r\n", "\n")), budget).read(() => false, true);
}

class Tokenizer {
  private indent = 0;
  private heredocs: { tag: string; raw: boolean; parts: Part[] }[] = [];

  constructor(
    private readonly language: InlineLanguage,
    private readonly scanner: Scanner,
    private readonly budget: Budget,
  ) {}

  /** `statements` is whether a line break can end one here. */
  read(ends: () => boolean, statements: boolean): Token[] {
    return this.budget.nested(() => {
      const tokens: Token[] = [];
      let head = 0;
      for (this.skipBlanks(); !this.scanner.done && !ends(); this.skipBlanks()) {
        if (this.scanner.take("\n")) this.lineBreak(tokens, statements);
        else if (!(statements && this.block(tokens, tokens[head])))
          tokens.push(this.token(tokens.at(-1), tokens.at(-2)));
        if (tokens.at(-1)?.text === ";") head = tokens.length;
      }
      return tokens;
    });
  }

  private readonly code = (scanner: Scanner): Token[] =>
    new Tokenizer(this.language, scanner, this.budget).read(() => !!scanner.take("}"), false);

  private skipBlanks(): void {
    const { scanner } = this;
    for (;;) {
      if (!scanner.sees(SKIPPABLE)) return;
      scanner.take(BLANKS);
      if (this.language === "javascript" && scanner.take("/*")) scanner.until("*/");
      else if (!scanner.take(this.language === "javascript" ? /(?:\/\/|#!).*/y : /#.*|\\\n/y)) return;
    }
  }

  private lineBreak(tokens: Token[], statements: boolean): void {
    for (const { tag, raw, parts } of this.heredocs.splice(0)) {
      let body = "";
      for (let line = this.scanner.until("\n"); line.trim() !== tag; line = this.scanner.until("\n")) {
        body += `${line}\n`;
        if (this.scanner.done) break;
      }
      const quoting = { close: "", raw, interpolates: !raw };
      for (const part of readParts(new Scanner(body), this.language, quoting, this.code)) parts.push(part);
    }
    this.indent = this.scanner.take(/[ \t]*/y)?.length ?? 0;
    if (!statements || this.language === "perl") return;
    if (this.language === "python") return void tokens.push(END);
    const continued =
      /^(?:[,=+.?:]|=>|&&|\|\|)$/.test(tokens.at(-1)?.text ?? "") || this.scanner.sees(/[.?+]|&&|\|\|/y);
    if (!continued) tokens.push(END);
  }

  /** Reads a block that has no braces, if one starts here. */
  private block(tokens: Token[], head: Token | undefined): boolean {
    const { scanner } = this;
    if (
      this.language === "python" &&
      scanner.sees(":") &&
      PYTHON_BLOCK.test(head?.text ?? "") &&
      scanner.take(/:(?!=)/y)
    ) {
      const { indent } = this;
      const start = scanner.at;
      const dedented = () => this.indent <= indent && scanner.at > start && !scanner.sees("\n") && this.atLineStart();
      tokens.push(group("{", this.read(dedented, true)), END);
      return true;
    }
    if (this.language !== "ruby" || tokens.at(-1)?.text === ".") return false;
    const body = () =>
      group(
        "{",
        this.read(() => !!scanner.take(/(?<!\.)end\b/y), true),
      );
    if (scanner.take(/do\b/y)) return tokens.push(body()) > 0;
    const last = tokens.at(-1);
    if (!last || !RUBY_BLOCK.test(last.text) || !/^[;=|]$/.test(tokens.at(-2)?.text ?? ";")) return false;
    for (const token of this.read(() => !!scanner.take(/[;\n]|(?:then|do)\b/y), false)) tokens.push(token);
    return tokens.push(body(), END) > 0;
  }

  private atLineStart(): boolean {
    return this.scanner.peek(-this.indent - 1) === "\n";
  }

  private token(last: Token | undefined, beforeLast: Token | undefined): Token {
    const { scanner, language } = this;
    const quoted = readString(scanner, language, this.code) ?? this.special(last, beforeLast);
    if (quoted) return quoted;
    const name = scanner.take(NAMES[language]);
    if (name) return { kind: "name", text: name };
    const number = scanner.take(NUMBER);
    if (number) return { kind: "number", text: number };
    const text = scanner.take(OPERATOR) ?? "";
    const close = text !== "<" && CLOSERS[text];
    if (!close) return { kind: "operator", text };
    return group(
      text,
      this.read(() => !!scanner.take(close), text === "{" && language !== "python"),
    );
  }

  /** Forms that are read one way where an operand is due, and as operators elsewhere. */
  private special(last: Token | undefined, beforeLast: Token | undefined): Token | undefined {
    const { scanner, language } = this;
    if (language === "python") return undefined;
    const heredoc = language !== "javascript" && scanner.take(/<<[~-]?(?:[A-Z_]+\b|"\w+"|'\w+')/y);
    if (heredoc) {
      const parts: Part[] = [];
      this.heredocs.push({ tag: heredoc.replace(/\W/g, ""), raw: heredoc.endsWith("'"), parts });
      return { kind: "string", text: "", parts };
    }
    const rubyArgument = language === "ruby" && beforeLast?.text === "." && scanner.sees(/(?<= )[%/]\S/y);
    const perlWord = language === "perl" && last?.text !== "->" && scanner.sees(/\w/y);
    const due = !last || last.kind === "operator" || BEFORE_OPERAND.test(last.text);
    if (!due && !rubyArgument && !perlWord) return undefined;
    const glob = language === "perl" && scanner.take(/<[^\s<>=;]*>/y)?.slice(1, -1);
    if (typeof glob === "string")
      return group("(", /[*?]/.test(glob) ? [{ kind: "name", text: "glob" }, group("(", [literal(glob)])] : []);
    const symbol = language === "ruby" && scanner.take(/:\w+/y);
    return symbol ? literal(symbol.slice(1)) : readQuoteLike(scanner, language, this.code);
  }
}
