// Programs that do harm on the event that they are hooked to.
import path from "node:path";
import { readableNamesIn } from "../../dialects/config/files.js";
import { commandsIn } from "../../shell/commands.js";
import { search } from "../code/code.js";
import { scriptText } from "../code/script-text.js";
import { programOf } from "../code/words.js";
import type { Rule } from "../rule.js";
import { isMoment, matchesTools } from "../sources/events.js";
import { titleOf } from "../wording.js";

const PACKAGE_RUNNER = /\b(?:npx|(?:pnpm|yarn) dlx)\b/;
const PYTHON_REMOVERS = /\bruff check\b(?![^\n;&|]*(?:F401|--select))[^\n;&|]*--fix(?![\w-])|\bautoflake\b/;

const npxOnToolEvent: Rule = {
  id: "npx-on-tool-event",
  severity: "warning",
  summary: "`npx` adds its start-up to every tool call. Only a note for a local package after a tool.",
  command({ text, shell }, entry) {
    const isRun = !shell || commandsIn(shell).some((each) => /^(?:npx|pnpm|yarn)$/.test(programOf(each)));
    const mark = matchesTools(entry) && isRun ? search({ text }, PACKAGE_RUNNER) : undefined;
    const fetches = /\bnpx\s+(?:-y|--yes)\b|@(?:latest|alpha|beta|next)\b|\bdlx\b/.test(text);
    return (
      mark && {
        mark,
        severity: fetches || isMoment(entry.event, "PreToolUse") ? undefined : "note",
        message: `${titleOf(entry)} pays for the start of ${mark.text}${fetches ? ", which may ask the registry," : ""} whenever a tool call gets here.`,
        fix: "Install the package, and call its program directly.",
      }
    );
  },
};

const fixOnEdit: Rule = {
  id: "fix-on-edit",
  severity: "note",
  summary: "A linter's `--fix` after each edit removes imports that the agent's next edit would use.",
  command({ codes }, entry) {
    if (!isMoment(entry.event, "PostToolUse")) return undefined;
    const { project } = entry.source;
    const removers = [
      PYTHON_REMOVERS,
      /\bbiome\b[^\n;&|]*--unsafe/,
      ...(project && eslintRemovesImports(project) ? [/\beslint\b[^\n;&|]*--fix\b/] : []),
    ];
    const marks = codes.flatMap((code) => removers.flatMap((remover) => search(code, remover) ?? []));
    const message = `Between two edits a file is half finished. This removes an import that ${titleOf(entry)} has added and not yet used.`;
    return marks[0] && { mark: marks[0], message, fix: "Only report here, and fix on Stop." };
  },
};

export const TIMING_RULES = [npxOnToolEvent, fixOnEdit];

/** ESLint's own rules only report an unused import. This plugin's rule removes it. */
function eslintRemovesImports(project: string): boolean {
  const configs = readableNamesIn(project).filter((name) => /^(?:eslint\.config\.|\.eslintrc)/.test(name));
  return configs.some((name) => scriptText(path.join(project, name))?.includes("no-unused-imports"));
}
