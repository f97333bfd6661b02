import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/python";
import type { Span } from "../../../documents/lines.js";
import {
  declaration,
  type Expression,
  itemOf,
  literal,
  member,
  type Parameter,
  type Program,
  type Statement,
} from "./syntax.js";

/** Valid lines on which the grammar stumbles. */
const GRAMMAR_GAPS = /\b(?:yield|lambda|with|as|case|match|print)\b|\d\.(?!\d)|\b[rR]?[fF][rR]?["']|^\s*@|\\$|\[\*|\f/m;
const CATCHES_EXIT = /^except(?:\s*:|[^:]*\b(?:BaseException|SystemExit)\b)/;
const MAY_REFUSE = /\braise\b|exit\((?![01]?\))|\breturn 2|den[yi]|block/i;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", "\n": "", '"': '"', "'": "'", "\\": "\\" };

export function parsePython(text: string): Program {
  const tree = parser.parse(text);
  const [comments, errors]: [Span[], Span[]] = [[], []];
  tree.iterate({
    enter({ type, node }) {
      const isDocstring = type.name === "String" && node.parent?.name === "ExpressionStatement";
      if (type.name === "Comment" || isDocstring) comments.push(spanOf(node));
      else if (type.isError) errors.push({ start: node.from, end: node.from + 1 });
    },
  });
  const [first] = errors;
  const line = first && text.slice(text.lastIndexOf("\n", first.start - 2) + 1, first.end);
  // A `with` may go on over several lines.
  const isInWith = first && /\bwith \([^:]*$/.test(text.slice(0, first.start));
  const syntaxError = line === undefined || GRAMMAR_GAPS.test(line) || isInWith ? undefined : first;
  return { body: new Converter(text).block(tree.topNode), comments, syntaxError };
}

function spanOf({ from, to }: SyntaxNode): Span {
  return { start: from, end: to };
}

function childrenOf(node: SyntaxNode | null): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling)
    if (child.name !== "Comment") children.push(child);
  return children;
}

/** The children of a list in brackets, between its commas. */
function itemsOf(node: SyntaxNode | null): SyntaxNode[][] {
  const items: SyntaxNode[][] = [[]];
  for (const child of childrenOf(node)) {
    if (child.name === ",") items.push([]);
    else if (!/^[()[\]{}]$/.test(child.name)) items.at(-1)?.push(child);
  }
  return items.filter((item) => item.length > 0);
}

function isOperand({ name }: SyntaxNode): boolean {
  return /(?:Expression|String)$|^(?:VariableName|Number|Boolean|None)$/.test(name);
}

class Converter {
  constructor(private readonly text: string) {}

  block(node: SyntaxNode | null): Statement[] {
    return childrenOf(node).flatMap((child) => this.statements(child));
  }

  private source({ from, to }: SyntaxNode): string {
    return this.text.slice(from, to);
  }

  private operands(nodes: readonly SyntaxNode[]): Expression[] {
    return nodes.filter(isOperand).map((node) => this.expression(node));
  }

  /** Several operands are a tuple. */
  private one(at: Span, nodes: readonly SyntaxNode[]): Expression {
    const parts = this.operands(nodes);
    return parts.length === 1 && parts[0] ? parts[0] : { kind: "other", ...at, parts };
  }

  private statements(node: SyntaxNode): Statement[] {
    const [at, children] = [spanOf(node), childrenOf(node)];
    const bodies = () => node.getChildren("Body").map((body) => this.block(body));
    switch (node.name) {
      case "StatementGroup":
      case "DecoratedStatement":
        return this.block(node);
      case "AssignStatement": {
        const sign = children.findLastIndex(({ name }) => name === "AssignOp");
        const [target, value] = [this.one(at, children.slice(0, sign)), this.one(at, children.slice(sign))];
        return sign < 0 ? [] : [{ kind: "assign", ...at, target, value, declares: true }];
      }
      case "UpdateStatement": {
        const value: Expression = { kind: "other", ...at, parts: this.operands(children) };
        return [{ kind: "assign", ...at, target: this.one(at, children.slice(0, 1)), value }];
      }
      case "FunctionDefinition":
      case "ClassDefinition": {
        const [name, body] = [node.getChild("VariableName"), bodies().flat()];
        const value: Expression =
          node.name === "ClassDefinition"
            ? { kind: "class", ...at, body }
            : { kind: "function", ...at, params: this.parameters(node), body };
        return name ? [declaration(at, this.source(name), value)] : [];
      }
      case "ImportStatement":
        return this.imports(at, children);
      case "IfStatement":
      case "WhileStatement": {
        if (/^if\s+__name__\s*==/.test(this.source(node))) return bodies()[0] ?? [];
        const isTotal = node.name === "IfStatement" && node.getChild("else") !== null;
        return [{ kind: "choice", tests: this.operands(children), branches: bodies(), isTotal }];
      }
      case "ForStatement": {
        const split = children.findIndex(({ name }) => name === "in");
        const value = itemOf(this.one(at, children.slice(split)));
        const target = this.one(at, children.slice(0, split));
        const tests: Expression[] = [{ kind: "assign", ...at, target, value, declares: true }];
        return [{ kind: "choice", tests, branches: bodies(), isTotal: false }];
      }
      case "MatchStatement": {
        const clauses = node.getChild("MatchBody")?.getChildren("MatchClause") ?? [];
        const branches = clauses.map((clause) => this.block(clause.getChild("Body")));
        return [{ kind: "choice", tests: this.operands(children), branches, isTotal: false }];
      }
      case "TryStatement":
        return this.attempt(children);
      case "WithStatement":
        return [...this.operands(children), ...bodies().flat()];
      case "ReturnStatement":
      case "RaiseStatement": {
        const value = children.some(isOperand) ? this.one(at, children) : undefined;
        return [{ kind: node.name === "ReturnStatement" ? "return" : "throw", value }];
      }
      default:
        return node.name.endsWith("Statement") ? this.operands(children) : [];
    }
  }

  private attempt(children: readonly SyntaxNode[]): Statement[] {
    const clauses = children.flatMap((child, n) => {
      const keyword = children.slice(0, n).findLast(({ name }) => /^(?:try|except|else|finally)$/.test(name));
      if (child.name !== "Body" || !keyword) return [];
      return { keyword: keyword.name, text: this.text.slice(keyword.from, child.to), body: this.block(child) };
    });
    const catcher = clauses.find(({ text }) => CATCHES_EXIT.test(text));
    const under = (name: string) => clauses.flatMap(({ keyword, body }) => (keyword === name ? [body] : []));
    const body = [...under("try"), ...under("else")].flat();
    const swallowsExit = catcher && !MAY_REFUSE.test(catcher.text) && under("else").length === 0;
    return [{ kind: "try", body, handlers: under("except"), swallowsExit }, ...under("finally").flat()];
  }

  private imports(at: Span, children: readonly SyntaxNode[]): Statement[] {
    const split = children.findIndex(({ name }) => name === "import");
    const written = (nodes: readonly SyntaxNode[]) =>
      nodes.map((node) => (node.name === "as" ? " " : this.source(node)));
    const from = written(children.slice(1, Math.max(split, 1))).join("");
    const names = written(children.slice(split + 1))
      .join("")
      .replace(/[()]/g, "")
      .split(",");
    return names.filter(Boolean).map((each) => {
      const [name = "", alias] = each.split(" ");
      const first = name.split(".")[0] ?? name;
      const whole: Expression = { kind: "import", ...at, module: from || (alias ? name : first) };
      return declaration(at, alias ?? first, from ? member(at, whole, name) : whole);
    });
  }

  private parameters(node: SyntaxNode): Parameter[] {
    return itemsOf(node.getChild("ParamList")).flatMap((item) => {
      const [target, fallback] = this.operands(item);
      if (!target) return [];
      return item[0]?.name === "VariableName" ? { target, fallback } : { target: this.one(target, []) };
    });
  }

  private expression(node: SyntaxNode): Expression {
    const [at, children] = [spanOf(node), childrenOf(node)];
    switch (node.name) {
      case "VariableName":
        return { kind: "name", ...at, name: this.source(node) };
      case "Number":
        return literal(at, Number(this.source(node)));
      case "Boolean":
      case "None":
        return literal(at, node.name === "None" ? null : this.source(node) === "True");
      case "String":
      case "FormatString":
        return this.string(node);
      case "ContinuedString":
        return { kind: "joined", ...at, parts: this.operands(children) };
      case "ParenthesizedExpression":
      case "AwaitExpression":
        return this.one(at, children);
      case "MemberExpression": {
        const [object, name] = [this.one(at, children.slice(0, 1)), node.getChild("PropertyName")];
        if (name) return member(at, object, this.source(name));
        const subscript = childrenOf(node.getChild("Subscript"));
        const isSlice = subscript.some((child) => child.name === ":");
        return { kind: "member", ...at, object, key: this.one(at, isSlice ? [] : subscript) };
      }
      case "CallExpression":
        return this.call(at, this.one(at, children.slice(0, 1)), itemsOf(node.getChild("ArgList")));
      case "DictionaryExpression": {
        const entries = itemsOf(node).map((item) => {
          const isPair = item.some(({ name }) => name === ":");
          return [isPair ? this.one(at, item.slice(0, 1)) : undefined, this.one(at, item.slice(-1))] as const;
        });
        return { kind: "object", ...at, entries };
      }
      case "LambdaExpression": {
        const body: Statement[] = [{ kind: "return", value: this.one(at, children) }];
        return { kind: "function", ...at, params: this.parameters(node), body };
      }
      default:
        return this.operation(node, this.operands(children));
    }
  }

  private operation(node: SyntaxNode, parts: Expression[]): Expression {
    const [at, [first, second, third]] = [spanOf(node), parts];
    const sign = node.firstChild?.nextSibling;
    const operator = sign && !isOperand(sign) ? this.source(sign) : "";
    if (node.name === "ConditionalExpression" && first && third)
      return { kind: "either", ...at, test: second, options: [first, third] };
    if (operator === ":=" && first && second)
      return { kind: "assign", ...at, target: first, value: second, declares: true };
    if (operator === "or") return { kind: "either", ...at, options: parts };
    if (/^[=!]=$/.test(operator)) return { kind: "comparison", ...at, parts };
    if (/^(?:in|not)$/.test(operator) && first && second?.kind === "other")
      return { kind: "comparison", ...at, parts: [first, ...second.parts] };
    return { kind: operator === "+" ? "joined" : "other", ...at, parts };
  }

  private call(at: Span, callee: Expression, items: readonly SyntaxNode[][]): Expression {
    const [args, named]: [Expression[], Record<string, Expression>] = [[], {}];
    for (const item of items) {
      const [name, sign] = item;
      if (name && sign?.name === "AssignOp") named[this.source(name)] = this.one(at, item.slice(2));
      else args.push(this.one(at, item));
    }
    return { kind: "call", ...at, callee, args, named };
  }

  private string(node: SyntaxNode): Expression {
    const at = spanOf(node);
    const [opening = "", prefix = "", quote = ""] = /^(\w*)("""|'''|.)/.exec(this.source(node)) ?? [];
    const piece = (start: number, end: number) => {
      const written = this.text.slice(start, end);
      const text = /r/i.test(prefix) ? written : written.replace(/\\([\s\S])/g, (all, each) => ESCAPES[each] ?? all);
      return literal(at, node.name === "FormatString" ? text.replace(/([{}])\1/g, "$1") : text);
    };
    let from = node.from + opening.length;
    const parts = node.getChildren("FormatReplacement").flatMap((hole) => {
      const before = piece(from, hole.from);
      from = hole.to;
      return [before, this.one(at, childrenOf(hole))];
    });
    const last = piece(from, node.to - quote.length);
    return parts.length > 0 ? { kind: "joined", ...at, parts: [...parts, last] } : last;
  }
}
