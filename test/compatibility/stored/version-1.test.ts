import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { shellCall } from "../../support/sandbox.js";
import { readTree } from "../../support/tree.js";
import { restored, VERSION_1 } from "./fixture.js";
import {
  backgroundJobs,
  CODEX_HOOKS,
  DECISION,
  finished,
  GRANTED,
  NOTE,
  PINNED,
  prompt,
  REFUSED,
  REPLY,
  REQUEST,
  send,
  start,
  stop,
  succeed,
} from "./history.js";

test("the fixture names no folder of the machine that wrote it", () => {
  const text = Object.values(readTree(VERSION_1)).join("\n");
  expect(text).toContain("%ROOT%/project");
  expect(text).not.toMatch(/(?<![\w%.~])\/(?:tmp|home|Users|var|private|usr|opt)\//);
});

// The fixture holds POSIX paths, modes and commands.
describe.skipIf(process.platform === "win32")("what version 1 stored", () => {
  test("the policy and the hooks are still trusted, and no key is unknown", async () => {
    const box = restored();
    const review = JSON.parse(await succeed(box, "trust", "--json"));
    expect(review).toMatchObject({ trusted: true, hookFiles: [], hooks: [], entries: [], warnings: [] });
    expect(review.policy).toBeUndefined();
    expect(JSON.parse(await succeed(box, "explain", "--json", "ls")).warnings).toEqual([]);
  });

  test("the user's policy, the checks and the trusted hook file apply", async () => {
    const box = restored();
    expect(await send(box, "new", shellCall("rm -r vendor"))).toContain("path.read-only");
    expect(await send(box, "new", shellCall("git commit -m Draft"))).toContain("Unlinted");
    expect(await send(box, "new", shellCall("echo curl"))).toContain("No curl.");
  });

  test("the trusted copies apply when their files are emptied or broken", async () => {
    const box = restored();
    box.write({ "hookline.toml": "", ".claude/settings.json": "{" });
    expect(await send(box, "new", shellCall("git commit -m Draft"))).toContain("Unlinted");
    expect(await send(box, "new", shellCall("echo curl"))).toContain("No curl.");
  });

  test("the consent to Claude Code's hooks lets `run` start them", async () => {
    const input = JSON.stringify(shellCall("echo curl"));
    const { stdout } = await restored().hookline(["run", "--agent", "claude-code", "--json"], { input });
    expect(JSON.parse(stdout)).toMatchObject({ blocked: true, withheld: [] });
  });

  test("the scenario files pass through the installed entries and the hook module", async () => {
    const report = JSON.parse(await succeed(restored(), "test", "--agent", "codex", "--json"));
    expect(report).toMatchObject({ passed: 3, failed: 0, skipped: 0 });
  });

  test("the installation has not drifted, and its receipt lets `uninstall` restore the file", async () => {
    const box = restored();
    await succeed(box, "install", "--check");
    await succeed(box, "uninstall");
    expect(box.read(".codex/hooks.json")).toBe(CODEX_HOOKS);
  });

  test("`log` gives every entry whole", async () => {
    const box = restored();
    const lines = box.read(box.fileLike(/\/log\//)).split("\n");
    const { entries } = JSON.parse(await succeed(box, "log", "--json"));
    expect(entries).toHaveLength(10);
    expect(entries).toEqual(lines.filter(Boolean).map((line) => JSON.parse(line)));
    expect((await succeed(box, "log")).match(/To let it through once: hookline allow \w{8}/g)).toHaveLength(2);
  });

  test("`recall` finds the notes and the saved work", async () => {
    const box = restored();
    const recall = async (...words: string[]) => JSON.parse(await succeed(box, "recall", "--json", ...words));
    const time = expect.stringMatching(/^\d{4}-.*Z$/);
    expect(await recall()).toMatchObject({
      notes: [
        { text: PINNED, pinned: true, time },
        { text: NOTE, pinned: false, time },
        { text: DECISION, pinned: false, time },
      ],
      warnings: [],
    });
    expect((await recall("figures")).notes.map(({ text }: { text: string }) => text).sort()).toEqual([
      `open: ${REPLY}`,
      `progress: ${REPLY}`,
    ]);
  });

  test("a compacted conversation gets back its saved work, and the message that waited", async () => {
    const reply = await send(restored(), "work", { ...start, source: "compact" });
    for (const text of [PINNED, `Last request: ${REQUEST}`, `Open: ${REPLY}`, `Decision: ${DECISION}`, "Misspelt"])
      expect(reply).toContain(text);
  });

  test("a conversation is not told a note twice", async () => {
    const box = restored();
    const question = prompt("When is the staging database reset?");
    expect(await send(box, "work", question)).not.toContain(NOTE);
    expect(await send(box, "new", question)).toContain(NOTE);
  });

  test("the handover key still carries a note out of a sandbox", async () => {
    const box = restored();
    const output = `hookline-note ${box.read(box.fileLike(/\/handover\//))} {"text":"A note.","pin":false}`;
    expect(await send(box, "calls", finished("hookline remember 'A note.'", output))).toContain("stored the note");
  });

  test("a refusal can be lifted, and an allowance is good for one call", async () => {
    const box = restored();
    expect(await send(box, "calls", shellCall(GRANTED))).not.toContain('"deny"');
    expect(await send(box, "calls", shellCall(GRANTED))).toContain('"deny"');
    expect(await succeed(box, "allow", box.refusedId)).toContain(REFUSED);
    expect(await send(box, "calls", shellCall(REFUSED))).not.toContain('"deny"');
  });

  test("the gate knows its count", async () => {
    const box = restored();
    box.write({ "draft.txt": "Another draft.\n" });
    expect(await send(box, "work", stop("Done."))).toContain("retry 2 of 3");
  });

  test("the judge is given the stored request, and the turn's start decides on a notification", async () => {
    const box = restored();
    box.write({ "report.md": "The report.\n" });
    expect(await send(box, "work", stop("Done."))).not.toContain('"block"');
    expect(box.read("../home/judged")).toContain(REQUEST);
    await backgroundJobs(box, 2);
    expect(box.read("../home/notified")).toContain("Done.");
  });

  test("only the files that a call changed are checked", async () => {
    const box = restored();
    box.write({ "other.txt": "More.\n" });
    expect(await send(box, "work", finished("touch other.txt"))).toContain('Unformatted ./other.txt"');
    await backgroundJobs(box, 2);
    const queues = fs.readdirSync(path.dirname(box.fileLike(/\/queue-/))).filter((name) => name.startsWith("queue-"));
    expect(queues, "the stored queue is the one in use").toHaveLength(1);
  });

  test("the hooks' stored count goes towards their cap", async () => {
    const box = restored();
    for (let count = 2; count <= 8; count++)
      expect(await send(box, "hooks", stop("Unsure."))).toContain('"reason":"Be sure.');
    expect(await send(box, "hooks", stop("Unsure."))).toContain("sent this turn back 8 times");
  });
});
