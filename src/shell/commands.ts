import type { Node, SimpleCommand, Word } from "./syntax.js";

/** Every simple command under `node`, those in substitutions and function bodies included. */
export function commandsIn(node: Node): SimpleCommand[] {
  const inner = childrenOf(node).flatMap(commandsIn);
  return node.kind === "command" ? [node, ...inner] : inner;
}

function childrenOf(node: Node): readonly Node[] {
  switch (node.kind) {
    case "command": {
      const values = node.assignments.flatMap(({ values }) => values);
      return [...values, ...node.words, ...node.redirects.map(({ target }) => target)].flatMap(scriptsIn);
    }
    case "sequence":
    case "and-or":
    case "pipeline":
      return node.items;
    case "subshell":
    case "function":
      return [node.body];
    case "choice":
      return [...node.tests, ...node.branches];
    case "for":
      return [...(node.words ?? []).flatMap(scriptsIn), node.body];
    case "while":
      return [node.test, node.body];
    case "redirected":
      return [node.body, ...node.redirects.flatMap(({ target }) => scriptsIn(target))];
    case "expression":
      return node.words.flatMap(scriptsIn);
  }
}

function scriptsIn(word: Word): Node[] {
  return word.parts.flatMap((part) => {
    if (part.kind === "text") return [];
    if (part.kind === "variable")
      return [...(part.index ? [part.index] : []), ...(part.operands ?? [])].flatMap(scriptsIn);
    return part.kind === "arithmetic" ? part.bodies : [part.body];
  });
}
