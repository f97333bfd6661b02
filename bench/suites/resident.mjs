// The resident server: time per decision, and memory over a long life. Linux only, since it reads /proc.
// BENCH_COMMANDS names a file of `{"command": …}` lines to use instead of the guard's test cases. None is run.
// In them, /project stands for the project.
import fs from "node:fs";
import { startResident } from "../../test/support/resident.mjs";
import { BIN, percentile, report, scratch } from "../measure.mjs";

const CALLS = 100_000;
const DAMAGED_EVERY = 50;
/** Node's own start is timed among the calls, so that a busy machine slows both alike. */
const START_EVERY = 100;

export default async function () {
  if (process.platform !== "linux") return console.log("  skipped: it needs Linux");
  const box = scratch({ "hookline.toml": '[guard]\nread_only = ["profile/"]\n', "profile/me.md": "" });
  const commands = readCommands().map((command) => command.replace(/(?<![\w./-])\/project\b/g, box.project));
  box.node([BIN, "trust", "--yes", "--system-root", box.system]);
  const server = await startResident(BIN, "codex", { cwd: box.project, env: box.env });
  const call = (command, at) =>
    server.hook({
      hook_event_name: "PreToolUse",
      session_id: "bench",
      cwd: box.project,
      tool_name: "Bash",
      tool_input: { command },
      tool_use_id: `call-${at}`,
    });

  const [times, starts] = [[], []];
  for (const [at, command] of commands.entries()) {
    times.push(await timed(() => call(command, at)));
    if (at % START_EVERY === 0) starts.push(await timed(() => box.node(["-e", "0"])));
  }
  const node = percentile(starts, 0.5);
  report("node -e 0", node, { unit: " ms" });
  const log = JSON.parse(box.node([BIN, "log", "--json", "--limit", String(commands.length)]));
  const decisions = log.entries.map(({ durationMs }) => durationMs);
  for (const [name, values, share, limit] of [
    ["decision, median", decisions, 0.5],
    ["decision, 99th percentile", decisions, 0.99, 1 / 15],
    ["round trip, median", times, 0.5],
    ["round trip, 99th percentile", times, 0.99],
  ]) {
    const time = percentile(values, share);
    report(`${name} of ${values.length} commands`, time / node, { limit, note: `${time.toFixed(2)} ms` });
  }

  const sizes = [];
  for (let at = 1; at <= CALLS; at++) {
    if (at % DAMAGED_EVERY === 0) await server.exchange((id) => `{"jsonrpc":"2.0","id":${id},"method":"tools/ca`);
    else await call(`${commands[at % commands.length]}\n# ${at}`, at);
    if (at % 1000 === 0) sizes.push(megabytesOf(server.child.pid));
  }
  if (!JSON.stringify(await call("git reset --hard", 0)).includes('"deny"'))
    throw new Error("It has stopped guarding.");
  report(`most memory held over ${CALLS} calls`, Math.max(...sizes), { unit: " MB", limit: 80 });
  report(
    "memory in the last quarter, against the third",
    Math.max(...sizes.slice(75)) / Math.max(...sizes.slice(50, 75)),
    {
      limit: 1.03,
    },
  );
  server.child.stdin.end();
  await server.closed;
}

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

function readCommands() {
  const file = process.env.BENCH_COMMANDS ?? new URL("../../test/fixtures/guard-cases.jsonl", import.meta.url);
  const rows = fs
    .readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return rows.flatMap((row) => row.command ?? (row.tool === "Bash" ? row.input.command : []));
}

function megabytesOf(pid) {
  return (Number(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1]) * 1024) / 1e6;
}
