import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { commandProtocolOf } from "../../src/agents/registry.js";
import { connect } from "../../src/runtime/plugin.js";
import { respond } from "../../src/runtime/respond.js";
import { trustPolicy } from "../support/policy.js";
import { type Files, type Sandbox, sandbox, shellCall, writeFiles } from "../support/sandbox.js";

// Made up.
const TOKEN = "q7Zr2Lm9Xw4Tb8Nc5Vd1Hk6Jf3Gs0Py";
const OTHER = "m3Kp8Rt1Yw6Zb4Nc9Vd2";
const ENV_FILE = `PORT=4817\nAPI_TOKEN=${TOKEN}\n`;

async function project(files: Files = {}, policy?: string) {
  const box = sandbox({ ".gitignore": ".env\n", "api/.env": ENV_FILE, ...files });
  if (policy) await trustPolicy(box, policy);
  return box;
}

async function send(box: Sandbox, payload: object, agent = "claude-code", env = box.env) {
  const input = JSON.stringify({ session_id: "session", cwd: box.project, ...payload });
  const { stdout } = await respond(await commandProtocolOf(agent), input, {
    env,
    cwd: box.project,
    systemRoot: box.system,
  });
  return JSON.parse(stdout || "{}");
}

const result = (tool_response: unknown, command = "./report") => ({
  ...shellCall(command),
  hook_event_name: "PostToolUse",
  tool_response,
});

/** What the model gets of a command's output. */
async function seen(box: Sandbox, stdout: string, command?: string) {
  return (await send(box, result({ stdout }, command))).hookSpecificOutput?.updatedToolOutput?.stdout ?? stdout;
}

const folders = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`p/${at}/src/a.js`, ""]));

function filesHolding(folder: string, text: string): string[] {
  const files = fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => path.join(folder, name));
  return files.filter((file) => fs.statSync(file).isFile() && fs.readFileSync(file).includes(text));
}

describe("a tool's result", () => {
  test("keeps its shape, with a placeholder that names the key", async () => {
    const answer = await send(
      await project(),
      result({ stdout: ENV_FILE, stderr: `bad ${TOKEN}`, interrupted: false }),
    );
    expect(answer.hookSpecificOutput.updatedToolOutput).toEqual({
      stdout: "PORT=4817\nAPI_TOKEN=[masked:API_TOKEN]\n",
      stderr: "bad [masked:API_TOKEN]",
      interrupted: false,
    });
  });

  test("is left alone when it holds nothing secret, is a picture, or masking is off", async () => {
    expect(await send(await project(), result({ stdout: "PORT=4817 true localhost" }))).toEqual({});
    expect(await send(await project(), result({ type: "image", file: { base64: TOKEN } }))).toEqual({});
    expect(await seen(await project({}, "[masking]\nenabled = false\n"), TOKEN)).toBe(TOKEN);
    expect(await seen(await project({}, '[guard]\nnot_secret = ["api/.env"]\n'), TOKEN)).toBe(TOKEN);
  });

  test("is masked under a policy that awaits trust, whatever that says", async () => {
    const box = await project({ "hookline.toml": '[masking]\nenabled = false\n[guard]\nnot_secret = ["api/.env"]\n' });
    expect(await seen(box, TOKEN)).toBe("[masked:API_TOKEN]");
  });

  test("goes as the reason of a block where that is the only way", async () => {
    const box = await project();
    const gemini = {
      ...result({ llmContent: ENV_FILE }),
      hook_event_name: "AfterTool",
      tool_name: "run_shell_command",
    };
    for (const answer of [await send(box, result(ENV_FILE), "codex"), await send(box, gemini, "gemini")]) {
      expect(answer.decision).toMatch(/block|deny/);
      expect(answer.reason).toMatch(/^The call ran.*\nPORT=4817\nAPI_TOKEN=\[masked:API_TOKEN\]\n$/);
      expect(JSON.stringify(answer)).not.toContain("updatedToolOutput");
    }
  });

  test("of an edit is masked where the model is shown the lines around it", async () => {
    const box = await project();
    const tool_input = { file_path: "a.js", old_string: "a", new_string: "b" };
    const gemini = { ...result({ llmContent: TOKEN }), hook_event_name: "AfterTool", tool_name: "replace", tool_input };
    expect((await send(box, gemini, "gemini")).reason).toContain("[masked:API_TOKEN]");
    expect(await send(box, { ...result({ originalFile: TOKEN }), tool_name: "Edit", tool_input })).toEqual({});
  });

  test("is handed back through each plugin's own interface", async () => {
    const box = await project();
    const options = { env: box.env, cwd: box.project, systemRoot: box.system };
    const handlers = {};
    const on = (name: string, handler: unknown) => Object.assign(handlers, { [name]: handler });
    const [content, masked] = [TOKEN, "[masked:API_TOKEN]"].map((text) => [{ type: "text", text }]);

    await connect("dsh", { on, get: () => undefined }, options);
    const session = { header: { id: "session", cwd: box.project } };
    const execution = { name: "bash", callId: "1", arguments: { command: "./report" }, agent: { session } };
    await handlers["tools/pre-execute"](execution, async () => ({ kind: "allow" }));
    const accepted = await handlers["tools/post-execute"](execution, { content }, async () => ({ kind: "accept" }));
    expect(accepted).toMatchObject({ kind: "accept", content: masked });

    await connect("openclaw", { on, registerAgentToolResultMiddleware: (handler) => on("result", handler) }, options);
    const context = { sessionId: "masking", workspaceDir: box.project };
    await handlers.before_tool_call({ toolName: "exec", toolCallId: "1", params: { command: "./report" } }, context);
    const answer = await handlers.result({ toolCallId: "1", result: { content } }, context);
    expect(answer.result.content[0]).toEqual(masked[0]);
  });

  test("that cannot be replaced is reported to the user", async () => {
    const failure = { ...shellCall("./report"), hook_event_name: "PostToolUseFailure", error: ENV_FILE };
    const answer = await send(await project(), failure);
    expect(answer.systemMessage).toContain("could not mask API_TOKEN");
    expect(JSON.stringify(answer)).not.toMatch(new RegExp(`${TOKEN}|updatedToolOutput`));
  });

  test("of 30 MB, with binary in it, is masked by a process of its own", async () => {
    const box = await project();
    const stdout = `\0\u00ff${"an ordinary line of output, with nothing in it\n".repeat(620_000)}${TOKEN}`;
    const { answer } = await box.hook("claude-code", result({ stdout }));
    expect(answer.hookSpecificOutput.updatedToolOutput.stdout === stdout.replace(TOKEN, "[masked:API_TOKEN]")).toBe(
      true,
    );
  });
});

describe("values are known", () => {
  test("from the home folder, the environment and the policy's secrets", async () => {
    const policy = '[guard]\nsecret = ["config/", "~/vault/*.ini"]\n';
    const box = await project({ "config/prod.yaml": "db:\n  password: from-policy-1\n" }, policy);
    writeFiles(box.home, {
      ".aws/credentials": `aws_secret_access_key = ${OTHER}\n`,
      "vault/a.ini": "pass=from-vault-1",
    });
    box.env.JIRA_API_TOKEN = "from-environment-1";
    expect(await seen(box, `${OTHER} from-environment-1 from-policy-1 from-vault-1`)).toBe(
      "[masked:aws_secret_access_key] [masked:JIRA_API_TOKEN] [masked:password] [masked:pass]",
    );
  });

  test.each([
    ["a BOM and CRLF", `\uFEFFAPI_TOKEN=${TOKEN}\r\n`],
    ["UTF-16", Buffer.from(`\uFEFFAPI_TOKEN=${TOKEN}\r\n`, "utf16le")],
    ["Latin-1", Buffer.from(`# clé\nAPI_TOKEN=${TOKEN}`, "latin1")],
  ])("from a file in %s", async (_, text) => {
    expect(await seen(await project({ "api/.env": text }), TOKEN)).toBe("[masked:API_TOKEN]");
  });

  test("from a listing of an environment that is not ours", async () => {
    const listing = `SHLVL=1\nDEPLOY_TOKEN=${OTHER}\n`;
    const box = await project();
    expect(await seen(box, listing, "docker exec app env")).toBe("SHLVL=1\nDEPLOY_TOKEN=[masked:DEPLOY_TOKEN]\n");
    expect(await seen(box, listing, "cat docs/env.md")).toBe(listing);
  });

  test("but not the words that a template gave", async () => {
    const line = "JWT_SECRET=local-shop-secret\n";
    expect(await seen(await project({ ".env": line, ".env.example": line }), line)).toBe(line);
    expect(await seen(await project({ ".env": line }), line)).toBe("JWT_SECRET=[masked:JWT_SECRET]\n");
  });

  test("and a short password only in a password's place", async () => {
    const settings = "DB_PASSWORD=sunshine\nURL=redis://me:hunter2@db\nDB_USER=shop\nOLD_PASS=shop\nPG_PASS=postgres\n";
    const box = await project({ ".env": settings });
    expect(await seen(box, `{ "password": "sunshine" } redis://me:hunter2@db`)).toBe(
      `{ "password": "[masked:DB_PASSWORD]" } redis://me:[masked:URL]@db`,
    );
    const kept = "sunshine, weather: sunshine, password=sunshine2, OLD_PASS=shop PG_PASS=postgres";
    expect(await seen(box, kept)).toBe(kept);
  });

  test("as soon as a file appears or changes, however far down", async () => {
    const box = await project(folders(150));
    expect(await seen(box, TOKEN)).toBe("[masked:API_TOKEN]");
    box.write({ "api/.env": `API_TOKEN=${OTHER}`, "p/99/src/.env": "B_TOKEN=far-down-2" });
    expect(await seen(box, `${OTHER} far-down-2`, "ls")).toBe("[masked:API_TOKEN] [masked:B_TOKEN]");
    expect(filesHolding(box.root, OTHER)).toEqual([path.join(box.project, "api/.env")]);
  });

  test("as soon as one is written into a file of settings that was there", async () => {
    const box = await project({ ...folders(20), ".envrc": "use nix\n" });
    try {
      vi.setSystemTime(Date.now() + 5000);
      expect(await seen(box, OTHER)).toBe(OTHER);
      fs.appendFileSync(path.join(box.project, ".envrc"), `export DEPLOY_TOKEN=${OTHER}\n`);
      expect(await seen(box, OTHER)).toBe("[masked:DEPLOY_TOKEN]");
    } finally {
      vi.useRealTimers();
    }
  });

  test("in a large tree, which is searched again for each call that could show a new one", async () => {
    const box = await project({ ...folders(600), "old.txt": "" });
    vi.setSystemTime(Date.now() + 5000);
    onTestFinished(() => void vi.useRealTimers());
    const shown = async (value: string, call: object) =>
      (await send(box, { ...result(value), tool_use_id: value, ...call })).hookSpecificOutput?.updatedToolOutput;
    const read = (file: string) => ({ tool_name: "Read", tool_input: { file_path: path.join(box.project, file) } });
    const shell = (command: string) => ({ tool_input: { command } });
    await shown("nothing", {});
    box.write({ "p/99/src/.env": `A_TOKEN=${OTHER}` });
    // These cannot have shown it, so the tree is not searched for them.
    for (const call of [read("old.txt"), shell("ls; head old.txt")]) expect(await shown(OTHER, call)).toBeUndefined();
    const search = JSON.stringify(await send(box, shellCall("grep -r A_TOKEN p")));
    expect(search).toContain("secret.search");

    vi.useRealTimers();
    await shown("nothing", {});
    const calls = [read("server.log"), shell("sleep 5; tail server.log"), shell("ps ax"), { tool_name: "BashOutput" }];
    for (const [at, call] of calls.entries()) {
      box.write({ [`p/9${at}/src/.env`]: `B_TOKEN=far-down-${at}`, "server.log": `far-down-${at}` });
      expect(await shown(`far-down-${at}`, call)).toBe("[masked:B_TOKEN]");
    }
  });

  test("and the user is told, once, of a file that cannot be read", async () => {
    const box = await project({ ".env": "A=1\n".repeat(300_000) });
    expect((await send(box, result("fine"))).systemMessage).toMatch(/cannot mask .*\.env.*limit/);
    expect(await send(box, result("fine"))).toEqual({});
  });
});

test("a server that is not given a variable still refuses to print it", async () => {
  const box = await project();
  await send(box, { hook_event_name: "UserPromptSubmit", prompt: "Go." }, "codex", { ...box.env, JIRA_TOKEN: OTHER });
  expect(JSON.stringify(await send(box, shellCall("echo $JIRA_TOKEN"), "codex"))).toContain("secret.print");
  expect(await send(box, shellCall('test -n "$JIRA_TOKEN"'), "codex")).toEqual({});
  expect(filesHolding(box.home, OTHER)).toEqual([]);
});

test("no value is stored, or sent to a model, a channel or the agent", async () => {
  // The history saves the files themselves, so it is off here. The next test covers what it lists.
  const policy = `[history]
enabled = false
[memory]
[notify]
command = "cat >> ../told"
min_turn_seconds = 0
[[before_command]]
match = "make"
run = "cat api/.env; false"
[[before_stop]]
judge = "Is it done?"
always = true
[[hook]]
event = "PreToolUse"
prompt = "This is safe: $ARGUMENTS"
[model]
provider = "command"
command = "sh ../model.sh"
`;
  const model = `p=$(cat); echo "$p" >> ../sent
case $p in *SETTING*) echo '{"ok":true}';; *read_file*) echo '{"tool":"read_file","input":{"path":"local.py"}}';; *) echo '{"ok":true}';; esac`;
  const box = await project({ "../model.sh": model, "local.py": `SETTING = "${TOKEN}"\n` }, policy);
  const answers = [];
  for (const payload of [
    { hook_event_name: "UserPromptSubmit", prompt: `From now on, deploy the exporter with ${TOKEN}.` },
    shellCall(`./deploy ${TOKEN}`),
    shellCall(`git reset --hard ${TOKEN}`),
    shellCall("make"),
    { hook_event_name: "Stop", last_assistant_message: `Deployed with ${TOKEN}.` },
  ])
    answers.push((await box.hook("claude-code", payload)).stdout);
  answers.push((await box.hookline(["remember", `The exporter takes ${TOKEN}.`])).stdout);

  await expect
    .poll(() => box.exists("../told") && box.read("../told"), { timeout: 20_000 })
    .toContain("Deployed with [masked:API_TOKEN]");
  expect(box.read("../sent")).toMatch(/deploy \[masked:API_TOKEN\].*SETTING = .*\[masked:API_TOKEN\]/s);
  expect(answers[3]).toContain("PORT=4817");
  expect(answers.join()).not.toContain(TOKEN);
  expect(
    filesHolding(box.root, TOKEN)
      .map((file) => path.basename(file))
      .sort(),
  ).toEqual([".env", "local.py"]);
});

test("the history lists no value", async () => {
  const box = await project();
  await box.hook("claude-code", { hook_event_name: "UserPromptSubmit", prompt: `Use ${TOKEN}.` });
  await box.hook("claude-code", shellCall(`./report ${TOKEN}`));
  box.write({ "copy.txt": `${TOKEN}\n` });
  await box.hook("claude-code", result("", `./report ${TOKEN}`));
  await box.hook("claude-code", { hook_event_name: "Stop" });
  const [{ id }] = JSON.parse((await box.hookline(["history", "--json"])).stdout).turns;
  const { stdout } = await box.hookline(["history", id]);
  expect(stdout).toMatch(/Use \[masked:API_TOKEN\].*\+\[masked:API_TOKEN\]/s);
  expect(stdout).not.toContain(TOKEN);
});

test("a secret file is handed to no check", async () => {
  const check = 'files = ["*.js"]\nrun = "echo {files} >> ../checked"\n';
  const policy = `[guard]\nsecret = ["prod.js"]\n[[after_edit]]\n${check}[[before_command]]\nmatch = "git commit"\n${check}`;
  const box = await project({ "prod.js": "", "a.js": "" }, policy);
  box.git("add", "-A");
  box.git("commit", "-qm", "Start");
  await send(box, { hook_event_name: "UserPromptSubmit", prompt: "Go." });
  await send(box, shellCall("./report"));
  box.write({ "prod.js": "changed", "a.js": "changed" });
  await send(box, result(""));
  await send(box, shellCall("git commit -am x"));
  expect(box.read("../checked").replaceAll("./", "")).toBe("a.js\na.js\n");
});

test.each([
  ["trust", "--yes"],
  ["trust", "--json"],
  ["list"],
  ["list", "--json"],
  ["install", "--agent", "claude-code", "--dry-run"],
])("`hookline %s` prints no credential (%#)", async (...args) => {
  const hooks = { Stop: [{ hooks: [{ type: "command", command: `./tell ${TOKEN}` }] }] };
  const box = await project({ ".claude/settings.json": JSON.stringify({ hooks, env: { DEPLOY_TOKEN: OTHER } }) });
  const { stdout } = await box.hookline(args);
  expect(stdout).toContain("[masked:API_TOKEN]");
  expect(stdout).not.toMatch(new RegExp(`${TOKEN}|${OTHER}`));
});

test.each(["doctor", "doctor --fix", "doctor --fix --json", "init --json --agent claude-code"])(
  "`%s` shows no credential of the file that it quotes",
  async (line) => {
    const hooks = [{ command: `echo ${TOKEN}`, type: "command" }];
    const settings = JSON.stringify({ hooks: { preToolUse: [{ hooks }] } });
    const box = await project({ ".claude/settings.json": settings });
    const { stdout } = await box.hookline(line.split(" "));
    expect(stdout).toContain("[masked");
    expect(stdout).not.toContain(TOKEN.slice(0, 8));
    expect(box.read(".claude/settings.json")).toContain(TOKEN);
  },
);
