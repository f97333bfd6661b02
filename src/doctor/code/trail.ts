import {
  type Code,
  type Comparison,
  type Ending,
  type FieldRead,
  type Flaw,
  type Mark,
  type PathUse,
  type Print,
  UNKNOWN,
  type VariableUse,
} from "./code.js";

/** What has been printed on the way to some point of the code. */
export interface Way {
  readonly prints: readonly Print[];
  readonly others: readonly Print[];
  /** It is taken because something that the hook needs is missing. */
  readonly isMishap?: boolean;
}

/** More lines than this tell nothing new, and would make the work grow with the square of a script's length. */
const MOST_PRINTS = 20;
const MOST_OTHERS = 200;
const MOST_ENDINGS = 500;
const NOT_RELATIVE = /^(?:[/~$%\uE000-]|[A-Za-z]+:|\.?\/?$)/;
const MISHAP = /not (?:found|available|set)|missing|usage|requires|invalid json|pars(?:e|ing)/i;
/** How to install a thing may follow on further lines. */
const LACKS_PROGRAM = /not installed|is required/i;

/** What a reader of any language notes as it follows code from top to bottom. */
export class Trail {
  /** Undefined where the code is not reached. */
  way: Way | undefined = { prints: [], others: [] };
  readonly variables: VariableUse[] = [];
  readonly fields: FieldRead[] = [];
  readonly comparisons: Comparison[] = [];
  readonly flaws: Flaw[] = [];
  readsStdin = false;
  hasChangedFolder = false;
  argument?: Mark;

  private readonly relativePaths: PathUse[] = [];
  private readonly endings: Ending[] = [];
  /** Branches that printed, and then rejoined the others. */
  private readonly detours: Way[] = [];

  print(print: Print): void {
    if (!this.way) return;
    const { prints, others } = this.way;
    const dropped = prints.slice(0, 1 - MOST_PRINTS);
    this.way = { ...this.way, prints: [...prints.slice(1 - MOST_PRINTS), print], others: merged(others, dropped) };
  }

  /** Code that cannot be seen runs here, and may write to this stream. */
  mayPrint(stream: Print["stream"], mark: Mark): void {
    if (!this.way || this.way.others.some((each) => each.stream === stream && each.text === UNKNOWN)) return;
    this.way = { ...this.way, others: [...this.way.others, { stream, text: UNKNOWN, mark }] };
  }

  end(exitCode: number | undefined, mark?: Mark): void {
    if (this.way && this.endings.length < MOST_ENDINGS) {
      const isMishap = this.way.isMishap || tellsOfMishap(this.way);
      this.endings.push({ ...this.way, exitCode, mark, isMishap });
    }
    this.way = undefined;
  }

  usePath(path: string, mark: Mark): void {
    if (path && !this.hasChangedFolder && !NOT_RELATIVE.test(path)) this.relativePaths.push({ path, mark });
  }

  markMishap(): void {
    this.way &&= { ...this.way, isMishap: true };
  }

  /** At most one of the branches runs or, with `isTotal`, exactly one. */
  fork(branches: readonly (() => void)[], isTotal = false): void {
    const start = this.way;
    if (!start) return;
    const ways = branches.map((branch) => {
      this.way = start;
      branch();
      return this.way;
    });
    this.join(start, isTotal ? ways : [...ways, start]);
  }

  /** Goes on from where the ways that parted at `start` meet again. */
  join(start: Way, ways: readonly (Way | undefined)[]): void {
    const open = [...new Set(ways)].filter((way) => way !== undefined);
    const [first] = open;
    if (!first || open.length === 1) {
      this.way = first && { ...first, isMishap: start.isMishap };
      return;
    }
    const detours = open.filter(({ prints }) => prints !== start.prints);
    if (this.detours.length < MOST_ENDINGS) this.detours.push(...detours);
    const others = merged(...open.map((way) => way.others), ...detours.map((way) => way.prints));
    this.way = { ...start, others: others.filter((print) => !start.prints.includes(print)) };
  }

  /** The reads that `read` makes stand in for each other. */
  asAlternatives<Result>(read: () => Result): Result {
    const [from, choice] = [this.fields.length, {}];
    const result = read();
    for (const field of this.fields.slice(from)) field.choice = choice;
    return result;
  }

  facts(): Omit<Code, "text" | "script" | "language" | "shell"> {
    const { variables, fields, comparisons, flaws, readsStdin, argument, relativePaths } = this;
    const endings = [...this.endings, ...this.detours.map((way) => this.endingAfter(way))];
    return { endings, variables, fields, comparisons, flaws, readsStdin, argument, relativePaths };
  }

  /** A detour has an exit code if every ending that it can lead to has the same. */
  private endingAfter(way: Way): Ending {
    const last = way.prints.at(-1);
    const reached = this.endings.filter(({ others }) => last && others.includes(last));
    const meant = reached.some(({ isMishap }) => !isMishap) ? reached.filter(({ isMishap }) => !isMishap) : reached;
    const [first] = meant;
    const others = merged(way.others, ...meant.flatMap(({ prints, others }) => [prints, others]));
    return {
      ...(meant.every(({ exitCode }) => exitCode === first?.exitCode) && first),
      prints: way.prints,
      others: others.filter((print) => !way.prints.includes(print)),
      isMishap: way.isMishap || first?.isMishap || tellsOfMishap(way),
    };
  }
}

function tellsOfMishap({ prints }: Way): boolean {
  return MISHAP.test(prints.at(-1)?.text ?? "") || prints.some(({ text }) => LACKS_PROGRAM.test(text));
}

/** `flat` takes many times as long. */
function merged(...lists: (readonly Print[])[]): Print[] {
  return [...new Set(([] as Print[]).concat(...lists))].slice(0, MOST_OTHERS);
}
