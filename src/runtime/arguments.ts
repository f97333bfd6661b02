import fs from "node:fs";
import path from "node:path";
import type { Roots } from "../model/roots.js";
import { adminFile } from "../policy/layers.js";
import { rootsOf } from "../system/store/roots.js";

/** Flags that a later release installs are passed over, so a teammate's older Hookline still guards. */
export function optionIn(args: readonly string[], flag: string): string | undefined {
  const at = args.findIndex((arg) => arg === flag || arg.startsWith(`${flag}=`));
  return at < 0 ? undefined : args[at] === flag ? args[at + 1] : args[at]?.slice(flag.length + 1);
}

/** Anyone can write an entry, so `--system-root` never takes the place of a policy that the administrator has set. */
export function systemRootIn(args: readonly string[], machine?: Roots): string | undefined {
  const given = optionIn(args, "--system-root");
  if (!given) return undefined;
  const file = adminFile(machine ?? rootsOf(process.env));
  if (!fs.existsSync(file)) return path.resolve(given);
  console.error(`Hookline ignores --system-root here, since ${file} applies.`);
  return undefined;
}
