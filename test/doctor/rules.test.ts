// Each mistake is found in a file that has it, and its sound neighbour is left in peace.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { RULES } from "../../src/doctor/rules.js";
import { sandbox } from "../support/sandbox.js";
import { command, decide, echo, FILES, findingsIn, on } from "./support.js";

const HERMES = "../home/.hermes/config.yaml";
const REFUSE = "echo No. >&2; exit 2";
const PATH_GUARD = `jq -r .tool_input.file_path | grep -q env && { ${REFUSE}; }; exit 0`;
const RUN_SH = 'sh "$(git rev-parse --show-toplevel)/h.sh"';
const RUN_PY = 'python3 "$(git rev-parse --show-toplevel)/h.py"';
const RUN_JS = 'node "$(git rev-parse --show-toplevel)/h.js"';
const STOP_CONTEXT = echo({ hookSpecificOutput: { hookEventName: "Stop", additionalContext: "Go on." } });
const HOOK_POLICY = '[[hook]]\nevent = "Stop"\ncommand = "python3 h.py"\n';

const at =
  (file: string) =>
  (content: unknown, more = {}) => ({ [file]: content, ...more });
const [claude, codex, gemini] = [FILES.claude, FILES.codex, FILES.gemini].map(at);
const hermes = (event: string, lines: string) => ({ [HERMES]: `hooks:\n  ${event}:\n    - ${lines}\n` });
const before = (handler, matcher = "Bash") => on("PreToolUse", handler, matcher);
const both = (a, b) => ({ hooks: { PreToolUse: [...a.hooks.PreToolUse, ...b.hooks.PreToolUse] } });
const sh = (text: string) => ({ "h.sh": text });
const py = (text: string) => ({ "h.py": text });
const RUNS = { sh: RUN_SH, py: RUN_PY, js: RUN_JS };
const READ_PY = "import json, sys\nd = json.load(sys.stdin)\n";
const READ_JS = 'const d = JSON.parse(require("fs").readFileSync(0));\n';
const inScripts =
  (rule: string) =>
  ([kind, ...texts]: string[]) => [rule, ...texts.map((text) => claude(before(RUNS[kind]), { [`h.${kind}`]: text }))];
const http = (more) => before({ type: "http", url: "http://localhost/a", ...more });
const rewrite = (to: string) => echo(decide("allow", { updatedInput: { command: to } }));
const opencode = (text: string, name = "a.js") => ({ [`.opencode/plugins/${name}`]: text });
const bridged = (matcher: string) => ({
  "../home/.dsh/cordis.patch.yml": [
    { insert: [{ id: "b", name: "dsh-hooks-claude-code", config: { configPath: "h.json" } }] },
  ],
  "h.json": before("true", matcher),
});
const mcp = (more = {}) => before({ type: "mcp_tool", server: "lab", tool: "check", ...more });
const LAB = { ".mcp.json": { mcpServers: { lab: { command: "lab" } } } };
const codexLab = (line = "") => ({ ".codex/config.toml": `[mcp_servers.lab]\ncommand = "lab"\n${line}\n` });

/** The rule, files with the mistake, and files without it. */
const CASES: [string, object, object][] = [
  ["syntax-error", claude('{"hooks": {},}'), claude("")],
  ["syntax-error", codex('{ // why\n"hooks": {}}'), gemini('{ // why\n"hooks": {}}')],
  ["syntax-error", { ".codex/config.toml": "[hooks" }, { ".codex/config.toml": "\uFEFF[hooks]\r\n" }],
  ["syntax-error", { [HERMES]: "hooks: [" }, { [HERMES]: "hooks: {}" }],
  ["unreadable-file", codex(Buffer.from([0x7b, 0xff, 0x7d])), codex("{}")],
  ["byte-order-mark", codex("\uFEFF{}"), claude("\uFEFF{}")],
  ["file-dropped", codex({ $schema: "x", ...before("true") }), claude({ $schema: "x", ...before("true") })],
  ["file-dropped", codex(""), claude("")],
  [
    "file-dropped",
    claude(before(command("true", { timeout: "5" }))),
    claude(on("Stop", command("true", { timeout: "5" }))),
  ],
  [
    "file-dropped",
    { ".claude/skills/a/SKILL.md": "---\nhooks: [\n---\n" },
    { ".claude/skills/a/SKILL.md": "---\nhooks: {}\n---\n" },
  ],
  [
    "hook-skipped",
    claude(on("Stop", command("true", { if: "Bash(x)" }))),
    claude(before(command("true", { if: "Bash(x)" }))),
  ],
  [
    "hook-skipped",
    codex(before(command("true", { async: true, onFailure: "block" }))),
    codex(before(command("true", { async: true }))),
  ],
  ["duplicate-key", claude('{"hooks": {"Stop": [], "Stop": []}}'), claude('{"hooks": {"Stop": []}}')],
  ["missing-hooks-wrapper", claude(before("true").hooks), claude({ model: "x" })],
  ["flat-shape", claude({ hooks: { Stop: [command("true")] } }), hermes("pre_tool_call", "command: a")],
  ["flat-shape", gemini({ hooks: { BeforeTool: command("true") } }), gemini(on("BeforeTool", "true"))],
  ["unknown-event", codex(on("Notification", "true")), claude(on("Notification", "true"))],
  ["unknown-event", gemini(before("true")), gemini({ hooks: { enabled: true } })],
  ["unknown-event", hermes("PreToolUse", "command: a"), hermes("transform_tool_result", "command: a")],
  [
    "unknown-event",
    { ".codex/config.toml": "[[hooks.stop]]\n" },
    { ".codex/config.toml": '[hooks.state."a"]\nenabled = true\n' },
  ],
  [
    "handler-type-unsupported",
    codex(on("Stop", { type: "prompt", prompt: "?" })),
    claude(on("Stop", { type: "prompt", prompt: "?" })),
  ],
  [
    "unknown-field",
    codex(before(command("true", { if: "Bash(x)" }))),
    codex(before(command("true", { commandWindows: "x" }))),
  ],
  [
    "permission-rule-in-matcher",
    claude(before("true", "Bash(git push*)")),
    claude(before("true", "Task(Create|Update)")),
  ],
  ["permission-rule-in-matcher", codex(before("true", "Edit|Bash(*)")), codex(before("true", "Bash(.*)"))],
  ["matcher-never-matches", claude(before("true", "bash")), claude(before("true", "SomeNewTool"))],
  ["matcher-never-matches", claude(before("true", "Edit|Wirte")), claude(before("true", "Edit|Write|write"))],
  ["matcher-never-matches", codex(before("true", "Edit | Bash")), claude(before("true", "Edit | Bash"))],
  ["matcher-never-matches", codex(before("true", "Read")), claude(before("true", "Read"))],
  ["matcher-never-matches", claude(before("true", "mcp__github")), claude(before("true", "mcp__github__.*"))],
  ["matcher-never-matches", claude(before("true", "^mcp__github$")), claude(before("true", "^mcp__github"))],
  ["matcher-never-matches", codex(before("true", "(?!Read)")), codex(before("true", "(?i)bash"))],
  ["matcher-never-matches", claude(before("true", 'tool == "Bash"')), claude(before("true", "^(Bash|Edit)$"))],
  [
    "matcher-never-matches",
    claude(on("SessionStart", "true", "start")),
    claude(on("SessionStart", "true", "startup|compact")),
  ],
  ["matcher-never-matches", gemini(on("BeforeTool", "true", "Bash")), gemini(on("BeforeTool", "true", "shell"))],
  [
    "matcher-never-matches",
    hermes("pre_tool_call", "{ command: a, matcher: Bash }"),
    hermes("pre_tool_call", "{ command: a, matcher: terminal }"),
  ],
  ["dead-tool-name", claude(before("true", "Edit|MultiEdit")), codex(before("true", "Edit|Write|apply_patch"))],
  ["matcher-misses-subagents", codex(before("true", "Agent")), codex(before("true", "spawn_agent$"))],
  ["matcher-ignored", claude(on("Stop", "true", "Bash")), claude(on("Stop", "true", ".*"))],
  [
    "timeout-in-milliseconds",
    claude(before(command("true", { timeout: 1000 }))),
    gemini(on("BeforeTool", command("true", { timeout: 5000 }))),
  ],
  [
    "timeout-in-seconds",
    gemini(on("BeforeTool", command("true", { timeout: 30 }))),
    claude(before(command("true", { timeout: 30 }))),
  ],
  [
    "once-ignored",
    claude(before(command("true", { once: true }))),
    {
      ".claude/skills/a/SKILL.md": `---\nhooks: ${JSON.stringify(before(command("true", { once: true })).hooks)}\n---\n`,
    },
  ],
  [
    "option-ignored",
    codex(on("SessionEnd", command("true", { timeout: 30 }))),
    codex(on("SessionEnd", command("true", { timeout: 3 }))),
  ],
  [
    "option-ignored",
    claude(on("Stop", command("true", { onFailure: "block" }))),
    claude(before(command("true", { onFailure: "block" }))),
  ],
  [
    "observer-on-worktree-create",
    claude(on("WorktreeCreate", command("make-tree", { async: true }))),
    claude(on("WorktreeCreate", "make-tree")),
  ],
  [
    "observer-on-worktree-create",
    claude(on("WorktreeCreate", "cat >> /tmp/log")),
    claude(on("WorktreeCreate", "cat >/dev/null; make-tree")),
  ],
  [
    "url-not-allowed",
    claude({ allowedHttpHookUrls: [], ...http({}) }),
    claude({ allowedHttpHookUrls: ["http://localhost/*"], ...http({}) }),
  ],
  ["duplicate-hook", codex(both(before("true"), before("true"))), codex(both(before("true"), before("true", "Edit")))],
  ["unquoted-path-variable", claude(before("$CLAUDE_PROJECT_DIR/g.sh")), claude(before('"$CLAUDE_PROJECT_DIR"/g.sh'))],
  [
    "unquoted-path-variable",
    codex(before("sh $(git rev-parse --show-toplevel)/g.sh")),
    codex(before('d=$HOME/a; echo $HOME; sh "$d"')),
  ],
  [
    "relative-script-path",
    claude(before("uv run --with a python hooks/g.py")),
    claude(before('cd "$CLAUDE_PROJECT_DIR" && python3 hooks/g.py')),
  ],
  [
    "relative-script-path",
    codex(before("node g.js")),
    codex(before("python3 -m ruff check src/a.py; npx @scope/tool; sh ~/g.sh")),
  ],
  [
    "machine-specific-path",
    claude(before("/Users/kim/bin/g")),
    { ".claude/settings.local.json": before("/Users/kim/bin/g") },
  ],
  [
    "variable-not-expanded",
    claude(before(command("sh", { args: ["$CLAUDE_PROJECT_DIR/h.sh"] }))),
    claude(before(command("sh", { args: ["${CLAUDE_PROJECT_DIR}/h.sh"] }))),
  ],
  ["variable-not-expanded", claude(before('sh "~/h.sh"')), claude(before("sh ~/h.sh"))],
  ["command-does-not-parse", claude(before("echo 'open")), claude(before(command("echo", { args: ["'open"] })))],
  ["false-test-exits-1", claude(before("[ -f a ] && b")), claude(before("[ -f a ] && b || true"))],
  [
    "bash-syntax-under-sh",
    claude(before("if [[ -f a ]]; then b; fi")),
    claude(before("bash -c 'if [[ -f a ]]; then b; fi'")),
  ],
  [
    "npx-on-tool-event",
    claude(before("npx -y some-guard@latest", "*")),
    claude(on("Stop", "npx -y some-check@latest")),
  ],
  [
    "background-job-holds-output",
    codex(before("sleep 2 & echo ok")),
    codex(before("sleep 2 >/dev/null 2>&1 & echo ok")),
  ],
  ["background-job-holds-output", codex(before("a && b &")), codex(before("(a); b 2>&1"))],
  ["fix-on-edit", claude(on("PostToolUse", "ruff check --fix")), claude(on("Stop", "ruff check --fix"))],
  [
    "breaks-under-powershell",
    codex(before(command("a", { commandWindows: '"C:\\a b\\g.exe" x' }))),
    codex(before(command('"$HOME/a"', { commandWindows: '& "C:\\a b\\g.exe"' }))),
  ],
  [
    "powershell-loses-exit-code",
    codex(before("powershell -Command ./g.ps1")),
    codex(before("powershell -Command './g.ps1; exit $LASTEXITCODE'")),
  ],
  ["needs-a-shell", hermes("pre_tool_call", "command: a | b"), hermes("pre_tool_call", "command: sh -c 'a | b'")],
  ["script-missing", codex(before(RUN_SH)), codex(before(RUN_SH), sh("true"))],
  [
    "script-not-executable",
    claude(before('"$CLAUDE_PROJECT_DIR/h.sh"'), sh("#!/bin/sh")),
    claude(before(RUN_SH), sh("#!/bin/sh")),
  ],
  [
    "script-has-crlf",
    claude(before(RUN_SH), sh("#!/bin/sh\r\ntrue\r\n")),
    claude(before(RUN_PY), { "h.py": "#!/usr/bin/python3\r\n" }),
  ],
  ["script-passed-over", claude(before(RUN_SH), sh("\0")), claude(before(RUN_SH), sh("true"))],
  [
    "env-var-never-set",
    claude(before('echo "$CLAUDE_TOOL_INPUT"')),
    claude(before('FILE_PATH=$(a); b "$FILE_PATH" "$CLAUDE_CODE_REMOTE"')),
  ],
  [
    "env-var-never-set",
    codex(before('a "$CLAUDE_PROJECT_DIR"')),
    codex(before('a "${CLAUDE_PROJECT_DIR:-$(git rev-parse --show-toplevel)}"')),
  ],
  [
    "env-var-never-set",
    claude(before('a "$CLAUDE_PLUGIN_ROOT"')),
    claude({ env: { CLAUDE_PLUGIN_ROOT: "/a" }, ...before('a "$CLAUDE_PLUGIN_ROOT"') }),
  ],
  [
    "env-var-never-set",
    codex(before(RUN_PY), { "h.py": 'import os\nos.environ["CLAUDE_PROJECT_DIR"]' }),
    codex(before(RUN_PY), { "h.py": 'os.environ.get("CLAUDE_PROJECT_DIR") or root()' }),
  ],
  [
    "env-var-never-set",
    claude(http({ headers: { a: "$TOKEN" } })),
    claude(http({ headers: { a: "$TOKEN" }, allowedEnvVars: ["TOKEN"] })),
  ],
  ["reads-field-event-lacks", codex(before(PATH_GUARD, "Edit|Write")), claude(before(PATH_GUARD, "Edit|Write"))],
  [
    "reads-field-event-lacks",
    codex(before(RUN_JS, "Edit"), { "h.js": "const { file_path } = data.tool_input;" }),
    codex(before(RUN_JS, "Edit"), { "h.js": "input.file_path ?? pathsIn(/Begin Patch/)" }),
  ],
  [
    "reads-field-event-lacks",
    claude(on("Stop", RUN_PY), { "h.py": 'json.load(sys.stdin).get("tool_name")' }),
    claude(on("Stop", RUN_PY), { "h.py": '# data.get("tool_name")' }),
  ],
  [
    "reads-field-event-lacks",
    claude(on("PostToolUse", "jq .tool_output")),
    claude(on("PostToolUse", "jq '.tool_response // .tool_output'")),
  ],
  [
    "reads-field-event-lacks",
    codex(mcp({ input: { a: "${agent_id}" } })),
    claude(mcp({ input: { a: "${agent_id}" } })),
  ],
  ["invented-output-field", claude(before(echo({ permissionDecision: "deny" }))), claude(before(echo(decide("deny"))))],
  [
    "invented-output-field",
    codex(before(RUN_PY), { "h.py": 'print(json.dumps({"decision": "block", "reason": why(a, b), "id": 1}))' }),
    codex(before(RUN_PY), { "h.py": 'print(json.dumps({"decision": "block", "reason": why(a, b)}))' }),
  ],
  ["invented-output-field", claude(before("jq -n '{block: true}'")), claude(before("jq -n '{block: true}' > log"))],
  ["answer-voided", codex(before(echo(decide("ask")))), claude(before(echo(decide("ask"))))],
  [
    "answer-voided",
    codex(on("PostCompact", echo({ hookSpecificOutput: { additionalContext: "x" } }))),
    codex(on("SessionStart", echo({ hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: "x" } }))),
  ],
  [
    "answer-voided",
    claude(before(`echo checking; ${echo(decide("deny"))}`)),
    claude(before(`echo checking >&2; ${echo(decide("deny"))}`)),
  ],
  [
    "answer-voided",
    claude(before(RUN_JS), { "h.js": 'const out = { decision: "deny" };\nconsole.log(JSON.stringify(out));' }),
    claude(before(RUN_JS), { "h.js": "console.log(JSON.stringify({ decision, hookSpecificOutput: build() }));" }),
  ],
  [
    "answer-voided",
    codex(before(`${echo(decide("deny"))}; exit 2`)),
    claude(before(`${echo(decide("deny"))}; exit 2`)),
  ],
  [
    "answer-voided",
    gemini(on("BeforeTool", echo(decide("deny")))),
    gemini(on("BeforeTool", echo({ decision: "deny", reason: "No." }))),
  ],
  ["answer-ignored", claude(on("PostToolUse", "echo Run the tests")), claude(on("SessionStart", "echo Run the tests"))],
  [
    "answer-ignored",
    claude(before(echo({ continue: false }))),
    claude(before(echo({ continue: false, ...decide("deny") }))),
  ],
  [
    "plain-text-on-stop",
    codex(on("Stop", "echo Remember")),
    codex(on("Stop", 'echo Remember >> log; a=$(echo b); echo "$a" | c')),
  ],
  [
    "exit-1-meant-as-block-or-feedback",
    claude(before("grep -q force && exit 1; exit 0")),
    claude(before('cd "$HOME" || exit 1; command -v jq || { echo no jq; exit 1; }')),
  ],
  [
    "exit-1-meant-as-block-or-feedback",
    claude(before(RUN_PY), { "h.py": "if bad:\n  sys.exit(1)" }),
    claude(before(RUN_PY), { "h.py": "try:\n  a()\nexcept E:\n  sys.exit(1)" }),
  ],
  ["exit-2-does-not-block", codex(before("echo No.; exit 2")), codex(before("npm test || exit 2"))],
  ["exit-2-does-not-block", claude(on("PermissionRequest", REFUSE)), codex(on("PermissionRequest", REFUSE))],
  ["exit-2-does-not-block", gemini(on("BeforeTool", "exit 2")), claude(before("exit 2"))],
  [
    "async-cannot-block",
    claude(before(command(REFUSE, { async: true }))),
    claude(before(command("true", { async: true }))),
  ],
  [
    "stop-gate-without-loop-guard",
    codex(on("Stop", 'echo "tests fail" >&2; exit 2')),
    codex(on("Stop", `jq -e .stop_hook_active && exit 0; ${REFUSE}`)),
  ],
  [
    "guard-leaves-out-shell",
    claude(before(PATH_GUARD, "Edit|Write")),
    claude(both(before(PATH_GUARD, "Edit|Write"), before("shell-guard"))),
  ],
  ["guard-fails-open", claude(before(REFUSE)), claude(before(command(REFUSE, { onFailure: "block" })))],
  [
    "competing-rewrites",
    claude(both(before(rewrite("a")), before(rewrite("b")))),
    claude(both(before(rewrite("a")), before(rewrite("b"), "Edit"))),
  ],
  ["untrusted-project", codex(before("true")), claude(before("true"))],
  [
    "untrusted-hook",
    hermes("pre_tool_call", "command: a"),
    hermes("pre_tool_call", "command: a\nhooks_auto_accept: true"),
  ],
  [
    "hooks-switched-off",
    claude(before("true"), { ".claude/settings.local.json": { disableAllHooks: true } }),
    claude({ disableAllHooks: true }),
  ],
  [
    "hooks-switched-off",
    gemini({ hooksConfig: { enabled: false }, ...on("BeforeTool", "true") }),
    gemini(on("BeforeTool", "true")),
  ],
  [
    "hooks-switched-off",
    claude(before("true"), { "../system/etc/claude-code/managed-settings.json": { allowManagedHooksOnly: true } }),
    claude({ allowManagedHooksOnly: true, ...before("true") }),
  ],
  ["mcp-server-missing", claude(mcp()), claude(mcp(), LAB)],
  ["mcp-server-missing", codex(mcp(), codexLab("enabled = false")), codex(mcp(), codexLab())],
  ["mcp-server-unapproved", claude(mcp(), LAB), claude({ enabledMcpjsonServers: ["lab"], ...mcp() }, LAB)],
  [
    "mcp-server-unapproved",
    claude({ enableAllProjectMcpServers: true, disabledMcpjsonServers: ["lab"], ...mcp() }, LAB),
    claude(mcp(), { "../home/.claude.json": LAB[".mcp.json"] }),
  ],
  [
    "mcp-tool-hidden",
    codex(mcp(), codexLab("enabled_tools = []")),
    codex(mcp(), codexLab('disabled_tools = ["other"]')),
  ],
  ["file-never-read", { ".claude/hooks.json": before("true") }, { ".claude/hooks.json": { colour: "red" } }],
  ["file-never-read", opencode("", "a.mjs"), { ...opencode("", "a.mjs"), ...opencode('import "./a.mjs";', "b.js") }],
  [
    "plugin-skipped",
    opencode('export const name = "a";\nexport const A = () => ({ "chat.message"() {} });'),
    opencode('const name = "a";\nexport const A = () => ({ "chat.message"() {} });'),
  ],
  ["plugin-hook-never-called", opencode('({ "permission.ask": a })'), opencode('event.type === "permission.asked"')],
  [
    "plugin-rewrite-ignored",
    opencode('"tool.execute.before"; output.args = { a };'),
    opencode('"tool.execute.before"; output.args.a = a;'),
  ],
  ["bridge-matcher-never-matches", bridged("Bash|Write"), bridged("Bash|bash")],
  ["policy-mistake", { "hookline.toml": "[guard]\nreadonly = []\n" }, { "hookline.toml": "[guard]\nread_only = []\n" }],
  ["policy-awaits-trust", { "hookline.toml": "[memory]\n" }, {}],
  ["policy-script-broken", { "hookline.toml": HOOK_POLICY }, { "hookline.toml": HOOK_POLICY, "h.py": "" }],
  [
    "policy-script-broken",
    { "hookline.toml": '[[before_stop]]\nrun = "./h.sh"\n', "h.sh": "" },
    { "hookline.toml": '[[before_stop]]\nrun = "make && ./h.sh"\n' },
  ],
  ["program-missing", claude(before("no-such-guard --strict")), claude(before("node --version"))],
  [
    "plain-text-on-stop",
    codex(on("Stop", RUN_SH), sh("echo Checking")),
    codex(on("Stop", RUN_SH), sh("exec >&2\necho Checking")),
  ],
  [
    "env-var-never-set",
    codex(before(RUN_SH), sh('if [ -z "$CLAUDE_PROJECT_DIR" ]; then\n  exit 0\nfi')),
    codex(before(RUN_SH), sh('if [ -z "$CLAUDE_PROJECT_DIR" ]; then\n  root=.\nfi')),
  ],
  [
    "if-never-matches",
    claude(before(command("a", { if: "Bash(a)|Bash(b)" }))),
    claude(before(command("a", { if: "Bash(a|b)" }))),
  ],
  ["check-cannot-block", claude(on("Stop", "npm test | tail")), claude(on("Stop", "npm test >&2 || exit 2"))],
  [
    "json-on-stderr",
    claude(before(`${echo(decide("deny"))} >&2`)),
    claude(before(`${echo(decide("deny"))} >&2; exit 2`)),
  ],
  [
    "message-misses-model",
    claude(before(echo({ systemMessage: "Make sure that it is tested." }))),
    claude(before(echo({ systemMessage: "Three files were formatted." }))),
  ],
  [
    "invented-output-field",
    claude(before({ type: "prompt", prompt: 'Answer {"decision": "block"}' })),
    claude(before({ type: "prompt", prompt: 'Answer {"ok": false}' })),
  ],
  [
    "file-dropped",
    { ".claude-plugin/plugin.json": { hooks: "a.json" }, "a.json": before("true") },
    { ".claude-plugin/plugin.json": { hooks: "./a.json" }, "a.json": before("true") },
  ],
  [
    "flat-shape",
    { "hooks/hooks.json": { hooks: { Stop: [command("a")] } }, "commands/a.md": "" },
    { "hooks/hooks.json": { hooks: { Stop: [command("a")] } } },
  ],
  [
    "timeout-in-milliseconds",
    claude({ hooks: [command("a", { event: "Stop", timeout: 5000 })] }),
    claude({ hooks: [] }),
  ],
  [
    "machine-specific-path",
    claude(before(RUN_SH), sh("cd /Users/kim/a")),
    claude(before(RUN_SH), sh("grep /Users/kim/a")),
  ],
  [
    "env-var-never-set",
    claude(before("sh /Users/kim/a/hooks/h.sh"), { "hooks/h.sh": 'a "$CLAUDE_FILE_PATH"' }),
    claude(before("sh /Users/kim/a/hooks/h.sh"), sh('a "$CLAUDE_FILE_PATH"')),
  ],
  [
    "reason-on-stdout",
    claude(before(`a | b; ${RUN_SH}`), sh("echo No.; exit 2")),
    claude(before(`${RUN_SH} >&2`), sh("echo No.; exit 2")),
  ],
  ["matcher-never-matches", codex(before("true", "Bash|agent")), codex(before("true", "spawn_agent|agent"))],
  [
    "answer-voided",
    claude(before(RUN_PY), py('print(json.dumps({"decision": "block" if a else "allow"}))')),
    claude(before(RUN_PY), py('d = ""\nif a: d = "block"\nprint(json.dumps({"decision": d}))')),
  ],
  [
    "context-sends-back",
    claude(on("Stop", STOP_CONTEXT)),
    claude(on("Stop", `jq -e .stop_hook_active >/dev/null && exit 0; ${STOP_CONTEXT}`)),
  ],
  [
    "reads-field-event-lacks",
    claude(before(RUN_PY), py('a = json.load(sys.stdin)\nfor k in ("x", "y"):\n  b(a.get(k))')),
    claude(before(RUN_PY), py('a = json.load(sys.stdin)\nfor k in ("x", "cwd"):\n  b(a[k])')),
  ],
  ["not-installed", { "hookline.toml": "" }, {}],
  ["matcher-never-matches", claude(before("true", "Write｜Edit")), claude(before("true", "Write|Edit"))],
  ["matcher-never-matches", claude(before("true", "Write，Edit")), claude(before("true", ".*write_file"))],
  ["reads-field-event-lacks", claude(before("jq .command")), claude(before("jq '.tool_input.command // .command'"))],
  [
    "reads-field-event-lacks",
    claude(before("jq .tool_input.path", "Edit")),
    claude(before("jq .tool_input.path", "*")),
  ],
  ["reads-field-event-lacks", gemini(on("AfterTool", "jq .tool_output")), gemini(on("AfterTool", "jq .tool_response"))],
  ["env-var-never-set", claude(before('a "${CLAUDE_SESSION_ID:-none}"')), claude(before('a "$http_proxy"'))],
  ["message-unheard", claude(before(RUN_SH), sh("echo Remember the tests")), claude(before(RUN_SH), sh("echo Done"))],
  ["reason-on-stdout", claude(before("echo No.; exit 2")), claude(before(`exec >&2; echo No.; exit 2`))],
  [
    "script-cannot-start",
    claude(before(RUN_PY), py("def a(:\n  pass")),
    claude(before(RUN_PY), py("with (a if b else\n      c()) as d:\n  pass")),
  ],
  ["script-cannot-start", claude(before(RUN_SH), sh("if a; then b")), claude(before(RUN_SH), sh("if a; then b; fi"))],
  [
    "script-cannot-start",
    claude(before(RUN_JS), { "h.js": 'require("./lib")' }),
    claude(before(RUN_JS), { "h.js": 'try { require("./lib") } catch {}' }),
  ],
  [
    "script-does-nothing",
    claude(before(RUN_PY), py("def a():\n  b()")),
    claude(before(RUN_PY), py("def a():\n  b()\na()")),
  ],
  ...[
    ["py", "try:\n  exit(2)\nexcept:\n  exit(0)", "try:\n  exit(2)\nexcept Exception:\n  exit(0)"],
    [
      "py",
      "try:\n  exit(2)\nexcept BaseException:\n  pass",
      "try:\n  exit(2)\nexcept SystemExit:\n  raise\nexcept:\n  pass",
    ],
    ["py", "def a():\n  return 2\na()", "def a():\n  return 2\nexit(a())"],
    ["js", "async function a() { return 2 }\na().catch(b)", "async function a() { return 2 }\na().then(process.exit)"],
    ["py", 'print({"decision": "block"})', 'import json\nprint(json.dumps({"decision": "block"}))'],
    ["js", "console.log({ continue: false })", "console.error({ continue: false })"],
    ["sh", "cat | while read a; do exit 2; done\nexit 0", "cat | while read a; do exit 2; done || exit\nexit 0"],
    ["sh", "a || b\n(exit 2)\nb", "set -e\n(exit 2)\nb"],
  ].map(inScripts("answer-lost-in-script")),
  ...[
    ["py", `${READ_PY}d["tool_name"] == "bash"`, `${READ_PY}d["tool_name"].lower() == "bash"`],
    ["py", `${READ_PY}d.get("tool_name", "") not in ("edit", "write")`, `${READ_PY}d["tool_name"] in ("Edit", "edit")`],
    [
      "js",
      `${READ_JS}d.tool_input.file_path.startsWith("gen/")`,
      `${READ_JS}d.tool_input.file_path.startsWith("/etc")`,
    ],
    [
      "sh",
      'f=$(jq -r .tool_input.file_path); [ "$f" = .env ]',
      "f=$(jq -r .tool_input.file_path); case $f in .env|*/.env) ;; esac",
    ],
    [
      "sh",
      "f=$(jq .tool_input.file_path); case $f in *.lock) ;; esac",
      "f=$(jq .tool_input.file_path); case $f in *.lock*) ;; esac",
    ],
    ["sh", 't=$(jq .tool_name); [[ "$t" == Bash ]]', 't=$(jq .stop_hook_active); [[ "$t" == true ]]'],
  ].map(inScripts("comparison-never-holds")),
  ["payload-not-received", claude(before(RUN_SH), sh('a "$1"')), claude(before(`${RUN_SH} b`), sh('a "$1"'))],
  [
    "payload-not-received",
    claude(before("a=$(jq .cwd); b=$(jq .tool_name)")),
    claude(before('a=$(cat); echo "$a" | jq .cwd; echo "$a" | jq .tool_name')),
  ],
  [
    "relative-path-in-script",
    claude(before(RUN_PY), { ...py('open("rules/a")'), "rules/a": "" }),
    claude(before(RUN_PY), { ...py('import os\nos.chdir(root)\nopen("rules/a")'), "rules/a": "" }),
  ],
  [
    "relative-path-in-script",
    claude(before(RUN_JS), { "h.js": 'dirs.push(path.join(process.cwd(), ".claude"))' }),
    claude(before(RUN_JS), {
      "h.js": 'dirs.push(path.join(process.env.CLAUDE_PROJECT_DIR ?? process.cwd(), ".claude"))',
    }),
  ],
  [
    "comparison-never-holds",
    claude(before(RUN_PY, "Bash"), py('if json.load(sys.stdin)["tool_name"] in ("Write", "Edit"): a()')),
    claude(before(RUN_PY, "Edit"), py('if json.load(sys.stdin)["tool_name"] in ("Write", "Edit"): a()')),
  ],
  ["windows-syntax-under-bash", claude(before("node %USERPROFILE%/h.js")), claude(before('node "C:\\tools\\h.js"'))],
  ["bash-syntax-under-sh", claude(before(RUN_SH), sh("[[ -f a ]]")), claude(before(`ba${RUN_SH}`), sh("[[ -f a ]]"))],
];

describe.skipIf(process.platform === "win32").each(CASES)("%s (case %#)", (rule, broken, sound) => {
  const found = async (files) => (await findingsIn(boxWith(files))).filter((finding) => finding.rule === rule);
  test("is found, and only where it is", async () => {
    expect(await found(broken)).not.toEqual([]);
    expect(await found(sound)).toEqual([]);
  });
});

test("every rule has a case here or in the tests of the command", () => {
  const elsewhere = [
    "state.test.ts",
    "projects.test.ts",
    "unread-calls.test.ts",
    "../install/versions.test.ts",
    "../features/hooks/carry-over.test.ts",
    "../features/notify.test.ts",
  ]
    .map((name) => fs.readFileSync(path.join(import.meta.dirname, name), "utf8"))
    .join("");
  const untested = RULES.filter(({ id }) => !CASES.some(([rule]) => rule === id) && !elsewhere.includes(`"${id}"`));
  expect(untested.map(({ id }) => id)).toEqual([]);
});

test("one line can hold four mistakes", async () => {
  const handler = command("echo $CLAUDE_TOOL_INPUT | grep -q force && exit 1", { timeout: 5000 });
  const findings = await findingsIn(boxWith(claude(before(handler, "Bash(git push*)"))));
  expect(findings.map(({ rule }) => rule)).toEqual(
    expect.arrayContaining([
      "permission-rule-in-matcher",
      "env-var-never-set",
      "exit-1-meant-as-block-or-feedback",
      "timeout-in-milliseconds",
    ]),
  );
});

test("a dropped file says how many other hooks go with it", async () => {
  const sound = Array.from({ length: 7 }, (_, n) => command(`true ${n}`));
  const findings = await findingsIn(
    boxWith(codex({ hooks: { Stop: [{ hooks: [...sound, { type: "http", url: "x" }] }] } })),
  );
  expect(findings).toMatchObject([
    {
      rule: "file-dropped",
      path: "$.hooks.Stop[0].hooks[7].type",
      message: expect.stringContaining("this disables 7 other hooks"),
    },
  ]);
});

test("a script that serves several events is not held to one of them", async () => {
  const hooks = { ...on("Stop", RUN_SH).hooks, ...before(RUN_SH).hooks };
  expect(await findingsIn(boxWith(claude({ hooks }, sh("jq .tool_name"))))).toEqual([]);
});

function boxWith(files) {
  return sandbox({ ".git/HEAD": "", ...files }, { git: false });
}
