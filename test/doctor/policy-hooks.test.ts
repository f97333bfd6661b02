import { stringify } from "smol-toml";
import { expect, test } from "vitest";
import { sandbox, writeFiles } from "../support/sandbox.js";
import { findingsIn } from "./support.js";

const OF_THE_SITE = ["not-installed", "policy-awaits-trust"];
const guard = (field: string, refusal = 'print("No.", file=sys.stderr)\n    sys.exit(2)') =>
  `import json, sys\ndata = json.load(sys.stdin)\nif "sudo" in data["tool_input"].get("${field}", ""):\n    ${refusal}\n`;
const SOUND = { event: "PreToolUse", matcher: "Bash", command: "python3 hooks/h.py" };

async function problemsOf(hooks: object[], script = guard("command")) {
  const findings = await findingsIn(sandbox({ "hookline.toml": stringify({ hook: hooks }), "hooks/h.py": script }));
  return findings.filter(({ rule, severity }) => severity !== "note" && !OF_THE_SITE.includes(rule));
}

test.each([
  ["matcher-never-matches", { matcher: "bash" }, undefined],
  ["permission-rule-in-matcher", { matcher: "Bash(git push*)" }, undefined],
  ["reads-field-event-lacks", {}, guard("cmd")],
  ["reads-field-event-lacks", { dialect: "codex", matcher: "apply_patch" }, guard("file_path")],
  ["exit-1-meant-as-block-or-feedback", {}, guard("command", 'print("Blocked.", file=sys.stderr)\n    sys.exit(1)')],
  ["env-var-never-set", { event: "PostToolUse", matcher: "Edit", command: 'cat "$FILE_PATH"' }, undefined],
])("finds %s in a [[hook]], and leaves the policy to its author", async (rule, keys, script) => {
  const problems = await problemsOf([{ ...SOUND, ...keys }], script);
  expect(problems).toMatchObject([{ rule, file: "hookline.toml", edits: [] }]);
});

test.each([
  {},
  { dialect: "codex", command: 'python3 "$CLAUDE_PROJECT_DIR/hooks/h.py"' },
  { matcher: "run_shell_command" },
  { matcher: "mcp__lab__.*" },
  { command: "python3", args: ["hooks/h.py"] },
])("says nothing of a sound one: %j", async (keys) => {
  expect(await problemsOf([{ ...SOUND, ...keys }])).toEqual([]);
});

test("points at the right entry among those of several dialects", async () => {
  const problems = await problemsOf([
    { ...SOUND, dialect: "codex" },
    { ...SOUND, matcher: "bash" },
  ]);
  expect(problems).toMatchObject([{ path: "$.hook[1].matcher", line: 9 }]);
});

test("reads the user's own policy too", async () => {
  const box = sandbox();
  const hook = [{ event: "PreToolUse", matcher: "write", module: "~/h.ts" }];
  writeFiles(box.home, { ".config/hookline/hookline.toml": stringify({ hook }) });
  expect(await findingsIn(box)).toContainEqual(expect.objectContaining({ rule: "matcher-never-matches" }));
});

test.each([
  ["node --check $FILE", true],
  ['eslint "$CLAUDE_FILE_PATHS"', true],
  ["ruff check $files", true],
  ['for FILE in {files}; do node --check "$FILE"; done', false],
  ["eslint -c $CONFIG_FILE {files}", false],
])("a check that runs `%s` expects its files in a variable: %s", async (run, expected) => {
  const findings = await findingsIn(sandbox({ "hookline.toml": stringify({ after_edit: [{ files: ["*"], run }] }) }));
  expect(findings.some(({ rule }) => rule === "env-var-never-set")).toBe(expected);
});

test.each([
  ["a package's policy", "web/hookline.toml", "", "error"],
  ["a base", "team.toml", 'extends = "./team.toml"', "error"],
  ["an installed base", "node_modules/team/hookline.toml", 'extends = "team"', "warning"],
  ["the administrator's policy", "../system/etc/hookline/hookline.toml", "", "warning"],
])("reads %s", async (_name, file, policy, severity) => {
  const hook = [{ event: "PreToolUse", matcher: "bash", command: "true" }];
  const findings = await findingsIn(sandbox({ "hookline.toml": policy, [file]: stringify({ hook }) }));
  expect(findings.filter(({ rule }) => rule === "matcher-never-matches")).toMatchObject([{ file, severity }]);
});

test("from the root, it finds a package's typo, and looks for the package's scripts in its own folder", async () => {
  const policy = `[gaurd]\n${stringify({ hook: ["here.py", "root.py"].map((name) => ({ ...SOUND, command: `python3 ${name}` })) })}`;
  const findings = await findingsIn(sandbox({ "web/hookline.toml": policy, "web/here.py": "", "root.py": "" }));
  expect(findings.filter(({ rule }) => rule.startsWith("policy-"))).toMatchObject([
    { rule: "policy-mistake", file: "web/hookline.toml" },
    { rule: "policy-awaits-trust" },
    { rule: "policy-script-broken", path: "$.hook[1].command" },
  ]);
});
