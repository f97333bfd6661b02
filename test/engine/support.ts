import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { createEngine } from "../../src/api/index.js";
import { CHECKOUT, FIXTURES, type Files, sandbox, writeFiles } from "../support/sandbox.js";

export const AGENTS = ["codex", "claude-code"] as const;
export const HOOK_FILE = { codex: ".codex/hooks.json", "claude-code": ".claude/settings.json" };
export const BASH = { tool_name: "Bash", tool_input: { command: "ls" } };

export const command = (text: string, more = {}) => ({ type: "command", command: text, ...more });
/** A command that prints `answer` as JSON. */
export const printing = (answer: object, more = {}) => command(`printf '%s' '${JSON.stringify(answer)}'`, more);
export const specific = (event: string, fields: object) => ({
  hookSpecificOutput: { hookEventName: event, ...fields },
});
export const on = (event: string, ...hooks: object[]) => ({ hooks: { [event]: [{ hooks }] } });

/** A sandbox, and the options that point an engine at it. */
export function placeFor(agent: string, files: Files = {}, git = false) {
  const box = sandbox(files, { git });
  const options = { agent, cwd: box.project, env: { ...box.env, TMPDIR: box.root }, systemRoot: box.system };
  return { box, options };
}

/** An engine whose trusted project has `config` as its hook file. It closes when the test ends. */
export async function engineWith(agent: string, config: object, more = {}, files: Files = {}) {
  const { box, options } = placeFor(agent, { [HOOK_FILE[agent]]: config, ...files });
  const env = { ...options.env, ...more.env };
  const engine = await createEngine({ ...options, trustProject: true, bypassHookTrust: true, ...more, env });
  onTestFinished(() => engine.close());
  return { box, engine };
}

/** The official client, connected to test/support/scripted-server.mjs for all the tests of a file. */
export function scriptedServer(): Client {
  const client = new Client({ name: "test", version: "1" });
  const args = [path.join(CHECKOUT, "test/support/scripted-server.mjs")];
  beforeAll(() => client.connect(new StdioClientTransport({ command: process.execPath, args })));
  afterAll(() => client.close());
  return client;
}

export function recording(name: string) {
  const text = fs.readFileSync(path.join(FIXTURES, "recordings", name), "utf8");
  if (!name.endsWith(".jsonl")) return JSON.parse(text);
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Gives the function that builds an engine for a recorded case, whose hooks become real commands. */
export function replayer(agent: string) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "hookline-")));
  afterAll(() => fs.rmSync(root, { recursive: true, force: true }));

  return async ({ event, groups, settings }, { handlerOf = (hook) => hook, env = {}, ...more } = {}) => {
    const project = fs.mkdtempSync(path.join(root, "case-"));
    let count = 0;
    const written = groups.map((group) => ({
      ...group,
      hooks: group.hooks.map((hook) =>
        hook.type ? handlerOf(hook) : scripted(hook, path.join(project, `${count++}`)),
      ),
    }));
    writeFiles(project, { [HOOK_FILE[agent]]: { ...settings, hooks: { [event]: written } } });
    const ended = [];
    const engine = await createEngine({
      ...{ agent, cwd: project, systemRoot: root, trustProject: true, bypassHookTrust: true },
      env: { PATH: "/usr/bin:/bin", HOME: root, TMPDIR: root, ...env },
      onRunEnd: (run) => ended.push(run),
      ...more,
    });
    return { engine, ended, project, root };
  };
}

function scripted({ stdout = "", stderr = "", exit = 0, sleep_ms, signal, print_first, ...config }, stem: string) {
  writeFiles("/", { [`${stem}.out`]: stdout, [`${stem}.err`]: stderr });
  const print = `cat '${stem}.out'; cat '${stem}.err' >&2`;
  const wait = sleep_ms ? `sleep ${sleep_ms / 1000}` : ":";
  const steps = [`cat > '${stem}.in'`, ...(print_first ? [print, wait] : [wait, print])];
  return command([...steps, signal ? `kill -${signal} $$` : `exit ${exit}`].join("; "), config);
}

/** A process that has ended counts as gone, even if nothing has reaped it. */
export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
