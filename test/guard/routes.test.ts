import { expect, onTestFinished, test } from "vitest";
import { guarded } from "../support/guard.js";
import { CASE_FILES, casesIn, placed } from "../support/guard-cases.js";
import { startResident } from "../support/resident.mjs";
import { BIN } from "../support/sandbox.js";

/** Each refusal has an id of its own for `hookline allow`. */
const comparable = (answer: object) => JSON.stringify(answer).replace(/hookline allow \w+/g, "hookline allow");

// The two routes are also two different builds of the same source.
test.for(CASE_FILES)("both routes give each call in %s the same answer", { timeout: 600_000 }, async (file) => {
  const box = await guarded();
  const servers = {};
  for (const agent of ["codex", "claude-code"]) {
    servers[agent] = await startResident(BIN, agent, { cwd: box.project, env: box.env });
    onTestFinished(() => void servers[agent].child.kill("SIGKILL"));
  }
  const wrong = [];
  for (const { id, tool, input, expect: label } of casesIn(file)) {
    const agent = tool === "apply_patch" ? "codex" : "claude-code";
    const payload = {
      hook_event_name: "PreToolUse",
      session_id: "session",
      cwd: box.project,
      tool_name: tool,
      tool_input: JSON.parse(placed(JSON.stringify(input), box)),
    };
    const [{ answer }, resident] = await Promise.all([box.hook(agent, payload), servers[agent].hook(payload)]);
    const decision = answer.hookSpecificOutput?.permissionDecision ?? "allow";
    if (comparable(answer) !== comparable(resident) || decision !== label) wrong.push({ id, answer, resident });
  }
  expect(wrong).toEqual([]);
});
