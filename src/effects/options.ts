/** A command line, split the way `getopt` splits it. Lists of flags are written with blanks between them. */
export class Options {
  readonly operands: string[] = [];
  /** How many operands stood before `--`, if there was one. */
  separator: number | undefined;
  private readonly given: [flag: string, value: string | undefined][] = [];

  /**
   * `valued` lists the flags that take a value; one written as `-i?` takes it only when attached.
   * With `stopsAtOperand`, the first operand and all that follows it are operands.
   */
  constructor(args: readonly string[], valued = "", stopsAtOperand = false) {
    const list = ` ${valued} `;
    for (let at = 0; at < args.length; at++) {
      const arg = args[at] ?? "";
      const isOver = this.separator !== undefined || (stopsAtOperand && this.operands.length > 0);
      if (isOver || arg.length < 2 || arg[0] !== "-") this.operands.push(arg);
      else if (arg === "--") this.separator = this.operands.length;
      else if (list.includes(` ${arg} `)) this.given.push([arg, args[++at]]);
      else if (arg[1] === "-") this.addLong(arg);
      else if (this.addCluster(arg, list, args[at + 1])) at++;
    }
  }

  has(flags: string): boolean {
    return this.matching(flags).length > 0;
  }

  /** Also takes a long flag cut short, as git and the GNU tools do. */
  hasAbbreviated(flags: string): boolean {
    return this.has(flags) || this.given.some(([flag]) => flag.length > 3 && ` ${flags}`.includes(` ${flag}`));
  }

  value(flags: string): string | undefined {
    return this.values(flags).at(-1);
  }

  values(flags: string): string[] {
    return this.matching(flags).flatMap(([, value]) => value ?? []);
  }

  private matching(flags: string) {
    const list = ` ${flags} `;
    return this.given.filter(([flag]) => list.includes(` ${flag} `));
  }

  private addLong(arg: string): void {
    const equals = arg.indexOf("=");
    this.given.push(equals < 0 ? [arg, undefined] : [arg.slice(0, equals), arg.slice(equals + 1)]);
  }

  /** Tells whether the cluster used up the next argument. */
  private addCluster(arg: string, valued: string, next: string | undefined): boolean {
    // Programs in the style of Go and Java spell long flags with one dash.
    if (arg.length > 2) this.addLong(arg);
    for (let at = 1; at < arg.length && arg[at] !== "="; at++) {
      const [flag, rest] = [`-${arg[at]}`, arg.slice(at + 1)];
      const needsValue = valued.includes(` ${flag} `);
      if (needsValue || valued.includes(` ${flag}? `)) {
        this.given.push([flag, rest.replace(/^=/, "") || (needsValue ? next : undefined)]);
        return needsValue && rest === "";
      }
      this.given.push([flag, undefined]);
    }
    return false;
  }
}

export function isOneOf(word: string | undefined, list: string): boolean {
  return Boolean(word) && !word?.includes(" ") && ` ${list} `.includes(` ${word} `);
}

type Table<Row> = Readonly<Record<string, Row>>;

/**
 * Looks a name up in tables whose keys each list several. A table is built only when the search gets as far as it, and
 * its maker may spare even that for a name which it knows to be missing.
 */
export function lookupIn<Row>(
  ...makers: ((name: string) => Table<Row> | undefined)[]
): (name: string) => Row | undefined {
  const built: ReturnType<typeof listed<Row>>[] = [];
  return (name) => {
    if (!name || name.includes(" ")) return undefined;
    for (let at = 0; at < makers.length; at++) {
      const known = built[at] ?? listed(makers[at]?.(name));
      built[at] = known;
      if (!known?.listing.includes(` ${name} `)) continue;
      return known.table[known.keys.find((key) => key.includes(name) && isOneOf(name, key)) ?? ""];
    }
    return undefined;
  };
}

function listed<Row>(table: Table<Row> | undefined) {
  const keys = Object.keys(table ?? {});
  return table && { table, keys, listing: ` ${keys.join(" ")} ` };
}
