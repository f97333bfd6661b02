// What the shell makes of a command.

import type { Node } from "../../shell/syntax.js";
import { search } from "../code/code.js";
import { OWN_STREAMS, redirected } from "../code/shell/output.js";
import { sourceOf, withoutStrings, wordsIn } from "../code/words.js";
import type { Rule } from "../rule.js";
import { titleOf } from "../wording.js";

const BASH_ONLY = /\[\[(?= )|<<<|&>|<\(|(?<=^|[;&|]\s*)source(?= )|\$\{\w+(?:\[|\/|,,|\^\^)|\bpipefail\b/m;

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
          ? [{ kind: "set", keys: entry.commandKeys, value: `if ${condition.slice(0, -4)}; then ${rest}; fi` }]
          : [],
    };
  },
};

const bashSyntaxUnderSh: Rule = {
  id: "bash-syntax-under-sh",
  severity: "warning",
  summary: "The agent runs commands with `/bin/sh`, which on Debian and Ubuntu lacks `[[`, `<<<` and `source`.",
  command({ shell, codes: [own], launches }, { agent }) {
    const isSh = agent.commands.shell === "sh";
    const underSh = launches.flatMap(({ isDirect, runner, script: { firstLine = "", code } = {} }) => {
      const byShebang = firstLine.startsWith("#!") ? /[/ ]sh\b/.test(firstLine) : isSh;
      return code?.shell && (isDirect ? byShebang : runner === "sh") ? code : [];
    });
    const [mark] = [...(isSh && shell && own ? [own] : []), ...underSh].flatMap(
      (code) => search({ ...code, text: withoutStrings(code.text) }, BASH_ONLY) ?? [],
    );
    const runs = mark?.script ? "This script is run" : `${agent.title} runs this`;
    const message = `${runs} with /bin/sh. Where that is dash, as on Debian and Ubuntu, ${mark?.text} does not work.`;
    const fix = `Use POSIX syntax, or ${mark?.script ? "run it with" : "move the command into a script for"} bash.`;
    return mark && { mark, message, fix };
  },
};

const windowsSyntaxUnderBash: Rule = {
  id: "windows-syntax-under-bash",
  severity: "error",
  summary: "On Windows the agent runs commands with Git Bash, which drops backslashes and knows no `%NAME%`.",
  fromDocumentation: true,
  command({ shell }, { agent }) {
    const words = agent.commands.shell === "sh" ? wordsIn(shell, "cmd") : [];
    const path = words.find(({ source }) => /^(?:[A-Za-z]:|[.~\w$%{}-]+)(?:\\[\w.-]{2,})+$/.test(source));
    const variable = words.find(({ source }) => /^"?%[A-Z_]{4,}%/.test(source));
    const word = variable ?? path;
    const effect = variable ? "leaves %NAME% as it is" : "drops each backslash outside quotes";
    const message = `${agent.title} runs this with a POSIX shell, Git Bash on Windows. That ${effect}, so the file is not found.`;
    return (
      word && {
        mark: { text: word.source },
        message,
        fix: variable ? 'Write "$NAME".' : "Write it with forward slashes.",
      }
    );
  },
};

const backgroundJobHoldsOutput: Rule = {
  id: "background-job-holds-output",
  severity: "warning",
  summary:
    "The agent waits for a background job that keeps the hook's output open, and at the timeout drops the answer.",
  command({ codes }, { agent, handler }) {
    if (!agent.commands.waitsForOutput || handler.async === true) return undefined;
    const code = codes.find(
      ({ shell, text }) => shell && hasOpenJob(shell) && !/^[ \t]*(?:wait\b|exec\s*[12&]?>)|; wait\b/m.test(text),
    );
    const mark = code && search({ ...code, text: withoutStrings(code.text) }, /(?<![&>|])&(?![&>])/);
    const message = `This job keeps the hook's output open. ${agent.title} waits for it and, at the timeout, drops the hook's answer.`;
    return mark && { mark, message, fix: "Put >/dev/null 2>&1 before the &." };
  },
};

const needsAShell: Rule = {
  id: "needs-a-shell",
  severity: "error",
  summary: "The agent runs a command without a shell, so pipes, redirections and variables are passed on as text.",
  fromDocumentation: true,
  command({ text }, { agent }) {
    const mark =
      agent.commands.shell === "none" && !/^\S*sh -\w*c /.test(text)
        ? search({ text: withoutStrings(text, /'[^']*'/g) }, /\$[\w{(]+|(?<= )(?:\|\|?|&&|\d?>>?)|;(?= )/)
        : undefined;
    return (
      mark && {
        mark,
        message: `${agent.title} runs this without a shell, so ${mark.text} reaches the program as text.`,
        fix: "Move the command into a script.",
      }
    );
  },
};

export const SHELL_RULES = [
  commandDoesNotParse,
  falseTestExits1,
  bashSyntaxUnderSh,
  windowsSyntaxUnderBash,
  backgroundJobHoldsOutput,
  needsAShell,
];

function isTest(node: Node): boolean {
  const last = node.kind === "pipeline" ? node.items.at(-1) : node;
  if (last?.kind !== "command") return last?.kind === "expression";
  return /^(?:\[ |test |command -v |grep -\w*q)/.test(sourceOf(last));
}

function hasOpenJob(node: Node): boolean {
  if (node.kind === "sequence") return node.items.some(hasOpenJob);
  if (node.kind === "choice") return node.branches.some(hasOpenJob);
  if (node.kind !== "subshell") return false;
  const job = node.body.kind === "pipeline" || node.body.kind === "and-or" ? node.body.items.at(-1) : node.body;
  return job?.kind === "command" && redirected(OWN_STREAMS, job.redirects).out !== undefined;
}

function isForWindows(text: string): boolean {
  return /^\s*(?:& |[A-Za-z]:\\|(?:cmd|powershell)(?:\.exe)? )/i.test(text);
}
