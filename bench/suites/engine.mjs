// What the engine adds to the cost of the hooks that it runs.
import { spawn } from "node:child_process";
import fs from "node:fs";
import v8 from "node:v8";
import vm from "node:vm";
import { createEngine } from "../../dist/index.js";
import { interleave, report, scratch } from "../measure.mjs";

const HOOK_FILES = { codex: ".codex/hooks.json", "claude-code": ".claude/settings.json" };
const SHELL = "/bin/sh";
const CALL = { tool_name: "Bash", tool_input: { command: "ls" } };
const MISSES_PER_ROUND = 200;
const DISPATCHES = 10_000;

/** They differ, or Claude Code would run only one. */
const commandsOf = (count) => Array.from({ length: count }, (_, at) => `cat >/dev/null # ${at}`);

export default async function run() {
  for (const agent of Object.keys(HOOK_FILES)) {
    await costs(agent);
    await leaks(agent);
  }
}

async function engineWith(agent, count) {
  const hooks = commandsOf(count).map((command) => ({ type: "command", command }));
  const place = scratch({
    [HOOK_FILES[agent]]: JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks }] } }),
  });
  const { project: cwd, env, system: systemRoot } = place;
  const engine = await createEngine({
    agent,
    cwd,
    env,
    systemRoot,
    shell: SHELL,
    trustProject: true,
    bypassHookTrust: true,
  });
  async function dispatch() {
    const { runs } = await engine.dispatch("PreToolUse", CALL);
    if (runs.filter(({ exitCode }) => exitCode === 0).length !== count) throw new Error(JSON.stringify(runs));
  }
  return { engine, dispatch, place };
}

function bareSpawn(command, { project, env }) {
  return new Promise((resolve) => {
    const child = spawn(SHELL, ["-c", command], { cwd: project, env }).on("close", resolve);
    child.stdout.resume();
    child.stderr.resume();
    child.stdin.end(JSON.stringify(CALL));
  });
}

async function costs(agent) {
  const [one, three, thirty] = await Promise.all([1, 3, 30].map((count) => engineWith(agent, count)));
  const bare = (count) => () => Promise.all(commandsOf(count).map((command) => bareSpawn(command, one.place)));
  async function misses() {
    for (let count = 0; count < MISSES_PER_ROUND; count++)
      await thirty.engine.dispatch("PreToolUse", { ...CALL, tool_name: "Read" });
  }
  const options = { rounds: 200, warmUp: 50 };
  const single = await interleave({ bare: bare(1), engine: one.dispatch }, options);
  const triple = await interleave({ bare: bare(3), engine: three.dispatch }, options);
  const idle = await interleave({ bare: bare(1), misses });
  const scale = await interleave({ few: three.dispatch, many: thirty.dispatch });

  const note = ({ engine, bare }) => `${engine.toFixed(2)} ms against ${bare.toFixed(2)} ms`;
  report(`${agent}: one hook, against a bare spawn`, single.engine / single.bare, { limit: 1.15, note: note(single) });
  report(`${agent}: three hooks, against bare spawns`, triple.engine / triple.bare, {
    limit: 1.15,
    note: note(triple),
  });
  const miss = idle.misses / MISSES_PER_ROUND;
  report(`${agent}: thirty hooks that miss, against one spawn`, (100 * miss) / idle.bare, {
    unit: "%",
    limit: 1,
    note: `${(miss * 1000).toFixed(1)} µs`,
  });
  report(`${agent}: thirty hooks, against three`, scale.many / scale.few, { limit: 10 });
}

async function leaks(agent) {
  const { dispatch } = await engineWith(agent, 1);
  const repeat = async (count) => {
    const lane = async () => {
      for (let done = 0; done < count / 2; done++) await dispatch();
    };
    await Promise.all([lane(), lane()]);
  };
  await repeat(1000);
  const before = await holdings();
  await repeat(DISPATCHES);
  const after = await holdings();
  const label = `${agent}: after ${DISPATCHES.toLocaleString("en")} dispatches,`;
  report(`${label} processes left`, after.processes - before.processes, { unit: "", limit: 0 });
  report(`${label} descriptors left`, after.descriptors - before.descriptors, { unit: "", limit: 0 });
  report(`${label} heap growth`, (after.heap - before.heap) / 1024, { unit: " KiB", limit: 512 });
}

async function holdings() {
  await new Promise((resolve) => setTimeout(resolve, 300));
  v8.setFlagsFromString("--expose-gc");
  vm.runInNewContext("gc")();
  return {
    processes: process.getActiveResourcesInfo().filter((kind) => kind === "ProcessWrap").length,
    descriptors: fs.readdirSync("/dev/fd").length,
    heap: process.memoryUsage().heapUsed,
  };
}
