// The files that commands run. These rules are silent where a script's place cannot be told.

import path from "node:path";
import { isOnPath } from "../../install/targets.js";
import { askGit, recordsOf } from "../../system/git.js";
import { isRelative } from "../code/command.js";
import { afterFailure, isOptional } from "../hook-command.js";
import type { Remark, Rule } from "../rule.js";
import { entriesOf } from "../sources/entries.js";
import { groupsOf } from "../sources/groups.js";
import { type HookCommand, placeOfHook } from "../subjects.js";
import { titleOf } from "../wording.js";

/** Whoever clones a project fills these folders first. */
const INSTALLED = /[\\/](?:node_modules|\.?venv|vendor)[\\/]/;

const scriptMissing: Rule = {
  id: "script-missing",
  severity: "error",
  summary: "The script does not exist. Only a note if the command allows for that.",
  command: (command, entry) =>
    scriptsOf(command).flatMap(({ word, script }): Remark[] => {
      if (script.exists) return [];
      const isPerProject = isRelative(word) && entry.source.scope === "user";
      return [
        {
          mark: { text: word.source },
          severity: isOptional(command) || isPerProject ? "note" : undefined,
          message: `There is no such file, so ${titleOf(entry)} ${isOptional(command) ? "goes on without it" : afterFailure(command, entry)}.`,
          fix: `Correct the path, or create ${script.file}.`,
        },
      ];
    }),
};

const scriptNotExecutable: Rule = {
  id: "script-not-executable",
  severity: "error",
  summary: "A script is started directly, but lacks the execute bit.",
  command: (command, entry) =>
    scriptsOf(command)
      .filter(({ isDirect, script }) => isDirect && !script.isExecutable)
      .map(({ word, script: { file, firstLine } }) => {
        const isOwn = [entry.source.project, entry.source.pluginRoot, path.dirname(entry.source.file)].some(
          (root) => root && file.startsWith(root + path.sep),
        );
        return {
          mark: { text: word.source },
          message: `${path.basename(file)} is not executable, so it never starts, and ${titleOf(entry)} ${afterFailure(command, entry)}.`,
          fix: "Run chmod +x on it, and commit the mode.",
          edits: isOwn && firstLine?.startsWith("#!") ? [{ kind: "make-executable", file }] : [],
        };
      }),
};

const scriptHasCrlf: Rule = {
  id: "script-has-crlf",
  severity: "error",
  summary: "A script has Windows line endings, which spoil its `#!` line and its shell commands.",
  command: (command, entry) =>
    scriptsOf(command)
      .filter(
        ({ isDirect, script: { firstLine = "", code } }) =>
          process.platform !== "win32" && (isDirect || code?.shell) && /^\uFEFF?#!.*\r$/.test(firstLine),
      )
      .map(({ word, script }) => ({
        mark: { text: word.source },
        message: `${path.basename(script.file)} has Windows line endings, so it fails here, and ${titleOf(entry)} ${afterFailure(command, entry)}.`,
        fix: "Save it with LF endings, and set eol=lf for it in .gitattributes.",
      })),
};

const scriptNotShared: Rule = {
  id: "script-not-shared",
  severity: "warning",
  summary: "Git ignores a script that a shared file runs, so no clone has it.",
  async site({ sources, scripts, site: { project, env } }) {
    const uses = sources
      .filter(({ scope, isForeign, fault }) => !isForeign && !fault && scope !== "user" && scope !== "local")
      .flatMap((source) => entriesOf(groupsOf(source), scripts))
      .flatMap((entry) =>
        entry.command && !isOptional(entry.command)
          ? scriptsOf(entry.command).map((launch) => ({ ...launch, entry }))
          : [],
      )
      .filter(
        ({ script: { file, exists } }) => exists && file.startsWith(project.root + path.sep) && !INSTALLED.test(file),
      );
    if (uses.length === 0) return [];
    const stdin = uses.flatMap(({ script, entry }) => [script.file, entry.source.file]).join("\0");
    const { stdout } = await askGit(["check-ignore", "-z", "--stdin"], { cwd: project.root, env, stdin });
    const ignored = new Set(recordsOf(stdout));
    return uses
      .filter(({ script, entry }) => ignored.has(script.file) && !ignored.has(entry.source.file))
      .map(({ word, script, entry: { agent, source, commandKeys } }) => ({
        agent,
        file: source.file,
        keys: commandKeys,
        mark: { text: word.source },
        message: `Git ignores ${path.basename(script.file)} but not this file, so in a clone the hook fails.`,
        fix: "Commit the script, or move the hook to a file of your own.",
      }));
  },
};

const scriptPassedOver: Rule = {
  id: "script-passed-over",
  severity: "note",
  summary: "A script was not read: it is huge, binary, unreadable or behind a symlink loop.",
  command: (command) =>
    scriptsOf(command).flatMap(({ word, script: { file, passedOver } }) =>
      passedOver
        ? { mark: { text: word.source }, message: `${path.basename(file)} was not checked: ${passedOver}.` }
        : [],
    ),
};

const SHELL_BUILTINS = /^(?:echo|printf|true|false|exit|cd|test|exec|command|eval|export|read|set|source|kill|wait)$/;

const programMissing: Rule = {
  id: "program-missing",
  severity: "note",
  summary: "The hook's program is not on this shell's PATH. The agent's may differ.",
  isAlwaysShown: true,
  site: ({ hooks, site }) =>
    hooks.flatMap((hook) => {
      const { handler } = hook;
      const line = handler.type === "command" && handler.shell !== "powershell" ? handler.command : "";
      const program = /^(\w[\w.-]*)(?: [^|;&\n]*)?$/.exec(line)?.[1];
      if (!program || hook.state === "skipped" || SHELL_BUILTINS.test(program) || isOnPath(program, site.env))
        return [];
      const { keys, ...place } = placeOfHook(hook);
      const message = `${program} is not on PATH here. Unless ${titleOf(hook)} finds it, the hook fails.`;
      return { ...place, keys: [...keys, "command"], mark: { text: program }, message, fix: "Install it." };
    }),
};

export const SCRIPT_RULES = [
  programMissing,
  scriptMissing,
  scriptNotExecutable,
  scriptHasCrlf,
  scriptNotShared,
  scriptPassedOver,
];

function scriptsOf({ launches }: HookCommand) {
  return launches.flatMap((launch) => (launch.script ? { ...launch, script: launch.script } : []));
}
