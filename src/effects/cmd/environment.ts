import type { ScriptSetting } from "../action.js";
import { HOLE } from "../partial-text.js";

const USUAL_VALUES = new Map([
  ["USERPROFILE", "~"],
  ["HOME", "~"],
  ["HOMEPATH", "~"],
  ["HOMEDRIVE", ""],
  ["APPDATA", "~/AppData/Roaming"],
  ["LOCALAPPDATA", "~/AppData/Local"],
  ["TEMP", "/tmp"],
  ["TMP", "/tmp"],
  ["SYSTEMDRIVE", "C:"],
  ["SYSTEMROOT", "C:/Windows"],
  ["WINDIR", "C:/Windows"],
  ["PROGRAMFILES", "C:/Program Files"],
  ["PROGRAMDATA", "C:/ProgramData"],
  ["CD", "."],
]);

/** An environment variable by a name in any case. Those that Windows always sets are known even where they are not set. */
export function windowsVariable(setting: ScriptSetting, name: string): string {
  return setting.variable(name) ?? setting.variable(name.toUpperCase()) ?? USUAL_VALUES.get(name.toUpperCase()) ?? HOLE;
}
