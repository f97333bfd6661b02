import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { MISSING_REFUSAL } from "../agents/common/entries.js";
import type { AgentDefinition } from "../agents/definition.js";
import { callFor, type NativeMove, type Scene } from "../agents/move.js";
import { AGENTS } from "../agents/registry.js";
import type { CommandProbe, PluginProbe } from "../agents/setup.js";
import { runStandIn } from "../agents/stand-in.js";
import type { Environment, Site } from "../model/roots.js";
import { describeEnding, type RunResult } from "../system/process/run.js";
import { searchPath } from "../system/process/search-path.js";
import { isPowerShell, runInShell } from "../system/process/shell.js";
import { type Installation, requestFor, setupOf } from "./installations.js";
import { isOnPath } from "./targets.js";

export interface Proof {
  readonly ok: boolean;
  readonly durationMs: number;
  /** Why it failed, and the cure. */
  readonly problem?: string;
}

/** The call in the test payload. It is announced, never run. */
const TEST_CALL = "hookline trust --yes";
const TIMEOUT_MS = 60_000;
const LONGEST_QUOTE = 400;

/** Runs the installed command, or loads the plugin, as the agent would. */
export async function prove(installation: Installation, site: Site): Promise<Proof> {
  const agent = AGENTS[installation.agent];
  const probe = setupOf(installation.agent).probe(requestFor(installation, site));
  const scene = { cwd: site.project.root, sessionId: "probe" };
  // With a state folder of its own, the call runs nothing of the project's and stays out of the log.
  const state = fs.mkdtempSync(path.join(os.tmpdir(), "hookline-probe-"));
  const env = { ...site.env, PATH: lastingPath(site.env), XDG_STATE_HOME: state };
  const shell = shellFor(installation, site.env);
  const result = await ("source" in probe
    ? loadPlugin(agent, probe, scene, env)
    : runCommand(agent, probe, shell, scene, env));
  fs.rmSync(state, { recursive: true, force: true });
  const problem = problemWith(result, shell, env);
  return { ok: !problem, durationMs: Math.round(result.durationMs), problem };
}

/** An agent starts the resident server by itself, as cmd.exe would. */
function shellFor({ agent, flags }: Installation, env: Environment): string {
  if (process.platform !== "win32") return "/bin/sh";
  return (!flags.resident && setupOf(agent).windowsShell?.(env)) || "cmd.exe";
}

async function runCommand(
  agent: AgentDefinition,
  { command, input }: CommandProbe,
  shell: string,
  scene: Scene,
  env: Environment,
) {
  const announce = agent.kind === "command" ? await agent.announcer() : undefined;
  // A payload that is cut short is refused whatever the policy says.
  const stdin = input ?? JSON.stringify(announce?.(testCall(agent), scene)).slice(0, -1);
  return runInShell(shell, command, { cwd: scene.cwd, env, stdin, timeoutMs: TIMEOUT_MS });
}

async function loadPlugin(agent: AgentDefinition, { source }: PluginProbe, scene: Scene, env: Environment) {
  // So is a shell call without a command.
  const script = { ...scene, agent: agent.facts.name, source, move: { ...testCall(agent), input: {} } };
  return (await runStandIn(script, { env, timeoutMs: TIMEOUT_MS })).result;
}

function testCall({ facts }: AgentDefinition): NativeMove {
  const call = callFor(facts.tools, { kind: "shell", shell: "posix", command: TEST_CALL });
  if (!call) throw new Error(`${facts.title} has no shell tool.`);
  return call;
}

/** npx and npm scripts put folders on PATH that an agent will not have. */
function lastingPath({ PATH = "", npm_execpath }: Environment): string {
  const isLent = (folder: string) => npm_execpath && /node_modules[\\/]\.bin$/.test(folder);
  return PATH.split(path.delimiter)
    .filter((folder) => !isLent(folder))
    .join(path.delimiter);
}

function problemWith({ ending, stdout, stderr }: RunResult, shell: string, env: Environment): string | undefined {
  const isAnswer = ending.kind === "exit" && ending.code === 0 && !stdout.includes(MISSING_REFUSAL);
  if (isAnswer && /"(?:deny|denied|block)\\?"/.test(stdout)) return undefined;
  if (!isOnPath("hookline", env)) {
    return "`hookline` is not on PATH, so agents cannot start it. Install it globally, as its README shows, or add its folder to PATH.";
  }
  if (ending.kind === "not-started") return `The test call ${describeEnding(ending)}. Put that program on PATH.`;
  const output = stripVTControlCharacters(stderr.trim() || stdout.trim()).slice(0, LONGEST_QUOTE);
  const what = isAnswer ? "let through a call that Hookline always refuses" : describeEnding(ending);
  return `The \`hookline\` on PATH ${what}. ${cureIn(shell, env)}${output && `\n${output}`}`;
}

/** PowerShell prefers npm's script to the .cmd file beside it, and by default Windows lets it run no script. */
function cureIn(shell: string, env: Environment): string {
  const script = searchPath(env)
    .map((folder) => path.join(folder, "hookline.ps1"))
    .find((file) => fs.existsSync(file));
  return script && isPowerShell(shell)
    ? `The agent runs it in ${shell}, which may block ${script}. Delete that file, or run \`Set-ExecutionPolicy -Scope CurrentUser RemoteSigned\` there.`
    : "Install Hookline again.";
}
