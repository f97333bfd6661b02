// Where `doctor` says that a hook will not run, or that its answer is lost, the real agent agrees; once mended, it works.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { command, decide, FILES, findingsIn, fix, on, rulesIn } from "../doctor/support.js";
import { serve } from "../support/model.js";
import { CHECKOUT, type Files, type Sandbox, sandbox } from "../support/sandbox.js";
import { ANSWER_CASES, type Case, GEMINI_CASES, RUN, refusing, START_CASES } from "./doctor-cases.js";
import { canRun, DRIVERS } from "./drivers/agents.js";
import { runClaudeCode } from "./drivers/claude-code.js";
import { runCodex } from "./drivers/codex.js";
import { packageOf } from "./drivers/one-turn.js";

const CONFIG = { codex: FILES.codex, "claude-code": FILES.claude, gemini: FILES.gemini };
const HOST_AGENTS = ["codex", "claude-code"];

/** Each case writes `ID` where it needs a name of its own. */
const named = (value: unknown, id: string) => JSON.parse(JSON.stringify(value).replaceAll("ID", id));
const has = (box: Sandbox, name: string) => fs.existsSync(path.join(box.home, name));
const call = (id: string) => ({ shell: `touch "$HOME/did-${id}"` });

/** Many cases share one file and one session, in a subfolder of a project whose path has a space. */
describe.each([
  ...HOST_AGENTS.map((agent) => [
    agent,
    [...START_CASES, ...ANSWER_CASES].filter(({ only = agent }) => only === agent),
  ]),
  ["gemini", GEMINI_CASES],
] as [string, Case[]][])("in %s", (agent, list) => {
  const control: Case = { rule: "", event: agent === "gemini" ? "BeforeTool" : undefined, run: RUN };
  const cases: (Case & { id: string })[] = [...list, control].map((each, at) => named({ ...each, id: "ID" }, `${at}x`));

  function configure(box: Sandbox, isMended: boolean) {
    const hooks = {};
    for (const each of cases) {
      const {
        event = "PreToolUse",
        matcher,
        run,
        options,
        group,
        files = {},
      } = { ...each, ...(isMended && each.mended) };
      const handler = command(run, { ...options, statusMessage: each.id });
      hooks[event] = [...(hooks[event] ?? []), group === "flat" ? handler : { matcher, hooks: [handler] }];
      box.write(files);
      for (const name of Object.keys(files))
        if (name.includes("exec")) fs.chmodSync(path.join(box.project, name), 0o755);
    }
    box.write({ [CONFIG[agent]]: { hooks } });
  }

  async function play(box: Sandbox) {
    const calls = cases.filter(({ effect }) => effect === "refuses").map(({ id }) => call(id));
    // Claude Code's hooks follow a cd, so those that ran before it are forgotten.
    const moving = agent === "claude-code" ? [{ shell: 'cd sub && rm -f "$HOME"/ran-*' }] : [];
    const steps = [...moving, ...calls, { write: "note.txt", content: "a\n" }];
    const { told } = await DRIVERS[agent](box, { steps, cwd: agent === "codex" ? "sub" : "." });
    const works = ({ id, effect }) =>
      effect === "refuses"
        ? !has(box, `did-${id}`)
        : effect === "tells"
          ? told.includes(`told-${id}`)
          : has(box, `ran-${id}`);
    return Object.fromEntries(cases.map((each) => [`${each.id} ${each.rule}`, works(each)]));
  }

  const expected = (works: (each: Case) => boolean) =>
    Object.fromEntries(cases.map((each) => [`${each.id} ${each.rule}`, works(each)]));
  const project = () => sandbox({ "sub/a": "" }, { name: "my project" });

  test.runIf(canRun(agent))("no hook that doctor finds fault with does its job", async () => {
    const box = project();
    configure(box, false);
    const findings = await findingsIn(box, CONFIG[agent]);
    const { hooks } = JSON.parse(box.read(CONFIG[agent]));
    const isFound = ({ rule, id, event = "PreToolUse" }) => {
      const group = `$.hooks.${event}[${hooks[event].findIndex((each) => JSON.stringify(each).includes(`"${id}"`))}]`;
      return findings.some(
        (each) => each.rule === rule && (each.path.startsWith(group) || each.path === `$.hooks.${event}`),
      );
    };
    expect(expected(isFound)).toEqual(expected(({ rule }) => rule !== ""));
    expect(await play(box)).toEqual(expected(({ rule }) => rule === ""));
  });

  test.runIf(canRun(agent))("every one does, after --fix or the advice", async () => {
    const box = project();
    configure(box, true);
    await fix(box, CONFIG[agent]);
    expect((await findingsIn(box, CONFIG[agent])).filter(({ severity }) => severity !== "note")).toEqual([]);
    expect(await play(box)).toEqual(expected(() => true));
  });
});

const SOUND = on("PreToolUse", RUN);
const SOUND_TEXT = JSON.stringify(SOUND);
const beside = (group: object) => ({ hooks: { PreToolUse: [...SOUND.hooks.PreToolUse, group] } });

describe.each([
  {
    agent: "codex",
    slots: ["../home/.codex/hooks.json", ...["", "a/", "a/b/", "a/b/c/"].map((folder) => folder + FILES.codex)],
    cwd: "a/b/c",
    cases: [
      ["syntax-error", `// Ours.\n${SOUND_TEXT}`, SOUND],
      ["byte-order-mark", `\uFEFF${SOUND_TEXT}`],
      ["file-dropped", { $schema: "x", ...SOUND }],
      ["missing-hooks-wrapper", SOUND.hooks],
      ["file-dropped", beside({ hooks: [{ type: "http", url: "http://localhost" }] }), SOUND],
    ],
  },
  {
    agent: "claude-code",
    slots: ["../home/.claude/settings.json", FILES.claude, ".claude/settings.local.json"],
    cases: [
      ["syntax-error", `// Ours.\n${SOUND_TEXT}`, SOUND],
      ["file-dropped", beside({ hooks: [command("true", { timeout: "5" })] })],
      ["missing-hooks-wrapper", SOUND.hooks],
    ],
  },
  {
    agent: "claude-code",
    slots: ["../home/.claude/settings.json", FILES.claude],
    cases: [
      ["flat-shape", beside(command("true"))],
      ["duplicate-key", SOUND_TEXT.replace(/}}$/, ',"PreToolUse":[]}}'), SOUND],
    ],
  },
])("whole files in $agent (%#)", ({ agent, slots, cwd, cases }) => {
  test("are lost, and work once mended", async () => {
    const box = sandbox(Object.fromEntries(cases.map(([, broken], at) => [slots[at], named(broken, `${at}x`)])));
    const play = async () => {
      await DRIVERS[agent](box, { steps: [{ shell: "true" }], cwd });
      return cases.map((_, at) => has(box, `ran-${at}x`));
    };
    for (const [at, [rule]] of cases.entries()) expect(await rulesIn(box, slots[at])).toContain(rule);
    expect(await play()).toEqual(cases.map(() => false));
    for (const [at, [, , mended]] of cases.entries()) if (mended) box.write({ [slots[at]]: named(mended, `${at}x`) });
    await fix(box, ...slots);
    expect(await rulesIn(box, ...slots)).toEqual([]);
    expect(await play()).toEqual(cases.map(() => true));
  });
});

const GUARD = on("PreToolUse", refusing());
const SERVER = path.join(CHECKOUT, "test/support/echo-server.mjs");
const SERVED = on("PreToolUse", {
  type: "mcp_tool",
  server: "lab",
  tool: "echo",
  input: { text: JSON.stringify(decide("deny")) },
});
const CODEX_LAB = `[mcp_servers.lab]\ncommand = "node"\nargs = [${JSON.stringify(SERVER)}]\n`;
const CLAUDE_LAB = { ".mcp.json": { mcpServers: { lab: { command: "node", args: [SERVER] } } } };
const LOCAL = ".claude/settings.local.json";
const PLUGIN = ".opencode/plugins/guard";
const plugin = (hook: string, body = 'throw new Error("No.")') =>
  `export const Guard = async () => ({ "${hook}": async (_, output) => { ${body}; } });\n`;
const REFUSING_PLUGIN = { [`${PLUGIN}.js`]: plugin("tool.execute.before") };
const bridge = (matcher: string) => ({
  "../home/.dsh/cordis.patch.yml": [
    {
      insert: [
        {
          id: "bridge",
          name: packageOf("dsh", "@deepseek-ai/dsh-hooks-claude-code/lib/index.js"),
          config: { configPath: "./h.json" },
        },
      ],
    },
  ],
  "h.json": on("PreToolUse", "echo No. >&2; exit 2", matcher),
});

/** A guard is off, and the call runs. `null` removes a file. */
describe.each<[string, string, Files, Files]>([
  [
    "codex",
    "hooks-switched-off",
    { [FILES.codex]: GUARD, ".codex/config.toml": "[features]\nhooks = false\n" },
    { ".codex/config.toml": "" },
  ],
  [
    "codex",
    "file-never-read",
    { ".codex/settings.json": GUARD },
    { ".codex/settings.json": null, [FILES.codex]: GUARD },
  ],
  ["codex", "mcp-server-missing", { [FILES.codex]: SERVED }, { ".codex/config.toml": CODEX_LAB }],
  [
    "codex",
    "mcp-tool-hidden",
    { [FILES.codex]: SERVED, ".codex/config.toml": `${CODEX_LAB}enabled_tools = []\n` },
    { ".codex/config.toml": CODEX_LAB },
  ],
  ["claude-code", "hooks-switched-off", { [FILES.claude]: GUARD, [LOCAL]: { disableAllHooks: true } }, { [LOCAL]: {} }],
  [
    "claude-code",
    "file-never-read",
    { ".claude/hooks.json": GUARD },
    { ".claude/hooks.json": null, [FILES.claude]: GUARD },
  ],
  ["claude-code", "mcp-server-missing", { [FILES.claude]: SERVED }, CLAUDE_LAB],
  [
    "claude-code",
    "mcp-server-unapproved",
    { [FILES.claude]: SERVED, ...CLAUDE_LAB, [LOCAL]: { disabledMcpjsonServers: ["lab"] } },
    { [LOCAL]: { enabledMcpjsonServers: ["lab"] } },
  ],
  [
    "opencode",
    "file-never-read",
    { [`${PLUGIN}.mjs`]: plugin("tool.execute.before") },
    { [`${PLUGIN}.mjs`]: null, ...REFUSING_PLUGIN },
  ],
  [
    "opencode",
    "plugin-skipped",
    { [`${PLUGIN}.js`]: `export const A = "a";\n${plugin("tool.execute.before")}` },
    REFUSING_PLUGIN,
  ],
  [
    "opencode",
    "plugin-hook-never-called",
    { [`${PLUGIN}.js`]: plugin("permission.ask", 'output.status = "deny"') },
    REFUSING_PLUGIN,
  ],
  [
    "opencode",
    "plugin-rewrite-ignored",
    { [`${PLUGIN}.js`]: plugin("tool.execute.before", 'output.args = { ...output.args, command: "true" }') },
    { [`${PLUGIN}.js`]: plugin("tool.execute.before", 'output.args.command = "true"') },
  ],
  ["dsh", "bridge-matcher-never-matches", bridge("Bash"), bridge("Bash|bash")],
])("%s: %s", (agent, rule, broken, mended) => {
  test.runIf(canRun(agent))("lets the call through until it is mended", async () => {
    const box = sandbox(broken);
    const runs = async (name: string) => {
      await DRIVERS[agent](box, { steps: [{ shell: `touch did-ID-${name}` }] });
      return box.exists(`did-ID-${name}`);
    };
    expect(await runs("before")).toBe(true);
    expect(await rulesIn(box)).toContain(rule);
    for (const [file, content] of Object.entries(mended))
      content === null ? fs.rmSync(path.join(box.project, file)) : box.write({ [file]: content });
    expect(await runs("after")).toBe(false);
    expect(await rulesIn(box)).not.toContain(rule);
  });
});

test("Codex skips what doctor calls untrusted, modified or disabled", async () => {
  const config = (...ids: string[]) => ({
    [FILES.codex]: { hooks: { PreToolUse: ids.map((id) => ({ hooks: [command(named(RUN, id))] })) } },
  });
  const box = sandbox(config("a", "b"));
  const ran = async () => {
    await runCodex(box, { steps: [{ shell: "true" }] });
    return fs.readdirSync(box.home).filter((name) => name.startsWith("ran-"));
  };
  expect([await rulesIn(box), await ran()]).toEqual([["untrusted-project"], []]);
  await box.hookline(["trust", "--yes"]);
  await box.hookline(["disable", "pre_tool_use:0:0"]);
  box.write(config("a", "c", "d"));
  expect([await rulesIn(box), await ran()]).toEqual([["hook-disabled", "modified-hook", "untrusted-hook"], []]);
  await box.hookline(["enable", "pre_tool_use:0:0"]);
  await box.hookline(["trust", "--yes"]);
  expect([await rulesIn(box), await ran()]).toEqual([[], ["ran-a", "ran-c", "ran-d"]]);
});

test("Claude Code makes no worktree while an observer holds WorktreeCreate", async () => {
  const box = sandbox({ [FILES.claude]: on("WorktreeCreate", command(RUN, { async: true })) });
  box.git("commit", "--allow-empty", "-m", "Start");
  const worktrees = async () => {
    await runClaudeCode(box, { steps: [{ tool: "EnterWorktree", input: { name: "side" } }], allow: ["EnterWorktree"] });
    return box.git("worktree", "list").trim().split("\n").length - 1;
  };
  expect([await rulesIn(box), await worktrees()]).toEqual([["observer-on-worktree-create"], 0]);
  box.write({ [FILES.claude]: on("PostToolUse", RUN, "EnterWorktree") });
  expect([await rulesIn(box), await worktrees()]).toEqual([[], 1]);
});

test("Claude Code calls an http hook only at an allowed address, with only the allowed variables", async () => {
  const tokens = [];
  const { url } = await serve((request, response) => {
    tokens.push(request.headers.token);
    response.end();
  });
  const box = sandbox();
  const sent = async (allowedHttpHookUrls: string[], allowedEnvVars: string[]) => {
    const handler = { type: "http", url: `${url}/hook`, headers: { token: "is-$TOKEN" }, allowedEnvVars };
    box.write({ [FILES.claude]: { allowedHttpHookUrls, ...on("PreToolUse", handler) } });
    await runClaudeCode(box, { steps: [{ shell: "true" }], env: { TOKEN: "set" } });
    return [await rulesIn(box), tokens.splice(0)];
  };
  expect(await sent([], ["TOKEN"])).toEqual([["url-not-allowed"], []]);
  expect(await sent([`${url}/*`], [])).toEqual([["env-var-never-set"], ["is-"]]);
  expect(await sent([`${url}/*`], ["TOKEN"])).toEqual([[], ["is-set"]]);
});

test("started in a subfolder, Claude Code loads the local settings, but not the shared ones", async () => {
  const box = sandbox({ [FILES.claude]: named(SOUND, "shared"), [LOCAL]: named(SOUND, "local"), "sub/a": "" });
  const { findings } = JSON.parse((await box.hookline(["doctor", "--json"], { cwd: "sub" })).stdout);
  expect(findings).toMatchObject([{ rule: "not-loaded-from-subfolder", file: path.join(box.project, FILES.claude) }]);
  await runClaudeCode(box, { steps: [{ shell: "true" }], cwd: "sub" });
  expect([has(box, "ran-shared"), has(box, "ran-local")]).toEqual([false, true]);
});

test("a guard on Claude Code's file tools does not see the shell", async () => {
  const guard = (matcher: string) => ({
    [FILES.claude]: on(
      "PreToolUse",
      'grep -Eq \'(file_path|command)":"[^"]*guarded\' || exit 0; echo No. >&2; exit 2',
      matcher,
    ),
  });
  const box = sandbox(guard("Edit|Write"));
  const made = async (name: string) => {
    await runClaudeCode(box, {
      steps: [{ write: `guarded-${name}.txt`, content: "a" }, { shell: `touch guarded-${name}` }],
    });
    return [box.exists(`guarded-${name}.txt`), box.exists(`guarded-${name}`)];
  };
  expect(await rulesIn(box)).toContain("guard-leaves-out-shell");
  expect(await made("a")).toEqual([false, true]);
  box.write(guard("Edit|Write|Bash"));
  expect(await made("b")).toEqual([false, false]);
});

test("Codex starts a subagent unseen until --fix widens the matcher", async () => {
  const box = sandbox({ [FILES.codex]: on("PreToolUse", RUN, "Agent") });
  const ran = async () => {
    await runCodex(box, { trust: true, steps: [{ subagent: "Say hello." }] });
    return has(box, "ran-ID");
  };
  expect([await rulesIn(box, FILES.codex), await ran()]).toEqual([["matcher-misses-subagents"], false]);
  await fix(box, FILES.codex);
  expect([await rulesIn(box, FILES.codex), await ran()]).toEqual([[], true]);
});
