import { stripVTControlCharacters } from "node:util";

const WIDE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\u3000-\u303f\uff01-\uff60]/gu;

/** The columns that text takes up in a terminal. */
export function widthOf(text: string): number {
  return [...stripVTControlCharacters(text).replace(WIDE, "  ")].length;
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
