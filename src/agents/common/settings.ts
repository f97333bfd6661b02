import { parse } from "jsonc-parser";
import { type JsonObject, objectOr } from "../../model/json.js";
import type { Environment } from "../../model/roots.js";
import { readText } from "../../system/store/read.js";

/** As much of an agent's JSON settings as can be made out. */
export function settingsIn(file: string): JsonObject {
  return objectOr(parse(readText(file) ?? ""));
}

/** The obstacle that `disableAllHooks` is. Of `files`, the first that sets it decides. */
export function allHooksDisabled(title: string, files: readonly string[]): string | undefined {
  const file = files.find((each) => settingsIn(each).disableAllHooks !== undefined);
  return file && settingsIn(file).disableAllHooks === true
    ? `${title} runs no hook while disableAllHooks is true in ${file}.`
    : undefined;
}

/** The obstacle that any of these variables is. */
export function variableSet(title: string, names: readonly string[], env: Environment): string | undefined {
  const name = names.find((each) => isOn(env[each]));
  return name && `${title} runs no hook while ${name} is set. Unset it.`;
}

export function isOn(value: unknown): boolean {
  return /^(?:1|true|yes|on)$/i.test(String(value).trim());
}
