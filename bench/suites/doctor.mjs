// `doctor` as a whole process: on a large configuration, and as the number of hooks grows.
// DOCTOR_CONFIG names a real Claude Code settings file to use instead of the made-up one.
import fs from "node:fs";
import { BIN, interleave, report, scratch } from "../measure.mjs";

/** The largest of 85 public configurations has this many. */
const LARGEST_REAL = 50;
const EVENTS = ["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "Stop"];
const SCRIPT = `#!/bin/sh\n${'if grep -q word "$HOME/list"; then\n  echo "Found." >&2\nfi\n'.repeat(20)}`;

export default async function doctor() {
  const real = process.env.DOCTOR_CONFIG;
  const { node } = scratch();
  const large = real ? doctorIn({ ".claude/settings.json": fs.readFileSync(real) }) : projectWith(LARGEST_REAL);
  const times = await interleave(
    { bare: () => node(["-e", "0"]), file: () => large(".claude/settings.json"), project: () => large() },
    { rounds: 15 },
  );
  const what = real ? "the file in DOCTOR_CONFIG" : `${LARGEST_REAL} hooks and their scripts`;
  report(`${what}, against node -e 0`, times.file / times.bare, { limit: 10 });
  report("the same with every other source, and Hookline's health", times.project / times.bare, { limit: 10 });

  const growth = await interleave({ few: projectWith(500), many: projectWith(5000) }, { rounds: 3, warmUp: 1 });
  report("5,000 hooks, against 500", growth.many / growth.few, { limit: 10 });
}

/** Each hook has a script of its own, and two mistakes. */
function projectWith(count) {
  const hooks = Object.fromEntries(EVENTS.map((event) => [event, []]));
  const scripts = {};
  for (let n = 0; n < count; n++) {
    const event = EVENTS[n % EVENTS.length];
    const handler = { type: "command", command: `sh $CLAUDE_PROJECT_DIR/hooks/${n}.sh`, timeout: 5000 };
    hooks[event].push({ matcher: event.endsWith("ToolUse") ? "Edit|Write|Bash" : undefined, hooks: [handler] });
    scripts[`hooks/${n}.sh`] = SCRIPT;
  }
  return doctorIn({ ".claude/settings.json": JSON.stringify({ hooks }, null, 2), ...scripts });
}

function doctorIn(files) {
  const { node, system } = scratch(files);
  return (...names) => node([BIN, "doctor", "--system-root", system, ...names], "", 1);
}
