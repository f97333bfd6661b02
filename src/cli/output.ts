import path from "node:path";
import { styleText } from "node:util";

type Style = Parameters<typeof styleText>[0];

export function print(text = ""): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function warn(texts: readonly string[]): void {
  for (const text of texts) process.stderr.write(`hookline: ${visible(text)}\n`);
}

export function canPrompt(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY);
}

/** Colours text for a terminal, unless `NO_COLOR` is set. */
export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text) : text;
}

/** Other people's text, with the characters that would move the cursor or reorder a line spelled out. */
export function visible(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A path as short as it can be written: from the current folder, or from `~`. */
export function shortPath(file: string, { cwd, roots }: { cwd: string; roots: { home: string } }): string {
  const within = (folder: string) => (file.startsWith(folder + path.sep) ? file.slice(folder.length + 1) : undefined);
  const inHome = within(roots.home);
  return within(cwd) ?? (inHome ? path.join("~", inHome) : file);
}
