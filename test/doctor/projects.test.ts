// Small projects, each rebuilt from a mistake in a public repository. `about` is what a finding has to speak of.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT, sandbox } from "../support/sandbox.js";
import { command, FILES, findingsIn, fix, on, rulesIn } from "./support.js";

const CASES = fs
  .readFileSync(path.join(CHECKOUT, "test/fixtures/doctor-cases.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const boxWith = (files) => sandbox({ ".git/HEAD": "", ...files }, { git: false });
const read = (box, file) => fs.readFileSync(path.join(box.project, file), "utf8");

test.for(CASES)("$id", async ({ files, args = [], expect: wanted, about }) => {
  const said = (await findingsIn(boxWith(files), ...args)).map(({ message, fix }) => `${message} ${fix}`);
  expect(said.some((text) => new RegExp(about).test(text))).toBe(wanted === "finding");
});

test.for([
  ["cursor", { version: 1, hooks: { stop: [{ command: "true" }] } }],
  ["copilot", { version: 1, hooks: { preToolUse: [{ type: "command", bash: "true" }] } }],
  ["claude-code", { $schema: "https://json.schemastore.org/claude-code-settings.json", ...on("Stop", "true") }],
])("a file of %s's is known by its content, and left as it is", async ([, content]) => {
  const box = boxWith({ "copied/hooks.json": content });
  expect(await findingsIn(box, "copied/hooks.json")).toEqual([]);
  expect((await fix(box, "copied/hooks.json")).changes).toEqual([]);
});

test("every file in Copilot's folder is read, with each command in the folder that it names", async () => {
  const handler = (cwd) => ({ type: "command", bash: "sh ./h.sh", cwd });
  const box = boxWith({
    ".github/hooks/a.json": { version: 1, hooks: { preToolUse: [handler("tools"), handler(".")] } },
    "tools/h.sh": "true",
  });
  expect(await findingsIn(box)).toMatchObject([
    { rule: "script-missing", path: "$.hooks.preToolUse[1].bash", message: expect.stringContaining("refuses") },
  ]);
});

test("a marketplace's plugins are read: their manifests, and the front matter of their skills", async () => {
  const { hooks } = on("PreToolUse", "true", "bash");
  const box = boxWith({
    ".claude-plugin/marketplace.json": { plugins: [{ source: "./a" }, { source: "../outside" }] },
    "a/.claude-plugin/plugin.json": { name: "a", hooks },
    "a/skills/b/SKILL.md": `---\nhooks: ${JSON.stringify(hooks)}\n---\n`,
    "../outside/hooks/hooks.json": { hooks },
  });
  expect((await findingsIn(box)).map(({ file }) => file.split(path.sep).at(-1))).toEqual(["plugin.json", "SKILL.md"]);
});

test.for([
  ["a flat hook that is off", FILES.claude, { hooks: { notification: { command: "a", enabled: false } } }],
  ["a flat hook that is narrowed", FILES.claude, { hooks: { postToolUse: { command: "a", matchers: ["Write"] } } }],
  ["a misspelt matcher", FILES.claude, on("PreToolUse", command("a", { disabled: true }), "bash")],
  ["a dropped file", FILES.codex, { $schema: "x", ...on("Stop", command("a", { enabled: false })) }],
])("--fix does not wake %s, and says why", async ([, file, content]) => {
  const box = boxWith({ [file]: content });
  expect((await findingsIn(box, file)).map(({ fix }) => fix)).toContainEqual(expect.stringContaining("in spite of"));
  expect((await fix(box, file)).changes).toEqual([]);
});

test("--fix mends the neighbour of a hook that is off, and no event that an underscore switched off", async () => {
  const hooks = {
    stop: { command: "a" },
    notification: { command: "b", enabled: false },
    _SessionEnd: [{ hooks: [command("c")] }],
  };
  const box = boxWith({ [FILES.claude]: { hooks } });
  await fix(box, FILES.claude);
  expect(Object.keys(JSON.parse(read(box, FILES.claude)).hooks)).toEqual(["Stop", "notification", "_SessionEnd"]);
});

test("a script that git ignores is reported, unless the file that runs it is ignored too", async () => {
  const files = { [FILES.claude]: on("Stop", 'sh "$CLAUDE_PROJECT_DIR/.claude/h.sh"'), ".claude/h.sh": "true" };
  expect(await rulesIn(sandbox({ ...files, ".gitignore": "*.sh" }))).toEqual(["script-not-shared"]);
  expect(await rulesIn(sandbox({ ...files, ".gitignore": ".claude" }))).toEqual([]);
});

test("an answer in a script with subcommands may be another subcommand's, so it is only a note", async () => {
  const severities = async (run) => {
    const box = boxWith({ [FILES.claude]: on("Stop", run), "h.sh": `echo '{"total": 1}'` });
    return (await findingsIn(box)).map(({ severity }) => severity);
  };
  expect(await severities('sh "$CLAUDE_PROJECT_DIR/h.sh"')).toEqual(["error"]);
  expect(await severities('sh "$CLAUDE_PROJECT_DIR/h.sh" stop')).toEqual(["note"]);
});

test.each([
  [".tool_response.exit_code", "warning"],
  [".command", "warning"],
  [".items", "note"],
])("in a script with subcommands, a read of %s is a %s", async (field, severity) => {
  const hooks = on("PostToolUse", 'sh "$CLAUDE_PROJECT_DIR/h.sh" after', "Bash");
  const box = boxWith({ [FILES.claude]: hooks, "h.sh": `a=$(jq -r ${field})` });
  expect(await findingsIn(box)).toMatchObject([{ rule: "reads-field-event-lacks", severity }]);
});

test("a personal path counts in local settings once they are committed", async () => {
  const box = sandbox({ ".claude/settings.local.json": on("Stop", "cat /Users/kim/a") });
  expect(await rulesIn(box)).toEqual([]);
  execFileSync("git", ["add", "--force", "."], { cwd: box.project, env: box.env });
  expect(await rulesIn(box)).toEqual(["machine-specific-path"]);
});
