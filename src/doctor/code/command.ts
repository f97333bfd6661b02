import path from "node:path";
import { callsHookline } from "../../agents/common/entries.js";
import { listOf } from "../../agents/common/handlers.js";
import { asString, type JsonObject } from "../../model/json.js";
import { commandsIn } from "../../shell/commands.js";
import { LimitError } from "../../shell/limits.js";
import { parseShell } from "../../shell/parse.js";
import type { Node, Part, SimpleCommand, Word } from "../../shell/syntax.js";
import { findCheckout } from "../../system/store/project.js";
import { PLUGIN_ROOTS, PROFILES } from "../agents.js";
import type { LintProfile } from "../profile.js";
import type { HookCommand, Origin } from "../subjects.js";
import type { Code } from "./code.js";
import { inlineCodeOf, type Launch, launchesIn } from "./launch.js";
import { readProgram } from "./program/read.js";
import type { ScriptFile, ScriptReader } from "./scripts.js";
import { OWN_STREAMS, redirected } from "./shell/output.js";
import { readShell } from "./shell/read.js";
import { textOf } from "./words.js";

export function commandKeyOf(handler: JsonObject, { commands: { key } }: LintProfile): string {
  return key && key in handler ? key : "command";
}

export function readCommand(handler: JsonObject, origin: Origin, scripts: ScriptReader): HookCommand | undefined {
  const text = asString(handler[commandKeyOf(handler, origin.agent)]);
  if (!text?.trim() || (handler.type ?? "command") !== "command") return undefined;
  // Hookline's own entries are held to what `install` writes instead.
  if (isOwnEntry(handler)) return undefined;
  const { shell, prefixInArgs, folderKey } = origin.agent.commands;
  const start = origin.project && path.resolve(origin.project, asString(folderKey && handler[folderKey]) ?? "");
  const isExecForm = prefixInArgs !== undefined && Array.isArray(handler.args);
  const unread = { text, launches: [], codes: [], heard: [] };
  if (asksForPowerShell(origin.agent, handler) && !isExecForm) return unread;
  try {
    const { body, errors } = isExecForm
      ? { body: execForm(text, handler.args, prefixInArgs), errors: [] }
      : parseShell(text);
    const launches = launchesIn(body).map((launch) => {
      const file = resolve(launch, origin, start);
      return { ...launch, script: file === undefined ? undefined : scripts(file) };
    });
    const hasShell = !isExecForm && shell !== "none";
    const own = hasShell ? [readShell(text, { body, errors })] : [];
    const inner = commandsIn(body).map((command) => {
      const { script } = launches.find(({ word }) => command.words.includes(word)) ?? {};
      const read = script?.exists === false ? copyInProject(script.file, origin, scripts) : script;
      return { command, codes: [...inlineCodes(command), ...(read?.code ? [read.code] : [])] };
    });
    const last = lastCommandsOf(body);
    return {
      text,
      shell: hasShell ? body : undefined,
      syntaxError: errors[0]?.message,
      launches,
      codes: [...own, ...new Set(inner.flatMap(({ codes }) => codes))],
      heard: [...own, ...inner.flatMap(({ command, codes }) => (last.includes(command) ? codes : []))],
    };
  } catch (error) {
    if (error instanceof LimitError) return unread;
    throw error;
  }
}

function isOwnEntry(handler: JsonObject): boolean {
  return callsHookline(handler) || PROFILES.some(({ handlers }) => handlers.isOurs?.(handler));
}

function inlineCodes(command: SimpleCommand): Code[] {
  const { text, language } = inlineCodeOf(command) ?? {};
  if (!text || !language) return [];
  if (language === "shell") return [readShell(text, parseShell(text))];
  // What it reads of the payload is known to the shell around it, which sees where its input comes from.
  return [{ ...readProgram(text, language), fields: [], flaws: [] }];
}

/** A path into its author's checkout leads nowhere here, but the script is still to be found in the project. */
function copyInProject(file: string, { project }: Origin, scripts: ScriptReader): ScriptFile | undefined {
  if (!project || file.startsWith(project + path.sep)) return undefined;
  const names = file.split(path.sep);
  const tails = names.slice(1, -1).map((_, at) => path.join(project, ...names.slice(at + 1)));
  return tails.map(scripts).find(({ exists }) => exists);
}

/** The commands whose output and exit code become the hook's own. */
function lastCommandsOf(node: Node | undefined): SimpleCommand[] {
  if (node?.kind === "command") return redirected(OWN_STREAMS, node.redirects).out === "stdout" ? [node] : [];
  if (node?.kind === "choice") return node.branches.flatMap(lastCommandsOf);
  return node && "items" in node ? lastCommandsOf(node.items.at(-1)) : [];
}

/** Only `${NAME}` is filled in, and only for a name with the prefix. */
function execForm(program: string, args: unknown, prefix: string): Node {
  const wordOf = (source: string): Word => ({
    source,
    parts: source
      .split(new RegExp(`\\$\\{(${prefix}\\w+)\\}`))
      .flatMap((text, at): Part[] =>
        at % 2 ? [{ kind: "variable", name: text, quoted: true }] : text ? [{ kind: "text", text, quoted: true }] : [],
      ),
  });
  return {
    kind: "command",
    assignments: [],
    redirects: [],
    words: [program, ...listOf(args)].map((arg) => wordOf(asString(arg) ?? "")),
  };
}

export function isRelative({ parts: [first] }: Word): boolean {
  return first?.kind === "text" && !/^(?:[/~$%]|[A-Za-z]:)/.test(first.text);
}

export function isGitRoot(part: Part | undefined): boolean {
  const words = part?.kind === "output" ? commandsIn(part.body)[0]?.words : undefined;
  return words?.map(textOf).join(" ") === "git rev-parse --show-toplevel";
}

/** The file that a word names, if that can be told. */
function resolve({ word, afterCd }: Launch, origin: Origin, start: string | undefined): string | undefined {
  const [first, ...rest] = word.parts;
  if (!first || rest.some(({ kind }) => kind !== "text") || /[*?$\\]/.test(textOf(word))) return undefined;
  const tail = textOf({ source: "", parts: rest });
  if (first.kind !== "text") {
    const folder = folderOf(first, origin);
    return folder && path.normalize(folder + tail);
  }
  const whole = first.text + tail;
  if (isRelative(word)) return start && !afterCd ? path.join(start, whole) : undefined;
  if (whole.startsWith("~/") && !first.quoted) return origin.home && path.join(origin.home, whole.slice(2));
  return origin.home && path.isAbsolute(whole) ? whole : undefined;
}

function folderOf(part: Part, origin: Origin): string | undefined {
  const { project, home, pluginRoot } = origin;
  if (isGitRoot(part)) return project && findCheckout(project);
  if (part.kind !== "variable") return undefined;
  if (part.name === "HOME") return home;
  if (PLUGIN_ROOTS.includes(part.name)) return pluginRoot;
  return origin.agent.variables.project.includes(part.name) ||
    (part.operator === ":-" && part.name.endsWith("_PROJECT_DIR"))
    ? project
    : undefined;
}

export function takesOption({ handlers }: LintProfile, name: string): boolean {
  return handlers.options?.includes(name) ?? false;
}

export function asksForPowerShell(agent: LintProfile, handler: JsonObject): boolean {
  return takesOption(agent, "shell") && handler.shell === "powershell";
}
