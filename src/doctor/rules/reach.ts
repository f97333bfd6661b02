import type { Code } from "../code/code.js";
import type { Entry } from "../sources/entries.js";

/**
 * Each hook with the code that is sure to serve its event. A script that several events share, or that asks which
 * event it has, is left out: its branches cannot be told apart.
 */
export function codesByHook(entries: readonly Entry[]): [Entry, Code[]][] {
  const events = new Map<Code, Set<string>>();
  for (const { command, event } of entries) {
    for (const code of command?.codes ?? []) events.set(code, (events.get(code) ?? new Set()).add(event));
  }
  const own = new Set(
    [...events].flatMap(([code, { size }]) => (size === 1 && !code.text.includes("hook_event_name") ? code : [])),
  );
  return entries.map((entry) => [entry, entry.command?.codes.filter((code) => own.has(code)) ?? []]);
}
