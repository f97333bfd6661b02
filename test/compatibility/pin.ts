import { expect } from "vitest";

/** Holds `lines` to a file in `snapshots/`. A line that changes or goes there breaks users; a new one is an addition. */
export function pin(name: string, lines: readonly string[]): Promise<void> {
  return expect(`${lines.join("\n").trimEnd()}\n`).toMatchFileSnapshot(`snapshots/${name}.txt`);
}

export function section(title: string, lines: readonly string[]): string[] {
  return [title, ...lines.map((line) => `  ${line}`.trimEnd()), ""];
}
