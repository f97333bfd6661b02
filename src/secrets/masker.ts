import type { Credential } from "./credentials.js";
import { detect } from "./detector.js";
import { KnownValues } from "./known-values.js";
import { LABELLED } from "./labelled.js";
import { shortPasswordSpans } from "./short-passwords.js";
import { merged, type Span, withPlaceholders } from "./spans.js";
import { TOKENS } from "./tokens.js";

const ALL = [...TOKENS, ...LABELLED];
const MAY_BE_CODE = /[\s`;|&<>()]|\$\{/;

export type Mask = (text: string) => string;

/** A text with its credentials replaced, and the names in its placeholders. */
export interface Masked {
  readonly text: string;
  readonly names: readonly string[];
}

/** Takes credentials out of text, in time that is linear in its length. */
export class Masker {
  private readonly known: KnownValues;

  constructor(
    readonly credentials: readonly Credential[] = [],
    readonly shortPasswords: readonly Credential[] = [],
  ) {
    this.known = new KnownValues(credentials);
  }

  /** For what a model works with, where a word lost does harm too: known values, and tokens of a well-known shape. */
  maskOutput(text: string): Masked {
    const short = shortPasswordSpans(text, this.shortPasswords);
    const spans = merged([...this.known.spansIn(text), ...short, ...detect(TOKENS, text)]);
    return { text: withPlaceholders(text, spans), names: namesOf(spans) };
  }

  /** For what Hookline stores, shows or sends: also whatever its place marks as a credential. */
  readonly mask: Mask = (text) => withPlaceholders(text, merged(this.spansIn(text)));

  /** As `mask`, but each line stays one. For showing some lines of a text, which alone might not tell a credential. */
  maskedLines(text: string): string[] {
    const spans = merged(this.spansIn(text)).flatMap((span) =>
      [...text.slice(span.start, span.end).matchAll(/[^\r\n]+/g)].map(({ index, 0: line }) => {
        return { ...span, start: span.start + index, end: span.start + index + line.length };
      }),
    );
    return withPlaceholders(text, spans).split("\n");
  }

  /** For a text that a person is to approve. Nothing that could be a command is hidden, whatever it is labelled as. */
  readonly maskForReview: Mask = (text) => {
    const inert = this.spansIn(text).filter(({ start, end }) => !MAY_BE_CODE.test(text.slice(start, end)));
    return withPlaceholders(text, merged(inert));
  };

  /** The names of the known credentials whose values `text` holds. */
  knownIn(text: string): string[] {
    return namesOf(this.known.spansIn(text));
  }

  /** The kind of the first credential in `text`, worded to follow "holds". */
  kindIn(text: string): string | undefined {
    const [name] = this.knownIn(text);
    if (name) return `the value of ${name}`;
    return detect(ALL, text)[0]?.kind;
  }

  private spansIn(text: string): Span[] {
    return [...this.known.spansIn(text), ...detect(ALL, text).map(({ start, end }) => ({ start, end }))];
  }
}

/** For where no project is at hand: it knows no values, only shapes and labels. */
export const maskCredentials: Mask = new Masker().mask;

function namesOf(spans: readonly Span[]): string[] {
  return [...new Set(spans.flatMap(({ name }) => name ?? []))];
}
