import path from "node:path";
import { expect, test } from "vitest";
import { widthOf } from "../../src/cli/table.js";
import { wrap } from "../../src/cli/wrap.js";
import { findScenarioFiles, readScenarios } from "../../src/scenarios/files.js";
import { renderScenarios } from "../../src/scenarios/scenario.js";
import { sandbox, scratchFolder, writeFiles } from "../support/sandbox.js";
import { PLAN } from "./support.js";

function read(content: string | Buffer) {
  const root = scratchFolder();
  writeFiles(root, { "a.toml": content });
  return readScenarios([path.join(root, "a.toml")], root).map(({ file: _file, ...scenario }) => scenario);
}

const one = (...lines: string[]) => ["[[scenario]]", ...lines].join("\n");

test.each([
  ["", /:1: expected a \[\[scenario\]\], found none/],
  ['[scenario]\nread = "a"', /:1: scenario: .*double brackets/],
  ['[[scenarios]]\nread = "a"', /:1: scenarios: unknown key; the nearest known key is "scenario"/],
  [
    one('comand = "ls"', 'expect = "allowed"'),
    /:2: scenario\[0\].comand: unknown key; the nearest known key is "command"$/,
  ],
  [one('read = "a"'), /:1: scenario\[0\].expect: this key is required/],
  [
    one('read = "a"', 'expect = "deny"'),
    /:3: .*expected "allowed" or "denied" or "asked" or "continued", found "deny"/,
  ],
  [one('expect = "denied"'), /:1: .*expected one of command, read/],
  [one('read = "a"', 'write = "a"', 'expect = "denied"'), /:3: .*already has `read`/],
  [one('read = "a"', 'content = "a"', 'expect = "denied"'), /:3: .*goes with `write`/],
  [one('stop = "Done"', 'expect = "denied"'), /:3: .*expected "allowed" or "continued"/],
  [one("stop = true", 'expect = "allowed"'), /:2: .*last message/],
  [one('read = "a"', 'expect = "allowed"', 'reason = "a"'), /:4: .*has no reason/],
  [one('patch = "--- a\\n+++ b"', 'expect = "denied"'), /:2: .*Begin Patch/],
  [one('tool = "Bash"', 'expect = "denied"'), /:2: .*an MCP tool/],
  [one('read = "a"', 'expect = "denied"', 'cwd = "gone"'), /:4: .*no folder/],
  [one('read = "a"', 'expect = "denied"', 'agents = ["claude"]'), /:4: .*"claude-code"/],
  [one('read = "profile\\test.md"', 'expect = "denied"'), /:2: .*write \/ instead of \\/],
  [Buffer.from(one('command = "rm café"', 'expect = "denied"'), "latin1"), /:2: .*save the file as UTF-8/],
  [one('command = "git\u00a0clean"', 'expect = "allowed"'), /:2: scenario\[0\].command: .*no-break space \(U\+00A0\)/],
  [one('expect = "denied"', "command = '''", "git\u202fclean'''"), /:3: .*no-break space \(U\+202F\)/],
  [one('command = "git\u3000clean"', 'expect = "denied"'), /:2: .*unusual space \(U\+3000\)/],
  [one('read = "\u200b.env"', 'expect = "denied"'), /:2: .*invisible character \(U\+200B\); delete it/],
  [one('read = "a"', 'expect = "denied"', 'reason = "is\u00a0secret"'), /:4: .*reason: .*no-break space/],
  [one('tool = "mcp__a__b"', 'args = { q = ["a\u00a0b"] }', 'expect = "denied"'), /:3: .*args: .*no-break space/],
  [one("read = “a”"), /:2: not valid TOML.*U\+201C/],
  [Buffer.from(`\uFEFF${PLAN}`, "utf16le"), /save it as UTF-8/],
  [`#${" ".repeat(2 ** 20)}`, /larger than the limit of 1 MiB/],
])("mistake %# is named", (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test("a file reads the same however it was saved or typed", () => {
  const typed = PLAN.replaceAll('"denied"', '" Denied "').replace('"profile/about.md"', "'profile\\about.md'");
  expect(read(`\uFEFF${typed.replaceAll("\n", "  \r\n")}`)).toEqual(read(PLAN));
  expect(read(PLAN).map(({ line }) => line)).toEqual([1, 6, 12, 18]);
});

test("an unusual space is no mistake where it is escaped, trimmed, only shown, or part of the language", () => {
  const lines = ["# a\u00a0b", 'name = "a\u00a0b"', 'command = "ls a\\u00a0b"', 'expect = "denied\u00a0"'];
  expect(read(one(...lines))).toMatchObject([{ command: "ls a\u00a0b", expect: "denied" }]);
  expect(read(one('prompt = "你好\u3000世界\u00a0"', 'expect = "denied"'))).toMatchObject([
    { prompt: "你好\u3000世界" },
  ]);
});

test("a logged command with unusual spaces is written so that it reads back the same", () => {
  const scenario = { command: "rm 'a\u00a0b\\\u202fc'\nls \u200bd", expect: "denied" } as const;
  expect(read(renderScenarios([scenario]))).toMatchObject([scenario]);
});

test("files are found beside hooks, but not in dependencies or other projects", () => {
  const found = [".hookline/hooks/a.scenarios.toml", "b.scenario.toml", "test/scenarios.toml"];
  const passedOver = ["node_modules/a/a.scenarios.toml", "inner/a.scenarios.toml", "inner/hookline.toml", "a.toml"];
  const root = scratchFolder();
  writeFiles(root, Object.fromEntries([...found, ...passedOver].map((name) => [name, ""])));
  expect(findScenarioFiles(root)).toEqual(found.map((name) => path.join(root, name)));
});

test.each([
  [["gone.toml"], 1, /no scenario file/],
  [["src"], 1, /no \*.scenarios.toml in src/],
  [[], 1, /no scenario to play/],
  [["src", "--policy"], 2, /takes no scenario files/],
])("hookline test %j is no pass", async (args, code, message) => {
  const result = await sandbox({ "src/a.txt": "" }).hookline(["test", ...args]);
  expect([result.code, result.stdout + result.stderr]).toEqual([code, expect.stringMatching(message)]);
});

test.each(["  some words ".repeat(9), `  ${"x".repeat(70)}`, "这个目录只允许读取，禁止修改。".repeat(4)])(
  "wrapping keeps %j whole, within the width",
  (text) => {
    const lines = wrap(text, 20).split("\n");
    expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(20);
    expect(lines.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
  },
);
