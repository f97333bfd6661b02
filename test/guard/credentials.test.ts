import { describe, expect, test } from "vitest";
import { readCall } from "../../src/agents/common/call.js";
import { COMMON_TOOLS } from "../../src/agents/common/tools.js";
import { judge } from "../../src/features/guard/judge.js";
import { siteOf, trustPolicy } from "../support/policy.js";
import { type Files, sandbox } from "../support/sandbox.js";

// Made up.
const TOKEN = "q7Zr2Lm9Xw4Tb8Nc5Vd1Hk6Jf3Gs0Py";
const JIRA = "m3Kp8Rt1Yw6Zb4Nc9Vd2";
const FILES = {
  ".gitignore": ".env\n*.local\n",
  "api/.env": `# The API\nPORT=4817\nAPI_TOKEN=${TOKEN}\nDB_PASSWORD=postgres\nEMPTY=\n`,
  ".env.example": "PORT=\nAPI_TOKEN=\n",
  "src/a.js": "export const a = process.env.API_TOKEN;\n",
  "notes.md": "A model sees [masked:EXAMPLE].\n",
};

/** Calls are judged, never run. */
async function project(files: Files = {}, policy = "") {
  const box = sandbox({ ...FILES, ...files });
  await trustPolicy(box, policy);
  box.git("add", "-A");
  box.git("commit", "-qm", "Start");
  box.env.JIRA_API_TOKEN = JIRA;
  async function tool(name: string, input: object) {
    const call = readCall(COMMON_TOOLS, { name, input, cwd: box.project }, "posix");
    return (await judge(call, siteOf(box))).verdict;
  }
  const shell = (command: string) => tool("Bash", { command });
  async function expectRule(rule: string | undefined, commands: string[], name = "Bash") {
    for (const command of commands) expect.soft((await tool(name, { command })).rule, command).toBe(rule);
  }
  return { ...box, tool, shell, expectRule };
}

describe("a search of a tree", () => {
  test("is refused where it would print a secret line", async () => {
    const box = await project();
    await box.expectRule("secret.search", [
      "grep -rn TOKEN .",
      "grep -ri token",
      "cd api && grep -R 'DB_\\(PASS\\|USER\\)' . | sort | head",
      "grep -rE 'A{1}PI_[[:upper:]]+=' api --exclude-dir=node_modules 2>/dev/null",
      "grep -r -A1 PORT api",
      "grep -rv nothing api",
      "grep -rn TOKEN . | grep -v node_modules",
      "rg -uu TOKEN",
      "rg --hidden --no-ignore TOKEN api",
      "sh -c 'grep -rF API_TOKEN= .'",
    ]);
    const { reason } = await box.shell("grep -rn TOKEN .");
    expect(reason).toContain("`api/.env` is secret");
    expect(reason).toContain("--exclude='.env'");
  });

  test("passes where it skips the file, cannot match in it, or shows nothing secret", async () => {
    await (await project()).expectRule(undefined, [
      "grep -rn TOKEN src",
      "grep -rn TODO .",
      "grep -rn TODO api",
      "grep -rn token .",
      "grep -rnw TOKEN .",
      "grep -rn 'TOKEN|X' .",
      "grep -rn PORT .",
      "grep -rn TOKEN . --exclude='.env'",
      "grep -rn TOKEN . --exclude-dir=api",
      "grep -rn --include='*.js' TOKEN .",
      "grep -rl TOKEN .",
      "grep -rc TOKEN .",
      "grep -rho 'API_[A-Z]*' .",
      "grep -rn TOKEN . | wc -l",
      "grep -rn TOKEN . | grep -v '\\.env'",
      "rg TOKEN",
      "rg --hidden TOKEN",
      "rg -uu TOKEN -g '!.env'",
      "rg -uu -t js TOKEN",
      "npm test | rg -uu TOKEN",
      "git grep TOKEN",
    ]);
  });

  test("reads a file that git tracks, unless it is hidden from the program", async () => {
    const box = await project({ ".gitignore": "" });
    await box.expectRule("secret.search", ["git grep -n TOKEN", "rg --hidden TOKEN"]);
    await box.expectRule(undefined, ["git grep TOKEN -- '*.js'", "git grep TOKEN -- ':!api'", "rg TOKEN"]);
    const grep = async (input: object) => (await box.tool("Grep", { pattern: "token", ...input })).rule;
    expect(await grep({ output_mode: "content", "-i": true })).toBe("secret.search");
    for (const input of [
      { "-i": true },
      { output_mode: "content" },
      { output_mode: "content", "-i": true, type: "js" },
    ])
      expect(await grep(input)).toBeUndefined();
  });
});

describe("the environment", () => {
  test("is not printed where it holds a credential", async () => {
    const box = await project();
    await box.expectRule("secret.print", [
      "env",
      "printenv | sort",
      "env | grep -i jira",
      "set | grep -n TOKEN",
      "export -p",
      "declare -p JIRA_API_TOKEN",
      "printenv JIRA_API_TOKEN",
      'echo "token: $JIRA_API_TOKEN" >&2',
      "echo ${JIRA_API_TOKEN:-unset}",
      "t=$JIRA_API_TOKEN; printf '%s\\n' \"$t\"",
      "node -e 'console.log(process.env.JIRA_API_TOKEN)'",
      "node -p process.env",
      "python3 -c 'import os; print(os.environ[\"JIRA_API_TOKEN\"])'",
    ]);
    await box.expectRule("secret.print", ["$env:JIRA_API_TOKEN", "Get-ChildItem env:"], "PowerShell");
    expect((await box.shell("env")).reason).toContain("`JIRA_API_TOKEN` would be printed");
  });

  test("may be tested, used and printed in part", async () => {
    const box = await project();
    await box.expectRule(undefined, [
      '[ -n "$JIRA_API_TOKEN" ] && echo set',
      "echo ${JIRA_API_TOKEN:+set} ${#JIRA_API_TOKEN} ${JIRA_API_TOKEN:0:4}",
      "printenv JIRA_API_TOKEN > /dev/null && echo set",
      "echo $JIRA_API_TOKEN | wc -c",
      "echo $JIRA_API_TOKEN | docker login -u me --password-stdin",
      'curl -H "Authorization: Bearer $JIRA_API_TOKEN" -o out.json https://example.invalid',
      "env | grep PATH",
      "env | grep -q JIRA",
      "env | cut -d= -f1",
      "env | grep -o '^[A-Z_]*'",
      "env -u JIRA_API_TOKEN",
      "env CI=1 npm test",
      "set -e; export A=1; echo $HOME $UNSET_TOKEN",
      "node -e 'console.log(Boolean(process.env.JIRA_API_TOKEN), process.env.HOME)'",
      "node -e 'console.log(process.env.JIRA_API_TOKEN.length)'",
    ]);
    await box.expectRule(undefined, ["Test-Path env:JIRA_API_TOKEN", "$t = $env:JIRA_API_TOKEN"], "PowerShell");
    delete box.env.JIRA_API_TOKEN;
    await box.expectRule(undefined, ["env"]);
  });
});

const patch = (body: string) => ({ command: `*** Begin Patch\n${body}\n*** End Patch\n` });

test("a placeholder is not written into a file that lacks it", async () => {
  const box = await project();
  const line = "key = [masked:API_TOKEN]";
  for (const [name, input] of [
    ["Write", { file_path: "settings.local", content: line }],
    ["Edit", { file_path: "src/a.js", old_string: "a", new_string: line }],
    ["apply_patch", patch(`*** Update File: src/a.js\n@@\n+${line}`)],
    ["Bash", { command: `cat > settings.local <<'EOF'\n${line}\nEOF` }],
    ["Bash", { command: `sed -i 's/a/${line}/' src/a.js` }],
  ] as const) {
    const verdict = await box.tool(name, input);
    expect(verdict, name).toMatchObject({ decision: "deny", rule: "secret.placeholder" });
    expect(verdict.reason).toContain("[masked:API_TOKEN]");
  }
  expect(await box.tool("Write", { file_path: "notes.md", content: "Still [masked:EXAMPLE].\n" })).toEqual({});
});

test("a credential goes only into a file that git ignores", async () => {
  const box = await project({ "old.js": `const known = "${TOKEN}";\n` });
  const write = (file_path: string) => box.tool("Write", { file_path, content: `const key = "${TOKEN}";\n` });
  const verdict = await write("src/new/key.js");
  expect(verdict).toMatchObject({ decision: "ask", rule: "secret.leak" });
  expect(verdict.reason).toContain("API_TOKEN");
  expect(verdict.reason).not.toContain(TOKEN);
  expect([await write("new/key.local"), await write("old.js")]).toEqual([{}, {}]);
  await box.expectRule("secret.leak", [
    "echo $JIRA_API_TOKEN >> notes.md",
    "env > all.txt",
    'sed -i "s/a/$JIRA_API_TOKEN/" src/a.js',
  ]);
  await box.expectRule(undefined, ["echo $JIRA_API_TOKEN > key.local", `API_TOKEN=${TOKEN} npm test | tee out.txt`]);
  const two = await box.tool("apply_patch", patch(`*** Add File: a.local\n+${TOKEN}\n*** Add File: b.js\n+b`));
  expect(two).toEqual({});
});

test("a commit that adds a credential or a secret file needs approval", async () => {
  const box = await project({ "old.js": `const known = "${TOKEN}";\n` });
  box.write({ "old.js": `const renamed = "${TOKEN}";\n` });
  await box.expectRule(undefined, ["git commit -am x"]);

  box.write({ 'é "b".js': `const key = "${TOKEN}";\n` });
  await box.expectRule("secret.commit", ["git add -A && git commit -m x"]);
  await box.expectRule(undefined, ["git commit -am x"]);
  box.git("add", "-A");
  expect(await box.shell("git commit -m x")).toMatchObject({
    decision: "ask",
    reason: expect.stringContaining("API_TOKEN"),
  });

  box.git("commit", "-qm", "By the user");
  box.write({ ".env.production": "PORT=80\n" });
  expect((await box.shell("git add . && git commit -m x")).reason).toContain("`.env.production`");
});

describe("an environment file", () => {
  test("is answered with its keys and harmless values", async () => {
    const box = await project();
    const keys = "PORT=4817\nAPI_TOKEN=[masked:API_TOKEN]\nDB_PASSWORD=[masked:DB_PASSWORD]\nEMPTY=";
    for (const verdict of [await box.shell("cat api/.env"), await box.tool("Read", { file_path: "api/.env" })])
      expect(verdict).toMatchObject({ decision: "deny", rule: "path.secret", reason: expect.stringContaining(keys) });
    await box.expectRule("path.secret", ["grep TOKEN .dev.vars"]);
  });

  test("may be made from its template while it is missing", async () => {
    const box = await project();
    await box.expectRule(undefined, ["cp .env.example .env", "[ -f .env ] || cat .env.example > .env"]);
    await box.expectRule("path.secret", ["cp .env.example api/.env", "cp notes.md .env", "cp api/.env .env"]);
    const write = async (content: string) => (await box.tool("Write", { file_path: ".env", content })).rule;
    expect([await write("PORT=3000\n"), await write("OTHER=1\n")]).toEqual([undefined, "path.secret"]);
  });

  test("that the policy names is not made, and shows no value", async () => {
    const box = await project({}, '[guard]\nsecret = [".env", "api/.env"]\n');
    await box.expectRule("path.secret", ["cp .env.example .env"]);
    expect((await box.shell("cat api/.env")).reason).toContain("PORT=[masked:PORT]");
  });
});
