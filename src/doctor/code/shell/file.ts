import type { Mark } from "../code.js";

/** Finds a piece of one command. */
export type Marker = (piece: string) => Mark;

/** Shell code, in a script or in the hook's own command, and the places in it. */
export class ShellFile {
  private readonly lineStarts: readonly number[];

  constructor(
    readonly text: string,
    readonly script: Mark["script"],
  ) {
    this.lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  }

  markOf(piece: string, line = 1): Mark {
    const from = this.lineStarts[line - 1] ?? 0;
    const offset = this.text.indexOf(piece, from);
    return { text: piece, script: this.script, offset: offset >= 0 ? offset : from };
  }

  lineOf({ offset = 0 }: Mark): string {
    return this.text.slice(this.text.lastIndexOf("\n", offset) + 1).split("\n", 1)[0] ?? "";
  }
}
