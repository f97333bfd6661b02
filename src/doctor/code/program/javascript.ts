import { parse } from "@babel/parser";
import type * as Js from "@babel/types";
import type { Span } from "../../../documents/lines.js";
import { declaration, type Expression, itemOf, literal, member, type Program, type Statement } from "./syntax.js";

type Maybe = Js.Node | null | undefined;

/** TypeScript too. */
export function parseJavaScript(text: string): Program {
  try {
    const { program, comments } = parse(text, {
      sourceType: "unambiguous",
      plugins: ["typescript", "decorators"],
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      allowUndeclaredExports: true,
      attachComment: false,
    });
    const moduleSyntax = program.body.find(({ type }) => /^(?:Import|Export)\w*Declaration$/.test(type));
    return {
      body: block(program.body),
      comments: (comments ?? []).map(spanOf),
      moduleSyntax: moduleSyntax && spanOf(moduleSyntax),
    };
  } catch (error) {
    if (!(error instanceof SyntaxError && "pos" in error)) throw error;
    const start = Number(error.pos);
    return { body: [], comments: [], syntaxError: { start, end: start + 1 } };
  }
}

function spanOf(node: { readonly start?: number | null; readonly end?: number | null }): Span {
  return { start: node.start ?? 0, end: node.end ?? 0 };
}

/** Functions can be called above their declaration. */
function block(nodes: readonly Js.Node[]): Statement[] {
  const isHoisted = (node: Maybe): boolean =>
    node?.type === "FunctionDeclaration" || (node?.type === "ExportNamedDeclaration" && isHoisted(node.declaration));
  return [...nodes.filter(isHoisted), ...nodes.filter((node) => !isHoisted(node))].flatMap(statements);
}

function statements(node: Maybe): Statement[] {
  if (!node) return [];
  const at = spanOf(node);
  switch (node.type) {
    case "BlockStatement":
      return block(node.body);
    case "VariableDeclaration":
      return node.declarations.map(({ id, init }) => binding(id, init ? expression(init) : literal(at, null)));
    case "FunctionDeclaration":
    case "ClassDeclaration":
      return [declaration(at, node.id?.name ?? "default", expression(node))];
    case "ClassMethod":
    case "ClassProperty": {
      const value = node.type === "ClassMethod" ? node : node.value;
      return node.key.type === "Identifier" && value ? [declaration(at, node.key.name, expression(value))] : [];
    }
    case "ImportDeclaration":
      return node.importKind === "type" ? [] : imports(node);
    case "ExportNamedDeclaration":
    case "ExportDefaultDeclaration":
      return statements(node.declaration);
    case "IfStatement": {
      const branches = [node.consequent, ...(node.alternate ? [node.alternate] : [])].map(statements);
      return [{ kind: "choice", tests: [expression(node.test)], branches, isTotal: branches.length > 1 }];
    }
    case "SwitchStatement": {
      const branches = node.cases.map(({ consequent }) => block(consequent));
      return [{ kind: "choice", tests: [expression(node.discriminant)], branches, isTotal: false }];
    }
    case "ForOfStatement": {
      const target = node.left.type === "VariableDeclaration" ? node.left.declarations[0]?.id : node.left;
      const item = itemOf(expression(node.right));
      return [loop([target ? binding(target, item) : item], node.body)];
    }
    case "ForInStatement":
      return [loop([expression(node.right)], node.body)];
    case "ForStatement":
    case "WhileStatement":
    case "DoWhileStatement":
      return [loop(node.test ? [expression(node.test)] : [], node.body)];
    case "TryStatement": {
      const handlers = node.handler ? [statements(node.handler.body)] : [];
      return [{ kind: "try", body: statements(node.block), handlers }, ...statements(node.finalizer)];
    }
    case "ReturnStatement":
    case "ThrowStatement": {
      const value = node.argument ? expression(node.argument) : undefined;
      return [{ kind: node.type === "ReturnStatement" ? "return" : "throw", value }];
    }
    case "ExpressionStatement":
      return [expression(node.expression)];
    default:
      return node.type.endsWith("Expression") ? [expression(node)] : [];
  }
}

function loop(tests: Expression[], body: Js.Node): Statement {
  return { kind: "choice", tests, branches: [statements(body)], isTotal: false };
}

function binding(target: Js.Node, value: Expression): Expression {
  return { kind: "assign", ...spanOf(target), target: expression(target), value, declares: true };
}

function imports({ source, specifiers }: Js.ImportDeclaration): Statement[] {
  const at = spanOf(source);
  const whole: Expression = { kind: "import", ...at, module: source.value };
  const named = specifiers.map((each) => {
    const name = each.type === "ImportSpecifier" && each.imported.type === "Identifier" && each.imported.name;
    return declaration(at, each.local.name, name ? member(at, whole, name) : whole);
  });
  return [whole, ...named];
}

function expression(node: Js.Node): Expression {
  const at = spanOf(node);
  const all = (...nodes: Maybe[]) => nodes.flatMap((each) => (each ? expression(each) : []));
  switch (node.type) {
    case "StringLiteral":
    case "NumericLiteral":
    case "BooleanLiteral":
      return literal(at, node.value);
    case "NullLiteral":
      return literal(at, null);
    case "Identifier":
      return { kind: "name", ...at, name: node.name };
    case "ThisExpression":
      return { kind: "name", ...at, name: "this" };
    case "TemplateLiteral": {
      const parts = node.quasis.flatMap((each, n) => [
        literal(at, each.value.cooked ?? ""),
        ...all(node.expressions[n]),
      ]);
      return { kind: "joined", ...at, parts };
    }
    case "MemberExpression":
    case "OptionalMemberExpression":
      return { kind: "member", ...at, object: expression(node.object), key: keyOf(node.property, node.computed) };
    case "CallExpression":
    case "OptionalCallExpression":
    case "NewExpression":
      return { kind: "call", ...at, callee: expression(node.callee), args: all(...node.arguments) };
    case "ObjectExpression":
    case "ObjectPattern":
      return { kind: "object", ...at, entries: node.properties.map(entryOf) };
    case "AssignmentPattern":
      return expression(node.left);
    case "AssignmentExpression": {
      const parts = all(node.left, node.right);
      const value: Expression = node.operator === "=" ? expression(node.right) : { kind: "other", ...at, parts };
      return { kind: "assign", ...at, target: expression(node.left), value };
    }
    case "LogicalExpression":
      return node.operator === "&&"
        ? { kind: "either", ...at, test: expression(node.left), options: [expression(node.right), literal(at, null)] }
        : { kind: "either", ...at, options: all(node.left, node.right) };
    case "ConditionalExpression":
      return { kind: "either", ...at, test: expression(node.test), options: all(node.consequent, node.alternate) };
    case "BinaryExpression":
      if (/^[=!]==?$/.test(node.operator)) return { kind: "comparison", ...at, parts: all(node.left, node.right) };
      return { kind: node.operator === "+" ? "joined" : "other", ...at, parts: all(node.left, node.right) };
    case "FunctionDeclaration":
    case "FunctionExpression":
    case "ArrowFunctionExpression":
    case "ObjectMethod":
    case "ClassMethod":
      return functionOf(node);
    case "ClassDeclaration":
    case "ClassExpression":
      return { kind: "class", ...at, body: block(node.body.body) };
    case "AwaitExpression":
      return expression(node.argument);
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
    case "TSTypeAssertion":
      return expression(node.expression);
    case "ArrayExpression":
    case "ArrayPattern":
      return { kind: "other", ...at, parts: all(...node.elements) };
    case "SequenceExpression":
      return { kind: "other", ...at, parts: all(...node.expressions) };
    case "UpdateExpression":
      return { kind: "assign", ...at, target: expression(node.argument), value: { kind: "other", ...at, parts: [] } };
    default:
      return { kind: "other", ...at, parts: "argument" in node ? all(node.argument) : [] };
  }
}

function keyOf(key: Js.Node, isComputed: boolean): Expression {
  return key.type === "Identifier" && !isComputed ? literal(spanOf(key), key.name) : expression(key);
}

function entryOf(node: Js.ObjectMember | Js.SpreadElement | Js.RestElement): [Expression | undefined, Expression] {
  if ("argument" in node) return [undefined, expression(node.argument)];
  return [keyOf(node.key, node.computed), expression(node.type === "ObjectProperty" ? node.value : node)];
}

function functionOf(node: Js.Function): Expression {
  const params = node.params.map((param) => ({
    target: expression(param),
    fallback: param.type === "AssignmentPattern" ? expression(param.right) : undefined,
  }));
  const body: Statement[] =
    node.body.type === "BlockStatement" ? statements(node.body) : [{ kind: "return", value: expression(node.body) }];
  return { kind: "function", ...spanOf(node), params, body };
}
