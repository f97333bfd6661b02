// The other tests are only worth something if the drivers reach every event and grant no trust of their own.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { runClaudeCode } from "./drivers/claude-code.js";
import { listInCodex, runCodex } from "./drivers/codex.js";
import { COMPACT, SUMMARY } from "./drivers/session.js";

const EVENTS =
  "SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse SubagentStart SubagentStop PreCompact PostCompact Stop Interrupt SessionEnd".split(
    " ",
  );
const RECORDER = `payload=$(cat); printf '%s\\n' "$payload" >> fired.jsonl
case $payload in
  *PreToolUse*forbidden*) echo "Not that one." >&2; exit 2 ;;
  *SessionStart*) echo '{"systemMessage":"Hello, user."}' ;;
esac`;
const hooks = Object.fromEntries(
  EVENTS.map((event) => [event, [{ hooks: [{ type: "command", command: "sh record.sh" }] }]]),
);

describe.each([
  {
    file: ".codex/hooks.json",
    run: (box, options) => runCodex(box, { ...options, trust: true }),
  },
  {
    file: ".claude/settings.json",
    run: (box, options) => runClaudeCode(box, { ...options, allow: ["Write", "Bash(touch inner)"] }),
  },
])("$file", ({ file, run }) => {
  test("a session goes through the whole lifecycle", async () => {
    const box = sandbox({ [file]: { hooks }, "record.sh": RECORDER });
    const session = await run(box, {
      prompts: ["First.", COMPACT, "Second."],
      onAsk: "allow",
      steps: [
        { shell: "touch forbidden" },
        ({ text }) => ({ write: "seen.txt", content: `${text.includes("Not that one")}\n` }),
        { shell: "touch asked" },
        { subagent: "Help." },
        { say: "Finished." },
        { interrupt: true },
      ],
      subagentSteps: [{ shell: "touch inner" }],
    });
    const fired = box
      .read("fired.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).hook_event_name);
    expect(new Set(fired)).toEqual(new Set(EVENTS));
    expect(session.calls.map(({ blocked }) => blocked)).toEqual([true, false, false, false, false]);
    expect(session.calls.at(-1).inSubagent).toBe(true);
    expect(["forbidden", "asked", "inner"].map(box.exists)).toEqual([false, true, true]);
    expect(box.read("seen.txt")).toBe("true\n");
    expect(JSON.stringify(session.asked)).toContain("touch asked");
    expect(session.told).toContain(SUMMARY);
    expect(session.notices.join("\n")).toContain("Hello, user.");
  });
});

test.each([false, true])("Codex is left to trust nothing (exec: %s)", async (exec) => {
  const box = sandbox({ ".codex/hooks.json": { hooks }, "record.sh": RECORDER });
  const { turns } = await runCodex(box, { exec, steps: [{ shell: "touch forbidden" }] });
  expect(turns).toEqual(["completed"]);
  expect(["forbidden", "fired.jsonl"].map(box.exists)).toEqual([true, false]);
  expect(fs.existsSync(path.join(box.home, ".codex/config.toml"))).toBe(false);
  expect((await listInCodex(box)).hooks).toEqual([]);
});

test("Claude Code can search", async () => {
  const box = sandbox({ "notes.txt": "a needle" });
  const { calls } = await runClaudeCode(box, { steps: [{ tool: "Grep", input: { pattern: "needle" } }] });
  expect(calls[0].told).toContain("notes.txt");
});
