// How a command finds its files.

import fs from "node:fs";
import path from "node:path";
import { listOf } from "../../agents/common/handlers.js";
import { asString } from "../../model/json.js";
import type { Part, Word } from "../../shell/syntax.js";
import { literalOf } from "../../shell/words.js";
import { PLUGIN_VARIABLES, PROFILES } from "../agents.js";
import { search } from "../code/code.js";
import { isGitRoot, isRelative } from "../code/command.js";
import { isVariable, replaceWord, textOf, wordsIn } from "../code/words.js";
import { afterFailure, isOptional, projectAnchorOf } from "../hook-command.js";
import type { Edit, Rule } from "../rule.js";
import { isMoment } from "../sources/events.js";
import type { HookCommand, HookEntry } from "../subjects.js";
import { titleOf } from "../wording.js";

const AGENT_FOLDERS = [...PROFILES.flatMap(({ variables }) => variables.home ?? []), ...PLUGIN_VARIABLES];
const FOLDER_VARIABLE = new RegExp(`^(?:HOME|PWD|\\w+_PROJECT_DIR|${AGENT_FOLDERS.join("|")})$`);
const PERSONAL_FOLDER =
  /(?<![\w.}/)~-])(?:\/(?:Users|home)\/(?!Shared\b|linuxbrew\b)|[A-Za-z]:[\\/]+Users[\\/]+(?!Public\b))[^\\/\s"'$%]+(?=[\\/])/;
/** In a script, where such a path may also be an example or a pattern. */
const PERSONAL_SETTING = new RegExp(`(?<=(?:\\w ?= ?|\\bcd )["']?)${PERSONAL_FOLDER.source}`);

/** When a hook does not run in the project's root. */
const ELSEWHERE = { current: "After a cd", start: "Started in a subfolder" };

const unquotedPathVariable: Rule = {
  id: "unquoted-path-variable",
  severity: "warning",
  summary: "A folder's variable stands outside quotes, so the hook fails where the path has a space.",
  command(command, entry) {
    const splits = (part: Part) =>
      isUnquotedFolder(part) && !(entry.agent.variables.quotesProject && isVariable(part, /_PROJECT_DIR$/));
    const word = wordsIn(command.shell, "echo").find(({ parts }) => parts.some(splits));
    if (!word) return undefined;
    const [, before, folder, after] =
      /^([^"'$`]*)(\$\w+|\$\{[^{}"']*\}|\$\([^()"']*\))([^"'$`]*)$/.exec(word.source) ?? [];
    return {
      mark: { text: folder ?? word.source },
      message: `Where this path has a space, the shell splits it. The hook then fails, and ${titleOf(entry)} ${afterFailure(command, entry)}.`,
      fix: folder ? `Write "${folder}".` : "Put it in double quotes.",
      edits: folder ? rewording(command, entry, word, `${before}"${folder}"${after}`) : [],
    };
  },
};

const relativeScriptPath: Rule = {
  id: "relative-script-path",
  severity: "warning",
  summary: "The script is found only while the agent is in the project's root.",
  command(command, entry) {
    const { runIn } = entry.agent.commands;
    if (runIn === "project") return undefined;
    const launch = command.launches.find(({ word, afterCd }) => !afterCd && isRelative(word));
    if (!launch) return undefined;
    const { word, script } = launch;
    const name = textOf(word).replace(/^\.\//, "");
    const { anchor, isSure } = anchorFor(entry, name);
    const anchored = command.shell ? `"${anchor}/${name}"` : `${anchor.replace(/^\$(\w+)/, "${$1}")}/${name}`;
    const canMend = isSure && script?.exists !== false && /^[\w./@+ -]+$/.test(literalOf(word) ?? "");
    return {
      mark: { text: word.source },
      message: `${ELSEWHERE[runIn]}, ${titleOf(entry)} does not find this script, and ${afterFailure(command, entry)}.`,
      fix: anchor ? `Write ${anchored}.` : "Give its full path.",
      edits: canMend ? rewording(command, entry, word, anchored) : [],
    };
  },
};

const machineSpecificPath: Rule = {
  id: "machine-specific-path",
  severity: "warning",
  summary: "A file that is shared holds a path into one person's home folder.",
  hook(entry) {
    if (!isShared(entry)) return undefined;
    return [String(entry.commandKeys.at(-1)), "commandWindows", "args"].flatMap((field) => {
      const [text] = PERSONAL_FOLDER.exec([entry.handler[field]].flat().map(asString).join(" ")) ?? [];
      const isAllowedFor = entry.command !== undefined && isOptional(entry.command);
      const effect = isAllowedFor
        ? "does nothing"
        : `fails, and ${titleOf(entry)} ${entry.command ? afterFailure(entry.command, entry) : "goes on without it"}`;
      const message = `${text} exists on one machine. On any other the hook ${effect}.`;
      const fix = "Start from the project's folder or $HOME, or use a program on PATH.";
      return text ? { keys: [...entry.keys, field], mark: { text }, message, fix } : [];
    });
  },
  command({ codes }, entry) {
    if (!isShared(entry)) return undefined;
    const [mark] = codes.flatMap((code) => (code.script && search(code, PERSONAL_SETTING)) || []);
    const message = `${mark?.text} exists on one machine. On any other the script works on nothing.`;
    return mark && { mark, message, fix: "Start from the project's folder or $HOME." };
  },
};

const variableNotExpanded: Rule = {
  id: "variable-not-expanded",
  severity: "error",
  summary: "A variable or `~` stands where nothing expands it: in `args`, or in the wrong quotes.",
  command(command, entry) {
    const word = command.launches.map((launch) => launch.word).find(startsWithQuotedVariable);
    const { shell, prefixInArgs } = entry.agent.commands;
    if (!word || shell === "none") return undefined;
    const text = textOf(word);
    const meant = command.shell
      ? `"${text.replace(/^~/, "$HOME")}"`
      : text.replace(new RegExp(`^\\$(${prefixInArgs}\\w+)`), "${$1}");
    const cause = command.shell
      ? "These quotes keep the shell from expanding it"
      : `With "args" there is no shell, and only \${${prefixInArgs}…} is filled in`;
    const canMend = meant !== text && /^(?:\$\{?\w+\}?|~)[\w./ -]*$/.test(text);
    return {
      keys: command.shell ? entry.commandKeys : keysOfWord(entry, word),
      mark: { text: word.source },
      message: `${cause}, so ${titleOf(entry)} never finds the script.`,
      fix: canMend ? `Write ${meant}.` : "Write the path in a form that is expanded.",
      edits: canMend ? rewording(command, entry, word, meant) : [],
    };
  },
};

const relativePathInScript: Rule = {
  id: "relative-path-in-script",
  severity: "warning",
  summary: "The hook names a file of the project from the folder that it is started in, which may be another.",
  command({ codes, launches }, entry) {
    const [{ runIn }, { project }] = [entry.agent.commands, entry.source];
    const isAtStart = runIn === "current" && isMoment(entry.event, "SessionStart", "Setup");
    if (runIn === "project" || isAtStart || launches.some(({ afterCd }) => afterCd)) return undefined;
    const launched = launches.map(({ word }) => textOf(word));
    const use = codes
      .flatMap(({ relativePaths }) => relativePaths)
      .find(({ path: used }) => {
        const [top = ""] = path.posix.normalize(used).split("/");
        const isOfProject = top === entry.agent.files.folder || (project && fs.existsSync(path.join(project, top)));
        return !launched.includes(used) && top !== ".." && isOfProject;
      });
    if (!use) return undefined;
    const anchor = projectAnchorOf(entry);
    return {
      mark: use.mark,
      message: `${ELSEWHERE[runIn]}, ${titleOf(entry)} runs the hook in that folder, where this relative path leads elsewhere.`,
      fix: anchor ? `Change to "${anchor}" first.` : "Give its full path.",
    };
  },
};

export const PATH_RULES = [
  unquotedPathVariable,
  relativeScriptPath,
  relativePathInScript,
  machineSpecificPath,
  variableNotExpanded,
];

function isShared({ source, agent }: HookEntry): boolean {
  const isOfProject = ["project", "plugin", "skill", "subagent"].includes(source.scope) || source.isCommitted === true;
  return isOfProject && agent.files.names.project !== undefined;
}

function anchorFor(entry: HookEntry, name: string): { anchor: string; isSure: boolean } {
  const { scope, pluginRoot } = entry.source;
  const variable = entry.agent.plugins?.variables[0];
  if (variable && pluginRoot && fs.existsSync(path.join(pluginRoot, name)))
    return { anchor: `\${${variable}}`, isSure: true };
  const anchor = projectAnchorOf(entry) ?? "";
  return { anchor, isSure: anchor !== "" && (scope === "project" || scope === "local") };
}

function isUnquotedFolder(part: Part): boolean {
  return "quoted" in part && !part.quoted && (isGitRoot(part) || isVariable(part, FOLDER_VARIABLE));
}

function startsWithQuotedVariable({ parts: [first] }: Word): boolean {
  return first?.kind === "text" && first.quoted && /^(?:\$\{?[A-Z_]+|~\/)/.test(first.text);
}

function rewording({ text, shell }: HookCommand, entry: HookEntry, word: Word, replacement: string): Edit[] {
  if (!shell) return [{ kind: "set", keys: keysOfWord(entry, word), value: replacement }];
  const value = replaceWord(text, shell, word, replacement);
  return value ? [{ kind: "set", keys: entry.commandKeys, value }] : [];
}

function keysOfWord({ keys, handler }: HookEntry, { source }: Word) {
  const at = listOf(handler.args).indexOf(source);
  return at < 0 ? [...keys, "command"] : [...keys, "args", at];
}
