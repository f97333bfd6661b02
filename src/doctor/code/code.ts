import type { Node } from "../../shell/syntax.js";

/** Stands for text that is known only when the hook runs. */
export const UNKNOWN = "\uE000";

/** A longer one counts as not known. */
export const LONGEST_TEXT = 4096;

export type Language = "shell" | "python" | "javascript";

/** A piece of a command or, with `script`, of a file that the command runs. */
export interface Mark {
  readonly text: string;
  readonly script?: { readonly file: string; readonly text: string };
  /** Where it starts in the script, if that is not its first occurrence. */
  readonly offset?: number;
}

export interface Print {
  readonly text: string;
  readonly stream: "stdout" | "stderr";
  readonly mark: Mark;
}

/** One way in which a hook can end. */
export interface Ending {
  /** Undefined where the code does not show it. */
  readonly exitCode?: number;
  /** What it has printed by then, as far as that is certain. */
  readonly prints: readonly Print[];
  /** What else it may have printed. The output of other programs stands here as `UNKNOWN`. */
  readonly others: readonly Print[];
  /** The `exit` itself. */
  readonly mark?: Mark;
  /** It gives up because something that it needs is missing, not because of what it saw. */
  readonly isMishap?: boolean;
}

export interface VariableUse {
  readonly name: string;
  /** What is used when it is not set: the current folder, or anything else. */
  readonly fallback?: "cwd" | "other";
  readonly mark: Mark;
}

/** A place where the code takes a field from the payload. */
export interface FieldRead {
  readonly path: readonly string[];
  readonly mark: Mark;
  /** Reads that stand in for each other, as in `a or b`, share this. */
  choice?: object;
}

/** A place where the code tests a field of the payload against a text, or a shell's pattern. */
export interface Comparison {
  readonly path: readonly string[];
  readonly pattern: string;
  /** The field is still in the quotes of JSON. */
  readonly isQuoted?: boolean;
  readonly mark: Mark;
}

/** What keeps code from doing its work in any agent. */
export interface Flaw {
  readonly kind:
    | "syntax"
    | "missing-import"
    | "require-in-module"
    | "import-in-commonjs"
    | "only-defines"
    | "stdin-twice"
    | "stdin-replaced"
    | "exit-caught"
    | "exit-of-subshell"
    | "code-returned"
    | "object-printed";
  readonly mark: Mark;
}

export interface PathUse {
  readonly path: string;
  readonly mark: Mark;
}

/** What can be told of a command or a script without running it. */
export interface Code {
  /** With comments blanked out. */
  readonly text: string;
  readonly script?: Mark["script"];
  readonly language: Language;
  readonly shell?: Node;
  readonly endings: readonly Ending[];
  /** The variables that it reads and never sets. */
  readonly variables: readonly VariableUse[];
  readonly fields: readonly FieldRead[];
  readonly comparisons: readonly Comparison[];
  readonly readsStdin: boolean;
  /** Where it first takes an argument from its command line. */
  readonly argument?: Mark;
  /** The files that it names from whatever folder it was started in. */
  readonly relativePaths: readonly PathUse[];
  readonly flaws: readonly Flaw[];
}

const REFUSAL = /"(?:permissionDecision|decision|behavior)"\s*:\s*"(?:deny|block)"/;

export function canBlock({ endings }: Code): boolean {
  return endings.some(refuses);
}

export function refuses({ exitCode, prints }: Ending): boolean {
  return exitCode === 2 || prints.some(({ text }) => REFUSAL.test(text));
}

/** The first match of `pattern` in the code. */
export function search({ text, script }: Pick<Code, "text" | "script">, pattern: RegExp): Mark | undefined {
  const found = pattern.exec(text);
  return found ? { text: found[0], script, offset: found.index } : undefined;
}

/** Keeps the offsets and the lines. */
export function blanked(text: string): string {
  return text.replace(/[^\n]/g, " ");
}
