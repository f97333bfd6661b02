// Mistakes that cost one hook, for doctor.test.ts. `ID` stands for a name that is the case's own.
import fs from "node:fs";
import { decide, echo } from "../doctor/support.js";

export interface Case {
  rule: string;
  only?: "codex" | "claude-code";
  /** How a working hook shows: it refuses its own call, or tells the model something. By default it leaves a file. */
  effect?: "refuses" | "tells";
  event?: string;
  matcher?: string;
  run: string;
  options?: object;
  group?: "flat";
  /** Those with "exec" in their names are executable. */
  files?: Record<string, string>;
  /** What a person would change on doctor's advice. `--fix` does the rest. */
  mended?: Partial<Case>;
}

export const RUN = 'touch "$HOME/ran-ID"';
const ROOT = "$(git rev-parse --show-toplevel)";
const SCRIPT = `#!/bin/sh\n${RUN}\n`;
const TOUCH = 'fs.writeFileSync(process.env.HOME + "/ran-ID", "");\n';
const onWrite = (test: string) =>
  `import fs from "fs";\nif (JSON.parse(fs.readFileSync(0)).tool_input.file_path.${test}) ${TOUCH}`;
const DENY = echo(decide("deny"));
const CONTEXT = echo({ hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: "told-ID" } });

/** Answers the case's own call only. */
export const refusing = (answer = "echo No. >&2; exit 2") => `grep -q did-ID || exit 0; ${answer}`;

const lost = (rule: string, answer: string, more: Partial<Case> = {}): Case => ({
  rule,
  effect: "refuses",
  run: refusing(answer),
  mended: { run: refusing(DENY) },
  ...more,
});

const BASH_ONLY: Case = {
  rule: "bash-syntax-under-sh",
  only: "claude-code",
  run: `if [[ -d . ]]; then ${RUN}; fi`,
  mended: { run: `if [ -d . ]; then ${RUN}; fi` },
};

export const START_CASES: Case[] = [
  { rule: "unknown-event", event: "preToolUse", run: RUN, mended: { event: "PreToolUse" } },
  { rule: "flat-shape", event: "PostToolUse", group: "flat", run: RUN },
  { rule: "permission-rule-in-matcher", only: "claude-code", matcher: "Bash(touch *)", run: RUN },
  {
    rule: "permission-rule-in-matcher",
    only: "codex",
    matcher: "Bash(touch *)",
    run: RUN,
    mended: { matcher: "Bash" },
  },
  { rule: "matcher-never-matches", matcher: "bash", run: RUN },
  { rule: "matcher-never-matches", matcher: "*Bash", run: RUN, mended: { matcher: "Bash" } },
  { rule: "matcher-never-matches", only: "codex", matcher: "Grep, Bash", run: RUN, mended: { matcher: "Bash" } },
  { rule: "matcher-never-matches", only: "codex", event: "SessionStart", matcher: "Startup", run: RUN },
  { rule: "hook-skipped", only: "claude-code", event: "PostToolUse", run: RUN, options: { timeout: "60" } },
  {
    rule: "hook-skipped",
    only: "codex",
    run: RUN,
    options: { async: true, onFailure: "block" },
    mended: { options: {} },
  },
  {
    rule: "handler-type-unsupported",
    event: "SessionStart",
    effect: "tells",
    run: "echo told-ID",
    options: { type: "prompt", prompt: "told-ID" },
    mended: { options: {} },
  },
  { rule: "unquoted-path-variable", run: `bash ${ROOT}/ID.sh`, files: { "ID.sh": SCRIPT } },
  { rule: "relative-script-path", run: "bash ID.sh", files: { "ID.sh": SCRIPT } },
  {
    rule: "machine-specific-path",
    run: "bash /home/kim/ID.sh",
    files: { "ID.sh": SCRIPT },
    mended: { run: `bash "${ROOT}/ID.sh"` },
  },
  {
    rule: "variable-not-expanded",
    only: "claude-code",
    run: "bash",
    options: { args: ["$CLAUDE_PROJECT_DIR/ID.sh"] },
    files: { "ID.sh": SCRIPT },
  },
  { rule: "env-var-never-set", only: "codex", run: 'bash "$CLAUDE_PROJECT_DIR/ID.sh"', files: { "ID.sh": SCRIPT } },
  { rule: "command-does-not-parse", event: "PostToolUse", run: `${RUN} '`, mended: { run: RUN } },
  { rule: "script-missing", run: `bash "${ROOT}/ID.sh"`, mended: { files: { "ID.sh": SCRIPT } } },
  { rule: "script-not-executable", run: `"${ROOT}/ID.sh"`, files: { "ID.sh": SCRIPT } },
  {
    rule: "script-has-crlf",
    run: `"${ROOT}/exec-ID.sh"`,
    files: { "exec-ID.sh": SCRIPT.replaceAll("\n", "\r\n") },
    mended: { files: { "exec-ID.sh": SCRIPT } },
  },
  {
    rule: "reads-field-event-lacks",
    only: "codex",
    matcher: "Write",
    run: `if node -e 'process.exit(JSON.parse(fs.readFileSync(0)).tool_input.file_path ? 0 : 3)'; then ${RUN}; fi`,
    mended: { run: `if grep -q 'Add File: note.txt'; then ${RUN}; fi` },
  },
  {
    rule: "if-never-matches",
    only: "claude-code",
    run: RUN,
    options: { if: "Bash(touch *)|Bash(rm *)" },
    mended: { options: { if: "Bash(touch *)" } },
  },
  {
    rule: "script-cannot-start",
    run: `node "${ROOT}/ID.mjs"`,
    files: { "ID.mjs": `const fs = require("fs");\n${TOUCH}` },
    mended: { files: { "ID.mjs": `import fs from "fs";\n${TOUCH}` } },
  },
  {
    rule: "script-does-nothing",
    run: `node "${ROOT}/ID.mjs"`,
    files: { "ID.mjs": `import fs from "fs";\nexport default () => ${TOUCH}` },
    mended: { files: { "ID.mjs": `import fs from "fs";\n${TOUCH}` } },
  },
  {
    rule: "payload-not-received",
    run: `sh "${ROOT}/ID.sh"`,
    files: { "ID.sh": `if [ -n "$1" ]; then ${RUN}; fi\n` },
    mended: { files: { "ID.sh": `if [ -n "$(cat)" ]; then ${RUN}; fi\n` } },
  },
  {
    rule: "comparison-never-holds",
    only: "claude-code",
    matcher: "Write",
    run: `node "${ROOT}/ID.mjs"`,
    files: { "ID.mjs": onWrite('startsWith("note")') },
    mended: { files: { "ID.mjs": onWrite('endsWith("/note.txt")') } },
  },
  {
    rule: "relative-path-in-script",
    run: `sh "${ROOT}/ID.sh"`,
    files: { "ID.sh": `if [ -d sub ]; then ${RUN}; fi\n` },
    mended: { files: { "ID.sh": `cd "${ROOT}"\nif [ -d sub ]; then ${RUN}; fi\n` } },
  },
  ...(fs.realpathSync("/bin/sh").endsWith("dash") ? [BASH_ONLY] : []),
];

export const ANSWER_CASES: Case[] = [
  lost("env-var-never-set", DENY, { run: `echo "$CLAUDE_TOOL_INPUT" | ${refusing(DENY)}` }),
  lost("exit-1-meant-as-block-or-feedback", "echo No. >&2; exit 1", { mended: { run: refusing() } }),
  lost("invented-output-field", echo({ permissionDecision: "deny" })),
  lost("invented-output-field", echo({ ...decide("deny"), note: "x" }), { only: "codex" }),
  lost("answer-voided", `echo Checking; ${DENY}`),
  lost("answer-voided", echo({ decision: "deny", reason: "No." })),
  lost("answer-voided", echo(decide("ask")), { only: "codex" }),
  lost("answer-voided", `${DENY}; exit 2`, { only: "codex" }),
  lost("exit-2-does-not-block", "echo No.; exit 2", { only: "codex", mended: { run: refusing() } }),
  lost("async-cannot-block", DENY, { options: { async: true }, mended: { options: {} } }),
  lost("background-job-holds-output", `sleep 30 & ${DENY}`, {
    only: "codex",
    options: { timeout: 10 },
    mended: { run: refusing(`sleep 30 >/dev/null 2>&1 & ${DENY}`) },
  }),
  lost("answer-lost-in-script", "echo a | while read a; do echo No. >&2; exit 2; done; exit 0"),
  lost("json-on-stderr", `${DENY} >&2`),
  ...[
    ["message-unheard", "echo Remember told-ID >&2"],
    ["message-misses-model", echo({ systemMessage: "Remember told-ID" })],
  ].map(([rule, run]): Case => ({ rule, event: "PostToolUse", effect: "tells", run, mended: { run: CONTEXT } })),
  {
    rule: "reason-on-stdout",
    only: "claude-code",
    event: "PostToolUse",
    effect: "tells",
    // Claude Code quotes the command to the model, so the words stand in a script.
    run: `sh "${ROOT}/ID.sh"`,
    files: { "ID.sh": "echo told-ID; exit 2\n" },
    mended: { files: { "ID.sh": "echo told-ID >&2; exit 2\n" } },
  },
  { rule: "answer-ignored", event: "PostToolUse", effect: "tells", run: "echo told-ID", mended: { run: CONTEXT } },
  {
    rule: "plain-text-on-stop",
    event: "Stop",
    effect: "tells",
    run: "echo told-ID",
    mended: { run: `grep -q 'stop_hook_active":true' || ${echo({ decision: "block", reason: "told-ID" })}` },
  },
];

const GEMINI_DENY = refusing(echo({ decision: "deny", reason: "No." }));

export const GEMINI_CASES: Case[] = [
  { rule: "unknown-event", run: RUN, mended: { event: "BeforeTool" } },
  {
    rule: "matcher-never-matches",
    event: "BeforeTool",
    matcher: "Bash",
    run: RUN,
    mended: { matcher: "run_shell_command" },
  },
  lost("timeout-in-seconds", "", {
    event: "BeforeTool",
    run: `sleep 1; ${GEMINI_DENY}`,
    options: { timeout: 30 },
    mended: {},
  }),
  lost("answer-voided", DENY, { event: "BeforeTool", mended: { run: GEMINI_DENY } }),
  lost("exit-2-does-not-block", "exit 2", { event: "BeforeTool", mended: { run: refusing() } }),
];
