import { expect, test } from "vitest";
import { detectChecks } from "../../src/install/detect/detect.js";
import { sandbox, scratchFolder, writeFiles } from "../support/sandbox.js";

const manifest = (fields: object) => ({ "package.json": fields });
const using = (...names: string[]) =>
  manifest({ devDependencies: Object.fromEntries(names.map((name) => [name, "*"])) });
const TESTED = { scripts: { test: "vitest" } };

test.each([
  ["nothing", {}, []],
  ["npm", manifest(TESTED), ["npm test"]],
  ["a manifest with a BOM", { "package.json": `\uFEFF${JSON.stringify(TESTED)}\r\n` }, ["npm test"]],
  [
    "a damaged manifest",
    { "package.json": "{", "go.mod/x": "", "tsconfig.json/x": "" },
    ["go vet", "gofmt", "go test"],
  ],
  ["npm's placeholder", manifest({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }), []],
  ["a watcher", manifest({ scripts: { test: "jest --watchAll" } }), []],
  ["Create React App", manifest({ scripts: { test: "react-scripts test" } }), ["npm test -- --watchAll=false"]],
  ["pnpm's lock", { ...manifest(TESTED), "pnpm-lock.yaml": "" }, ["pnpm test"]],
  ["a declared manager", { ...manifest({ ...TESTED, packageManager: "pnpm@9.0.0" }), "yarn.lock": "" }, ["pnpm test"]],
  ["Biome", { "biome.jsonc": "{}" }, ["biome lint", "biome format"]],
  ["Biome beside Prettier", using("@biomejs/biome", "prettier"), ["biome lint", "prettier --write"]],
  ["ESLint", { "eslint.config.mjs": "" }, ["eslint {files}"]],
  ["ESLint without a configuration", using("eslint"), []],
  ["Yarn without node_modules", { ".eslintrc.json": "", ".pnp.cjs": "" }, ["yarn run eslint"]],
  ["tsc", { ...using("typescript"), "tsconfig.json": '{\n// "references": [{}]\n}' }, ["tsc --noEmit"]],
  [
    "tsc with references",
    { ...using("typescript"), "tsconfig.json": { references: [{ path: "a" }] } },
    ["tsc --build"],
  ],
  ["a script for types", manifest({ scripts: { typecheck: "vue-tsc" } }), ["npm run typecheck"]],
  ["markdownlint", { ".markdownlint.json": "{}" }, ["markdownlint {files}"]],
  [
    "markdownlint-cli2",
    { ...using("markdownlint-cli2"), ".markdownlint.json": "{}" },
    ["markdownlint-cli2 --no-globs :{file}"],
  ],
  ["Ruff", { "ruff.toml": "[format]" }, ["ruff check --no-fix", "ruff format"]],
  ["Python tools in comments", { "pyproject.toml": "# ruff, pyright\nname = 'truffle'" }, []],
  ["pytest without tests", { "pytest.ini": "" }, []],
  [
    "Python tools under uv",
    {
      "pyproject.toml": "[tool.ruff]\n[tool.pyright]",
      "requirements-dev.txt": "pytest>=8",
      "uv.lock": "",
      "t/test_a.py": "",
    },
    ["uv run ruff check", "uv run pyright", "uv run pytest"],
  ],
  ["Cargo", { "Cargo.toml": "" }, ["cargo check", "cargo test"]],
])("detects %s", (_name, files, starts) => {
  const root = scratchFolder();
  writeFiles(root, files);
  expect(detectChecks(root).proposals.map(({ entry }, at) => entry.run.slice(0, starts[at]?.length))).toEqual(starts);
});

test("init writes the checks with their comments, and they are in force", async () => {
  const box = sandbox({ ...manifest({ scripts: { test: "echo 2 tests failed && exit 1" } }), "biome.json": "{}" });
  const { code, stdout } = await box.hookline(["init", "--agent", "claude-code", "--yes"]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("It runs: npm test")]);
  expect(box.read("hookline.toml")).toContain("# The tests must pass before the agent finishes.\n[[before_stop]]\n");
  const { answer } = await box.hook("claude-code", { hook_event_name: "Stop" });
  expect(answer).toEqual({ decision: "block", reason: expect.stringContaining("2 tests failed") });
  const again = await box.hookline(["init", "--agent", "claude-code", "--json"]);
  expect(JSON.parse(again.stdout).checks).toEqual([]);
});

test("init says when it cannot read package.json", async () => {
  const box = sandbox({ "package.json": '{ "scripts": { "test": "vitest", } }' });
  const { code, stdout } = await box.hookline(["init", "--agent", "claude-code", "--yes"]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("package.json is not a valid JSON object")]);
});
