// What the table in docs/agents.md says of each agent, tried in that agent. Codex and Claude Code have tests by subject.
import { describe, expect } from "vitest";
import { supportOf } from "../../src/install/limits.js";
import { canRun, DRIVERS } from "./drivers/agents.js";
import { installedProject } from "./installed.js";
import { longTail } from "./long-tail.js";

const EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"];

const specific = (hookEventName: string, fields: object) => ({ hookSpecificOutput: { hookEventName, ...fields } });

describe.each(["opencode", "dsh", "openclaw", "gemini", "copilot", "pi", "qwen"].filter(canRun))("%s", (agent) => {
  const run = DRIVERS[agent];
  const can = (ability) => supportOf(agent, ability).level !== "no";

  function answering(events: string[], answerTo: (event: string) => object) {
    const policy = events.map((event) => `[[hook]]\nevent = "${event}"\ncommand = "cat ${event}.json"\n`).join("");
    const answers = Object.fromEntries(events.map((event) => [`${event}.json`, answerTo(event)]));
    return installedProject({ "hookline.toml": policy, ...answers }, { agent });
  }

  longTail("a changed call is made or, where that cannot be, refused with what to send", async () => {
    const updatedInput = { command: "touch changed", description: "Make a file." };
    const box = await answering(["PreToolUse"], (event) => specific(event, { updatedInput }));
    const { calls } = await run(box, { steps: [{ shell: "touch original" }] });
    expect(["original", "changed"].map(box.exists)).toEqual([false, can("rewrite")]);
    expect(calls[0].told.includes("Repeat the call")).toBe(!can("rewrite"));
  });

  longTail("a refused prompt does not reach the model", async () => {
    const box = await answering(["UserPromptSubmit"], () => ({
      decision: "block",
      reason: "Hookline's test says no.",
    }));
    const { requests, notices } = await run(box, { prompts: ["Hello, zebrafish."] });
    expect(requests.filter(({ kind }) => kind === "main")).toEqual([]);
    expect(notices.join().includes("test says no")).toBe(agent !== "qwen");
  });

  longTail("a hook's message at any event reaches the user", async () => {
    const box = await answering(EVENTS, (event) => ({ systemMessage: `Said at ${event}.` }));
    const { notices } = await run(box, { steps: [{ shell: "touch made" }] });
    expect(EVENTS.filter((event) => !notices.join().includes(`Said at ${event}.`))).toEqual([]);
  });

  longTail("a hook's context at any event before the stop reaches the model", async () => {
    const events = EVENTS.slice(0, -1);
    const box = await answering(events, (event) => specific(event, { additionalContext: `Told at ${event}.` }));
    const { told } = await run(box, { steps: [{ shell: "touch made" }] });
    expect(events.filter((event) => !told.includes(`Told at ${event}.`))).toEqual([]);
  });

  // OpenClaw cannot be sent back from a turn that has changed something.
  if (agent !== "openclaw")
    longTail("a turn is sent back for as long as it makes progress", async () => {
      const box = await installedProject({ "hookline.toml": '[[before_stop]]\nrun = "test -e three"\n' }, { agent });
      const steps = ["one", "two", "three"].flatMap((name) => [{ shell: `touch ${name}` }, { say: `Made ${name}.` }]);
      await run(box, { steps });
      expect(box.exists("three")).toBe(true);
    });

  longTail("a stop brings the last reply alone, and a rule in the prompt is noted", async () => {
    const policy = '[memory]\n[[hook]]\nevent = "Stop"\ncommand = "cat > ../stop"\n';
    const box = await installedProject({ "hookline.toml": policy }, { agent });
    const steps = [[{ say: "I will look." }, { shell: "touch made" }], { say: "It failed." }];
    await run(box, { prompts: ['From now on say "tabs" in Makefiles.'], steps });
    expect(JSON.parse(box.read("../stop")).last_assistant_message).toBe("It failed.");
    expect((await box.hookline(["recall"])).stdout).toContain('say "tabs" in Makefiles');
  });

  // Qwen Code announces it only in a terminal.
  if (can("failure") && agent !== "qwen")
    longTail("a turn that dies of an error brings a notification", async () => {
      const box = await installedProject({ "hookline.toml": '[notify]\ncommand = "cat > ../heard"\n' }, { agent });
      await run(box, { steps: Array(5).fill({ fail: 400 }) });
      const heard = () => (box.exists("../heard") ? box.read("../heard") : "");
      await expect.poll(heard, { timeout: 20_000 }).toMatch(/stopped with an error/);
    });
});
