import fs from "node:fs";
import path from "node:path";
import type { CommandHandler } from "../../dialects/hook.js";
import type { HandlerContext } from "./context.js";

type CommandLine = readonly [program: string, ...args: string[]];

const PLACEHOLDER = /\$\{(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT|CLAUDE_PLUGIN_DATA)\}/g;

let accountShell: string | undefined;

/** The program and arguments with which the agent would start a command handler. */
export function commandLineOf({ command, args, shell }: CommandHandler, context: HandlerContext): CommandLine {
  const { env, project, dialect } = context;
  if (args) {
    const fill = (text: string) =>
      text.replace(PLACEHOLDER, (whole, name: string) =>
        name === "CLAUDE_PROJECT_DIR" ? project : (env[name] ?? whole),
      );
    return [fill(command), ...args.map(fill)];
  }
  const isWindows = process.platform === "win32";
  if (shell === "powershell" || (isWindows && dialect.name === "codex" && !context.shell)) {
    return [isWindows ? "powershell.exe" : "pwsh", "-NoProfile", "-NonInteractive", "-Command", command];
  }
  if (context.shell) return [context.shell, "-c", command];
  if (isWindows) return [env.CLAUDE_CODE_GIT_BASH_PATH ?? "bash.exe", "-c", command];
  if (dialect.name === "claude-code") return ["/bin/sh", "-c", command];
  accountShell ??= findAccountShell();
  return [accountShell, "-c", command];
}

/** Codex takes the account's shell, not `$SHELL`, if it is one that it knows. */
function findAccountShell(): string {
  const own = passwdShell();
  const known = ["bash", "zsh", "sh"].includes(path.basename(own)) ? [own] : [];
  return [...known, "/bin/bash"].find((shell) => fs.existsSync(shell)) ?? "/bin/sh";
}

function passwdShell(): string {
  try {
    return process.getBuiltinModule("node:os").userInfo().shell ?? "";
  } catch {
    // In a container, the account may have no entry.
    return "";
  }
}
