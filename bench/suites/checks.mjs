// What checks and the gate add to a tool call, and what it costs to look for changes in 5,000 files.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { BIN, interleave, report, scratch } from "../measure.mjs";

const POLICY = `
[[after_edit]]
run = "echo found {files}; exit 1"
[[before_command]]
match = "git commit"
run = "true {files}"
[[before_stop]]
run = "false"
`;
const SHELL = { tool_name: "Bash", tool_input: { command: "git status | head" } };

export default async function checks() {
  const [off, on] = [projectWith("", 1), projectWith(POLICY, 5000)];
  const calls = await interleave({
    off: () => off.send("PreToolUse", SHELL),
    on: () => on.send("PreToolUse", SHELL),
  });
  report("a guarded call with checks and the gate, against none", calls.on / calls.off, { limit: 1.1 });

  on.send("UserPromptSubmit", { prompt: "Go." });
  const looks = await interleave(
    { bare: () => on.node(["-e", "0"]), after: () => on.send("PostToolUse", SHELL), stop: () => on.send("Stop") },
    { rounds: 20 },
  );
  report("after a command that changed nothing, against node -e 0", looks.after / looks.bare);
  report("a stop with nothing to check, against node -e 0", looks.stop / looks.bare);

  fs.writeFileSync(path.join(on.project, "0/0.txt"), "changed");
  const replies = on.send("PostToolUse", SHELL) + on.send("Stop");
  if (!/found \.\/0\/0\.txt.*"block"/s.test(replies)) throw new Error(`the checks were not on: ${replies}`);
}

function projectWith(policy, count) {
  const names = Array.from({ length: count }, (_, at) => `${at % 100}/${at}.txt`);
  const { project, home, env, node } = scratch(Object.fromEntries(names.map((name) => [name, "text"])));
  const identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"];
  execFileSync("git", ["add", "."], { cwd: project, env });
  execFileSync("git", [...identity, "commit", "-qm", "Start"], { cwd: project, env });
  fs.mkdirSync(path.join(home, ".config/hookline"), { recursive: true });
  fs.writeFileSync(path.join(home, ".config/hookline/hookline.toml"), policy);
  const send = (hook_event_name, fields) =>
    node(
      [BIN, "hook", "--agent", "codex"],
      JSON.stringify({ hook_event_name, session_id: "s", cwd: project, ...fields }),
    );
  return { project, node, send };
}
