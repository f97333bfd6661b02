import path from "node:path";
import { readableNamesIn } from "../../dialects/config/files.js";
import { search } from "../../doctor/code/code.js";
import type { AgentLint, Checks, PlacedRemark, Rule } from "../../doctor/rule.js";
import type { HookSurvey } from "../../doctor/subjects.js";
import { SCOPES } from "../setup.js";
import { opencodeLoader } from "./setup.js";

const pluginSkipped: Rule = {
  id: "plugin-skipped",
  severity: "error",
  summary: "OpenCode skips a plugin that exports anything but functions.",
  site: (survey) =>
    inPlugins(survey, /^export const \w+(?:: \w+)? = (?:["'`\d[]|true\b|false\b)/m, {
      message: "This export is not a function, so OpenCode skips the whole plugin without a word.",
      fix: "Do not export it.",
    }),
};

const pluginHookNeverCalled: Rule = {
  id: "plugin-hook-never-called",
  severity: "error",
  summary: "OpenCode declares `permission.ask`, and never calls it.",
  site: (survey) =>
    inPlugins(survey, /(?<!case )["']permission\.ask["'](?=\s*[:(])/, {
      message: "OpenCode never calls this hook.",
      fix: 'Throw from "tool.execute.before".',
    }),
};

const pluginRewriteIgnored: Rule = {
  id: "plugin-rewrite-ignored",
  severity: "error",
  summary: "OpenCode ignores a new object that a plugin assigns to `output.args`.",
  site: (survey) =>
    inPlugins(survey, /\boutput\.args = (?=\{)/, {
      message: "OpenCode keeps the old object, and runs the tool with the original arguments.",
      fix: "Change its fields, as with Object.assign(output.args, …).",
    }),
};

const wrongEnding: Checks = {
  site: (survey) =>
    pluginFiles(survey)
      .filter((file, _, all) => file.endsWith(".mjs") && !isImported(file, all, survey))
      .map((file) => ({
        file,
        message: "OpenCode loads only .js and .ts plugins, and skips this one without a word.",
        fix: "Rename it to .js.",
      })),
};

export const lint: AgentLint = {
  profile: undefined,
  rules: [pluginSkipped, pluginHookNeverCalled, pluginRewriteIgnored],
  cases: { "file-never-read": wrongEnding },
};

function pluginFiles({ site }: HookSurvey): string[] {
  const folders = SCOPES.map((scope) => path.dirname(opencodeLoader(site, scope, {}).file));
  return folders.flatMap((folder) => readableNamesIn(folder).map((name) => path.join(folder, name)));
}

/** Such a file is a module of another plugin. */
function isImported(file: string, plugins: readonly string[], { scripts }: HookSurvey): boolean {
  return plugins.some((other) => scripts(other).code?.text.includes(`./${path.basename(file)}`));
}

function inPlugins(survey: HookSurvey, pattern: RegExp, words: { message: string; fix: string }): PlacedRemark[] {
  return pluginFiles(survey).flatMap((file) => {
    const code = /\.[jt]s$/.test(file) ? survey.scripts(file).code : undefined;
    const offset = code && /"[\w.]+\.[\w.]+"|\bevent\b/.test(code.text) ? search(code, pattern)?.offset : undefined;
    return code && offset !== undefined ? { file, line: code.text.slice(0, offset).split("\n").length, ...words } : [];
  });
}
