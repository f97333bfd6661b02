import { stripVTControlCharacters } from "node:util";

const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\u3000-\u303f\uff01-\uff60\p{Emoji_Presentation}]/gu;
/** Drawn within the character before: an accent, or a further part of one emoji. */
const JOINED = /\u200d\p{Extended_Pictographic}|[\p{Mn}\p{Me}\p{Cf}\p{Emoji_Modifier}]/gu;

/** The columns that text takes up in a terminal. */
export function widthOf(text: string): number {
  return [...stripVTControlCharacters(text).normalize().replace(JOINED, "").replace(WIDE, "  ")].length;
}

/** Lines with their columns aligned. Cells may be coloured. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths = rows.reduce<number[]>(
    (widest, row) =>
      row.map((cell, column) => Math.max(widest[column] ?? 0, widthOf(cell))).concat(widest.slice(row.length)),
    [],
  );
  const pad = (cell: string, column: number) => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell));
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
