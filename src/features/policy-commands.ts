// The commands that a policy has Hookline run, and the scripts that those start.
import { interpreterOf } from "../effects/interpreters.js";
import { nameOf, slashed } from "../effects/paths.js";
import { asString, objectOr } from "../model/json.js";
import type { Policy } from "../policy/policy.js";
import type { HookFile } from "./hooks/hook-files.js";

/** Every part of the policy that may name a command, apart from the handlers in its files of hooks. */
export function commandEntries(policy: Policy): object[] {
  const { hook, after_edit, before_command, before_stop, notify, model } = policy;
  const servers = hook.map(({ server, folder }) => typeof server === "object" && { ...server, folder });
  return [...hook, ...servers, ...after_edit, ...before_command, ...before_stop, notify, model].filter(
    (entry) => typeof entry === "object",
  );
}

export function handlersIn({ inForce }: HookFile): unknown[] {
  const groups = Object.values(objectOr(inForce.hooks)).flat();
  return groups.flatMap((group) => [objectOr(group).hooks].flat());
}

/** An entry's command without its flags and assignments. The project's folder is `.`, and the home folder `~`. */
export function wordsOf(entry: unknown, pluginRoot = "."): string[] {
  const { run, command = run, args } = objectOr(entry);
  return (Array.isArray(args) ? [command, ...args].map((word) => asString(word) ?? "") : split(command))
    .map((word) =>
      word
        .replace(/^\$(?:\{?\w*(?:PROJECT_DIR|PWD)\}?|\((?:pwd|git rev-parse --show-toplevel)\))\//, "./")
        .replace(/^\$\{?\w*PLUGIN_ROOT\}?/, () => slashed(pluginRoot))
        .replace(/^\$\{?HOME\}?/, "~"),
    )
    .filter((word) => !/^-|^\w+=/.test(word));
}

/** What a command starts, directly or through an interpreter. */
export function scriptsAmong(words: readonly string[]): string[] {
  const opensCommand = (at: number) => /^(?:run|then|do|[;&|]+)$/.test(words[at - 1] ?? ";");
  // Anywhere else, `.` is the working folder.
  const isInterpreter = (at: number) =>
    words[at] === "." ? opensCommand(at) : interpreterOf(nameOf(words[at] ?? "")) !== undefined;
  return words.filter((word, at) => word !== "." && (isInterpreter(at - 1) || (opensCommand(at) && /[./]/.test(word))));
}

function split(command: unknown): string[] {
  const line = [command].flat().join(" ").replaceAll("\n", ";");
  const words = line.match(/[;&|]+|(?:"[^"]*"|'[^']*'|\$\([^()]*\)|[^\s;&|])+/g) ?? [];
  return words.map((word) => word.replace(/["']/g, ""));
}
