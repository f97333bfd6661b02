export type InlineLanguage = "python" | "javascript" | "perl" | "ruby";

/** Literal text, or code whose value is written into it. */
export type Part = string | readonly Token[];

/** Brackets and blocks are already nested. An indented or `do … end` block is a group opened by `{`. */
export type Token =
  | { readonly kind: "name" | "number" | "operator" | "regex"; readonly text: string }
  | { readonly kind: "string" | "command"; readonly text: ""; readonly parts: readonly Part[] }
  | { readonly kind: "group"; readonly text: string; readonly tokens: readonly Token[] };

export const END: Token = { kind: "operator", text: ";" };
export const COMMA: Token = { kind: "operator", text: "," };

export const literal = (text: string): Token => ({ kind: "string", text: "", parts: [text] });

export const group = (text: string, tokens: readonly Token[]): Token => ({ kind: "group", text, tokens });

export const inside = (token: Token | undefined): readonly Token[] => (token?.kind === "group" ? token.tokens : []);

export function split(tokens: readonly Token[], separator: string): Token[][] {
  const pieces: Token[][] = [[]];
  for (const token of tokens) {
    if (token.text === separator) pieces.push([]);
    else pieces.at(-1)?.push(token);
  }
  return pieces.filter((piece) => piece.length > 0);
}
