// What the shell makes of a command.
import { callsHookline } from "../../agents/common/entries.js";
import { asString } from "../../model/json.js";
import { commandsIn } from "../../shell/commands.js";
import type { Node } from "../../shell/syntax.js";
import { search } from "../code/code.js";
import { streamOf } from "../code/endings.js";
import { programOf } from "../code/words.js";
import type { Remark, Rule } from "../rule.js";
import type { Entry } from "../sources/entries.js";
import { isMoment } from "../sources/events.js";
import { matchesTools } from "../sources/matching.js";
import { titleOf } from "../wording.js";

const BASH_ONLY = /\[\[(?= )|<<<|&>|<\(|(?<=^|[;&|]\s*)source(?= )|\$\{\w+(?:\[|\/|,,|\^\^)|\bpipefail\b/m;
const POSIX_ONLY = /^\s*(?:\w+=|\[ |if \[)|\$\{\w+:?-|\/dev\/null|\bcommand -v\b/;
const QUOTED_START = /^\s*(?:"[^"]*"|'[^']*')/;
const PACKAGE_RUNNER = /\b(?:npx|(?:pnpm|yarn) dlx)\b/;

const commandDoesNotParse: Rule = {
  id: "command-does-not-parse",
  severity: "error",
  summary: "The command is not valid shell, as with a quote that is not closed.",
  command: ({ shell, syntaxError, text }, entry) =>
    shell && syntaxError && !isForWindows(text)
      ? {
          message: `The shell cannot read this (${syntaxError}). It exits with 2, which ${titleOf(entry)} takes for a refusal wherever one is possible.`,
          fix: "Correct the quoting, or move the command into a script.",
        }
      : undefined,
};

const falseTestExits1: Rule = {
  id: "false-test-exits-1",
  severity: "warning",
  summary: "`[ test ] && command` exits with 1 whenever the test is false, which counts as a failed hook.",
  command({ shell, text }, entry) {
    const last = shell?.kind === "sequence" ? shell.items.at(-1) : shell;
    if (last?.kind !== "and-or" || last.operators.includes("||") || entry.handler.onFailure === "block")
      return undefined;
    const tests = last.items.slice(0, -1);
    if (!tests.some(isTest)) return undefined;
    const [, condition, rest] = /^((?:(?:\[|test) [^&|;\n]* && )+)([^&|;#\n]+)$/.exec(text.trim()) ?? [];
    return {
      mark: { text: /\[\[? .*? \]\]?|\btest [^&]*[^& ]|\bgrep -\w*q/.exec(text)?.[0] ?? text },
      message: `Whenever this test is false the command exits with 1, and ${titleOf(entry)} reports a failed hook.`,
      fix: "Write if …; then …; fi.",
      edits:
        condition && last === shell && tests.every(isTest)
          ? [{ kind: "set", keys: [...entry.keys, "command"], value: `if ${condition.slice(0, -4)}; then ${rest}; fi` }]
          : [],
    };
  },
};

const bashSyntaxUnderSh: Rule = {
  id: "bash-syntax-under-sh",
  severity: "warning",
  summary: "Claude Code runs commands with `/bin/sh`, which on Debian and Ubuntu lacks `[[`, `<<<` and `source`.",
  command({ shell, codes: [own] }, { agent }) {
    const mark =
      agent === "claude-code" && shell && own ? search({ text: withoutStrings(own.text) }, BASH_ONLY) : undefined;
    const message = `Claude Code runs this with /bin/sh. Where that is dash, as on Debian and Ubuntu, ${mark?.text} does not work.`;
    return mark && { mark, message, fix: "Use POSIX syntax, or move the command into a script for bash." };
  },
};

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

const backgroundJobHoldsOutput: Rule = {
  id: "background-job-holds-output",
  severity: "warning",
  summary: "Codex waits for a background job that keeps the hook's output open, and at the timeout drops the answer.",
  command({ codes }, { agent, handler }) {
    if (agent !== "codex" || handler.async === true) return undefined;
    const code = codes.find(
      ({ shell, text }) => shell && hasOpenJob(shell) && !/^[ \t]*(?:wait\b|exec\s*[12&]?>)|; wait\b/m.test(text),
    );
    const mark = code && search({ ...code, text: withoutStrings(code.text) }, /(?<![&>|])&(?![&>])/);
    const message =
      "This job keeps the hook's output open. Codex waits for it and, at the timeout, drops the hook's answer.";
    return mark && { mark, message, fix: "Put >/dev/null 2>&1 before the &." };
  },
};

const fixOnEdit: Rule = {
  id: "fix-on-edit",
  severity: "note",
  summary: "A linter's `--fix` after each edit removes imports that the agent's next edit would use.",
  command({ codes }, entry) {
    const marks = isMoment(entry.event, "PostToolUse")
      ? codes.flatMap(
          (code) =>
            search(code, /\bruff check\b(?![^\n;&|]*(?:F401|--select))[^\n;&|]*--fix(?![\w-])|\bautoflake\b/) ?? [],
        )
      : [];
    const message = `Between two edits a file is half finished. This removes an import that ${titleOf(entry)} has added and not yet used.`;
    return marks[0] && { mark: marks[0], message, fix: "Only report here, and fix on Stop." };
  },
};

const breaksUnderPowershell: Rule = {
  id: "breaks-under-powershell",
  severity: "warning",
  summary:
    "PowerShell prints a quoted first word instead of running it, and knows no POSIX syntax. Only a note if the hook was not written for Windows.",
  fromDocumentation: true,
  hook(entry) {
    const { field, text, isMeant } = windowsCommandOf(entry) ?? {};
    const mark = text
      ? (search({ text }, QUOTED_START) ?? search({ text: withoutStrings(text, /'[^']*'/g) }, POSIX_ONLY))
      : undefined;
    if (!field || !mark || callsHookline(entry.handler) || (isMeant && /^\s*(?:\S*[\\/])?(?:ba)?sh\b/.test(text ?? "")))
      return undefined;
    const cause = QUOTED_START.test(mark.text)
      ? "does not run a command that starts with a quoted path"
      : "does not know this syntax";
    return {
      keys: [...entry.keys, field],
      mark,
      severity: isMeant ? undefined : "note",
      message: `On Windows, ${titleOf(entry)} hands this to PowerShell, which ${cause}.`,
      fix: isMeant ? "Start with a program's bare name, and use PowerShell's syntax." : 'Add a "commandWindows".',
    };
  },
};

const powershellLosesExitCode: Rule = {
  id: "powershell-loses-exit-code",
  severity: "warning",
  summary: "`powershell -Command` turns a script's exit 2 into 1, so it no longer blocks.",
  fromDocumentation: true,
  hook: (entry) =>
    ["command", "commandWindows"].flatMap((field): Remark[] => {
      const text = asString(entry.handler[field]) ?? "";
      const mark = search({ text }, /\b(?:powershell|pwsh)(?:\.exe)?\s(?:[^"']*\s)?-(?:Command|c)\b/i);
      if (!mark || /\bexit\b/i.test(text) || !isMoment(entry.event, "PreToolUse", "UserPromptSubmit", "Stop"))
        return [];
      const answersInJson = entry.command?.codes.some(
        ({ script, endings }) => script && endings.every(({ exitCode }) => exitCode !== 2),
      );
      if (answersInJson) return [];
      const message = `If the script blocks by exiting with 2, -Command turns that into 1, and ${titleOf(entry)} goes on.`;
      const isKnown = entry.command?.codes.some(({ script }) => script);
      return [
        {
          keys: [...entry.keys, field],
          mark,
          severity: isKnown ? undefined : "note",
          message,
          fix: "End it with ; exit $LASTEXITCODE, or refuse with JSON.",
        },
      ];
    }),
};

const needsAShell: Rule = {
  id: "needs-a-shell",
  severity: "error",
  summary: "Hermes runs a command without a shell, so pipes, redirections and variables are passed on as text.",
  fromDocumentation: true,
  command({ text }, { agent }) {
    const mark =
      agent === "hermes" && !/^\S*sh -\w*c /.test(text)
        ? search({ text: withoutStrings(text, /'[^']*'/g) }, /\$[\w{(]+|(?<= )(?:\|\|?|&&|\d?>>?)|;(?= )/)
        : undefined;
    return (
      mark && {
        mark,
        message: `Hermes runs this without a shell, so ${mark.text} reaches the program as text.`,
        fix: "Move the command into a script.",
      }
    );
  },
};

export const SHELL_RULES = [
  commandDoesNotParse,
  falseTestExits1,
  bashSyntaxUnderSh,
  npxOnToolEvent,
  backgroundJobHoldsOutput,
  fixOnEdit,
  breaksUnderPowershell,
  powershellLosesExitCode,
  needsAShell,
];

function isTest(node: Node): boolean {
  const last = node.kind === "pipeline" ? node.items.at(-1) : node;
  if (last?.kind !== "command") return last?.kind === "expression";
  const line = last.words.map(({ source }) => source).join(" ");
  return /^(?:\[ |test |command -v |grep -\w*q)/.test(line);
}

function hasOpenJob(node: Node): boolean {
  if (node.kind === "sequence") return node.items.some(hasOpenJob);
  if (node.kind === "choice") return node.branches.some(hasOpenJob);
  if (node.kind !== "subshell") return false;
  const job = node.body.kind === "pipeline" || node.body.kind === "and-or" ? node.body.items.at(-1) : node.body;
  return job?.kind === "command" && streamOf(job.redirects, "stdout") !== undefined;
}

function isForWindows(text: string): boolean {
  return /^\s*(?:& |[A-Za-z]:\\|(?:cmd|powershell)(?:\.exe)? )/i.test(text);
}

/** What PowerShell would be given, and whether the author wrote it for Windows. */
function windowsCommandOf({ agent, handler }: Entry): { field: string; text?: string; isMeant: boolean } | undefined {
  if (agent === "claude-code" && handler.shell === "powershell")
    return { field: "command", text: asString(handler.command), isMeant: true };
  if (agent !== "codex") return undefined;
  const field = ["commandWindows", "command_windows"].find((name) => typeof handler[name] === "string") ?? "command";
  const text = asString(handler[field]);
  return { field, text, isMeant: field !== "command" || /^"[A-Za-z]:\\/.test(text ?? "") };
}

function withoutStrings(text: string, strings = /'[^']*'|"(?:\\.|[^"\\])*"/g): string {
  return text.replace(strings, (string) => "_".repeat(string.length));
}
