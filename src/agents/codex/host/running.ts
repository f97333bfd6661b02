import fs from "node:fs";
import path from "node:path";
import type { Running } from "../../../dialects/running.js";
import { attempt } from "../../../model/errors.js";

let accountShell: string | undefined;

export const running: Running = {
  backgroundSlots: 8,
  mayAskForBackground: false,
  drainMs: Number.POSITIVE_INFINITY,
  graceMs: 0,
  lineEnd: "",
  placeholders: "typed",
  shellOf() {
    if (process.platform !== "win32") accountShell ??= findAccountShell();
    return accountShell;
  },
  stopCapOf: () => Number.POSITIVE_INFINITY,
  environmentOf: ({ env: { NODE_REPL_AUTH_TOKEN: _, ...env } }) => env,
  launchOf: () => ({}),
};

/** Codex takes the account's shell, not `$SHELL`, if it is one that it knows. */
function findAccountShell(): string {
  // In a container, the account may have no entry.
  const own = attempt(() => process.getBuiltinModule("node:os").userInfo().shell) ?? "";
  const known = ["bash", "zsh", "sh"].includes(path.basename(own)) ? [own] : [];
  return [...known, "/bin/bash"].find((shell) => fs.existsSync(shell)) ?? "/bin/sh";
}
