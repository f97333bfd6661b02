import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { MODEL_KEY, scriptedModel } from "../support/model.js";
import { CHECKOUT, type Sandbox, sandbox } from "../support/sandbox.js";

async function runAgent(box: Sandbox, args: string[], options = {}) {
  const { code, stdout, stderr } = await box.run(
    process.execPath,
    [path.join(CHECKOUT, "examples/agent/agent.mjs"), ...args],
    options,
  );
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return stdout;
}

const TOUR = [
  "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop",
  "UserPromptSubmit PreToolUse PermissionRequest PostToolUse Stop",
  "UserPromptSubmit PreToolUse SubagentStart PreToolUse PostToolUse SubagentStop PostToolUse Stop",
  "PreCompact PostCompact",
  "SessionStart UserPromptSubmit Interrupt SessionEnd",
].flatMap((turn) => turn.split(" "));

describe.each([".codex/hooks.json", ".claude/settings.json"])("with %s", (file) => {
  const recorder = { type: "command", command: `printf '%s\\n' "$(cat)" >> fired.jsonl`, timeout: 3 };
  const hooks = Object.fromEntries(TOUR.map((event) => [event, [{ hooks: [recorder] }]]));

  test("the tour goes through the whole lifecycle", async () => {
    const box = sandbox({ [file]: { hooks } });
    expect(await runAgent(box, ["--trust", "--yes"])).toContain(`completed: I was told: ${process.version}`);
    const payloads = box
      .read("fired.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(payloads.map(({ hook_event_name }) => hook_event_name)).toEqual(TOUR);
    expect(new Set(payloads.map(({ session_id }) => session_id)).size).toBe(1);
  });

  test("an untrusted project's hooks do not run", async () => {
    const box = sandbox({ [file]: { hooks } });
    expect(await runAgent(box, ["run echo hi"])).toContain("await review");
    expect(box.exists("fired.jsonl")).toBe(false);
  });
});

test("it talks to a real provider when it is given a model and a key", async () => {
  const { url, requests } = await scriptedModel(["Hello."]);
  const env = { ANTHROPIC_BASE_URL: `${url}/v1`, ANTHROPIC_API_KEY: MODEL_KEY };
  expect(await runAgent(sandbox(), ["--model", "claude-haiku-4-5", "Hi."], { env })).toContain("completed: Hello.");
  expect(requests[0].headers["x-api-key"]).toBe(MODEL_KEY);
});

describe("the example hooks for Codex", () => {
  function project() {
    const box = sandbox({ "src/notes.txt": "committed" }, { name: "my project" });
    fs.cpSync(path.join(CHECKOUT, "examples/codex-hooks"), path.join(box.project, ".codex"), { recursive: true });
    for (const notifier of ["notify-send", "osascript"]) {
      fs.writeFileSync(path.join(box.bin, notifier), '#!/bin/sh\necho "$@" > "$HOME/notified"\n', { mode: 0o755 });
    }
    box.git("add", ".");
    box.git("commit", "-qm", "First");
    return box;
  }
  const run = (box, command) =>
    runAgent(box, ["--agent", "codex", "--trust", "--yes", `run ${command}`], { cwd: "src" });

  test("a command that loses work is refused", async () => {
    const box = project();
    box.write({ "src/notes.txt": "uncommitted" });
    expect(await run(box, "git reset --hard")).toContain("discards uncommitted work");
    expect(box.read("src/notes.txt")).toBe("uncommitted");
  });

  test("staged files are formatted before a commit", async () => {
    const box = project();
    box.write({ "my data.json": '{"a":1}' });
    box.git("add", ".");
    await run(box, "git -c user.name=test -c user.email=test@example.invalid commit -m Second");
    expect(box.git("show", "HEAD:my data.json")).toBe('{\n  "a": 1\n}\n');
  });

  test("the end of the session is announced", async () => {
    const box = project();
    await run(box, "echo hi");
    expect(box.read(path.join(box.home, "notified"))).toContain("The session in src is over.");
  });
});
