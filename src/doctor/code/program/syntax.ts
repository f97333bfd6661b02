// The part of Python and JavaScript that bears on what a hook reads and answers. Both are turned into this.
import type { Span } from "../../../documents/lines.js";

export type Expression = Span &
  (
    | { readonly kind: "literal"; readonly value: string | number | boolean | null }
    | { readonly kind: "name"; readonly name: string }
    | { readonly kind: "member"; readonly object: Expression; readonly key: Expression }
    | {
        readonly kind: "call";
        readonly callee: Expression;
        readonly args: readonly Expression[];
        readonly named?: Readonly<Record<string, Expression>>;
      }
    /** An entry without a key is spread. */
    | { readonly kind: "object"; readonly entries: readonly (readonly [Expression | undefined, Expression])[] }
    /** `a + b`, and a template. */
    | { readonly kind: "joined"; readonly parts: readonly Expression[] }
    /** `a or b`, `a ?? b`, and the arms of a conditional. */
    | { readonly kind: "either"; readonly options: readonly Expression[]; readonly test?: Expression }
    | { readonly kind: "function"; readonly params: readonly Parameter[]; readonly body: readonly Statement[] }
    | { readonly kind: "class"; readonly body: readonly Statement[] }
    | { readonly kind: "import"; readonly module: string }
    | { readonly kind: "assign"; readonly target: Expression; readonly value: Expression; readonly declares?: boolean }
    /** `a == b` or `a in (b, c)`, and their opposites. */
    | { readonly kind: "comparison"; readonly parts: readonly Expression[] }
    /** Its parts are evaluated, and its value is not known. */
    | { readonly kind: "other"; readonly parts: readonly Expression[] }
  );

export interface Parameter {
  /** A name, or an object that is taken apart. */
  readonly target: Expression;
  readonly fallback?: Expression;
}

export type Statement =
  | Expression
  /** Also a loop, whose body may not run. */
  | {
      readonly kind: "choice";
      readonly tests: readonly Expression[];
      readonly branches: readonly (readonly Statement[])[];
      readonly isTotal: boolean;
    }
  | {
      readonly kind: "try";
      readonly body: readonly Statement[];
      readonly handlers: readonly (readonly Statement[])[];
      /** A handler catches the exception by which Python exits, and does not refuse in its turn. */
      readonly swallowsExit?: boolean;
    }
  | { readonly kind: "return" | "throw"; readonly value?: Expression };

export interface Program {
  readonly body: readonly Statement[];
  readonly comments: readonly Span[];
  readonly syntaxError?: Span;
  /** JavaScript's first `import` or `export` statement. */
  readonly moduleSyntax?: Span;
}

export function literal({ start, end }: Span, value: string | number | boolean | null): Expression {
  return { kind: "literal", start, end, value };
}

export function member({ start, end }: Span, object: Expression, key: string): Expression {
  return { kind: "member", start, end, object, key: literal({ start, end }, key) };
}

/** What a loop over `list` takes each time. */
export function itemOf(list: Expression): Expression {
  const { start, end } = list;
  const items = list.kind === "other" ? list.parts : [];
  return items.length > 1 && items.every(({ kind }) => kind === "literal")
    ? { kind: "either", start, end, options: items }
    : { kind: "other", start, end, parts: [list] };
}

export function declaration({ start, end }: Span, name: string, value: Expression): Expression {
  return { kind: "assign", start, end, target: { kind: "name", start, end, name }, value, declares: true };
}
