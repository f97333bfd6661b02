import fs from "node:fs";
import path from "node:path";
import type { Environment } from "../../model/roots.js";
import { findGitBash, findPowerShell } from "../../system/process/shell.js";

/** The Bash in which Claude Code runs hooks on Windows. Without one, it uses PowerShell. */
export function windowsBash(env: Environment): string | undefined {
  const { CLAUDE_CODE_GIT_BASH_PATH: named = "" } = env;
  const isUsable =
    path.isAbsolute(named) && /^(?:ba)?sh(?:\.exe)?$/i.test(path.basename(named)) && fs.existsSync(named);
  return isUsable ? named : findGitBash(env);
}

/** Windows PowerShell has no `||`, which the entry for a session's start needs. */
export function unfitShell(env: Environment, platform = process.platform): string | undefined {
  if (platform !== "win32" || windowsBash(env) || findPowerShell(env) === "pwsh.exe") return undefined;
  return "Claude Code runs hooks in Windows PowerShell here, which cannot run all of Hookline's entries. Install Git for Windows or PowerShell 7.";
}
