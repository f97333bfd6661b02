// The environment variables that a hook expects.
import { rowOf } from "../../dialects/shape.js";
import { commandsIn } from "../../shell/commands.js";
import { PROFILES } from "../agents.js";
import type { Code, VariableUse } from "../code/code.js";
import { programOf } from "../code/words.js";
import { distinct } from "../distinct.js";
import { projectAnchorOf } from "../hook-command.js";
import type { LintProfile } from "../profile.js";
import type { Edit, Remark, Rule } from "../rule.js";
import { policyCommands } from "../sources/policy-commands.js";
import { valueIn } from "../sources/source.js";
import type { HookEntry } from "../subjects.js";
import { titleOf } from "../wording.js";

const prefixesOf = (kind: "payload" | "project") =>
  PROFILES.flatMap(({ variables }) => variables.expected?.[kind] ?? []).join("|");
const PAYLOAD_NAME =
  "(?:TOOL(?:_(?:INPUT|NAME|OUTPUT|RESULT|RESPONSE|ARGS?|PARAMS?|USE|EXIT|FILE|COMMAND)\\w*)?|(?:EDITED_|CHANGED_|MODIFIED_)?FILE(?:S|_?PATHS?)?|(?:BASH_)?COMMAND|(?:USER_)?(?:PROMPT|MESSAGE|INPUT)|NOTIFICATION\\w*|SESSION_ID|TRANSCRIPT\\w*|EVENT(?:_NAME|_TYPE)?|(?:SUB)?AGENT_(?:NAME|TYPE|ID)|EXIT_CODE)";
const PAYLOAD_VARIABLE = new RegExp(`^(?:${prefixesOf("payload")})(?:HOOK_)?${PAYLOAD_NAME}$`);
const BARE_PAYLOAD_VARIABLE =
  /^(?:TOOL_(?:INPUT|NAME|OUTPUT|RESULT|RESPONSE)\w*|FILE(?:_?PATH)?|USER_PROMPT|ARGUMENTS)$/;
/** The environment has hardly any name in lower case, so in a command it is meant as a placeholder. */
const PLACEHOLDER = /^(?!npm_|\w+_proxy$)[a-z]\w*$/;
const FILE_VARIABLE = new RegExp(`^(?:${prefixesOf("payload")})?(?:EDITED_|CHANGED_)?FILE(?:S|_?PATHS?|_?NAME)?$`, "i");
const PROJECT_VARIABLE = new RegExp(`^(?:${prefixesOf("project")})(?:PROJECT|WORKSPACE)_(?:DIR|ROOT)$`);

const envVarNeverSet: Rule = {
  id: "env-var-never-set",
  severity: "error",
  summary: "The hook reads a variable that this agent does not set, such as `TOOL_INPUT`.",
  command({ codes }, entry) {
    const isSetInFile = ({ name }: VariableUse) => valueIn(entry.source, ["env", name]) !== undefined;
    const remarks = codes.flatMap((code) =>
      code.variables.flatMap((use) => (!isSetInFile(use) && unsetRemark(use, code, entry)) || []).slice(0, 1),
    );
    return distinct(remarks, ({ message }) => message);
  },
  site: (survey) =>
    policyCommands(survey).flatMap(({ file, keys, command }) => {
      const [line] = keys.at(-1) === "run" ? (command?.codes ?? []) : [];
      const use = line?.variables.find(({ name, fallback }) => !fallback && FILE_VARIABLE.test(name));
      if (!use) return [];
      const message = `Hookline never sets ${use.name}, so the check is not told which files to look at.`;
      return { file, keys, mark: use.mark, message, fix: "Write {files}, or {file} for one at a time." };
    }),
};

export const VARIABLE_RULES = [envVarNeverSet];

function unsetRemark(use: VariableUse, code: Code, entry: HookEntry): Remark | undefined {
  const { name, fallback } = use;
  // A script that tests a variable, or has another source for it, was written for more than one agent.
  const isOptional = code.script && code.variables.some((each) => each.name === name && each.fallback === "other");
  const isOwnName = BARE_PAYLOAD_VARIABLE.test(name) || (!code.script && PLACEHOLDER.test(name));
  if (PAYLOAD_VARIABLE.test(name) || (isOwnName && !mayGetVariables(code, entry)))
    return ofPayloadVariable(use, code, entry, Boolean(fallback || isOptional));
  if (fallback === "other" || isOptional) return undefined;
  if (PROJECT_VARIABLE.test(name) && !entry.agent.variables.project.includes(name))
    return ofProjectVariable(use, code, entry);
  return code.script ? undefined : ofMisplacedVariable(use, entry);
}

function ofPayloadVariable(use: VariableUse, code: Code, entry: HookEntry, isOptional: boolean): Remark | undefined {
  const { name, fallback, mark } = use;
  const isSession = name.endsWith("SESSION_ID");
  const hasPayload = isSession
    ? entry.command?.codes.some(({ fields }) => fields.some(({ path }) => path[0] === "session_id"))
    : code.readsStdin && code.script !== undefined;
  if (hasPayload && isOptional) return undefined;
  return {
    mark,
    severity: hasPayload ? "note" : isOptional ? "warning" : undefined,
    message: `${titleOf(entry)} never sets ${name}, so the hook sees ${fallback ? "only the fallback" : "empty text"}.`,
    fix: `Read the JSON on stdin, as in jq -r ${isSession ? ".session_id" : ".tool_input.file_path"}.`,
  };
}

function ofProjectVariable(use: VariableUse, code: Code, entry: HookEntry): Remark | undefined {
  const { name, fallback, mark } = use;
  const anchor = projectAnchorOf(entry);
  const effect = fallback ? "the hook works only from the project's root" : "this is empty text";
  // A script that tests the variable has another way to the folder, unless it just gives up.
  const test = new RegExp(`-[nz] "?\\$\\{?${name}\\b(?![^\\n]*\\s*exit\\b)`);
  if (code.script && (code.shell ? test.test(code.text) : !fallback && !mark.text.includes("["))) return undefined;
  return {
    mark,
    severity: fallback ? "warning" : undefined,
    message: `${titleOf(entry)} never sets ${name}, so ${effect}.`,
    fix: anchor && `Write ${anchor}.`,
    edits: reanchoring(use, code, entry),
  };
}

/** One that only a plugin, or another event, gets. */
function ofMisplacedVariable({ name, mark }: VariableUse, entry: HookEntry): Remark | undefined {
  const never = `${titleOf(entry)} never sets ${name}`;
  if (entry.agent.plugins?.variables.includes(name) && !["plugin", "skill"].includes(entry.source.scope)) {
    return {
      mark,
      message: `${never} outside a plugin, so this is empty text.`,
      fix: "Start from the project's folder.",
    };
  }
  const eventsIn = ({ variables }: LintProfile) => rowOf(variables.byEvent ?? {}, name);
  const setter = [entry.agent, ...PROFILES].find(eventsIn);
  if (!setter || eventsIn(entry.agent)?.includes(entry.event)) return undefined;
  const fix = `Move the hook to ${eventsIn(setter)?.[0]} in ${setter.title}.`;
  return { mark, message: `${never} on ${entry.event}.`, fix };
}

/** From a file that it sources, or from the command that starts it. */
function mayGetVariables(code: Code, { command }: HookEntry): boolean {
  const commandsOf = ({ shell }: Code) => (shell ? commandsIn(shell) : []);
  const [own] = command?.codes ?? [];
  const isHandedSome = own && own !== code && commandsOf(own).some(({ assignments }) => assignments.length > 0);
  return isHandedSome || commandsOf(code).some((each) => /^(?:source|\.|eval)$/.test(programOf(each)));
}

function reanchoring({ mark }: VariableUse, code: Code, entry: HookEntry): Edit[] {
  const [anchor, text] = [projectAnchorOf(entry), entry.command?.text ?? ""];
  const isPlain =
    code === entry.command?.codes[0] && entry.command.shell && !text.includes("'") && entry.source.scope === "project";
  if (!anchor || !isPlain) return [];
  const whole = new RegExp(`${mark.text.replace(/\W/g, "\\$&")}(?!\\w)`, "g");
  return [{ kind: "set", keys: entry.commandKeys, value: text.replace(whole, () => anchor) }];
}
