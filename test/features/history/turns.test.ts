// Whose change it is, what other features are told, and the commands.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { commandProtocolOf } from "../../../src/agents/registry.js";
import {
  attachFact,
  changedInConversation,
  filesChangedBy,
  hasSaved,
  turnSoFar,
} from "../../../src/features/history/changes.js";
import { exclusively, lookAlone } from "../../../src/features/history/look.js";
import { hold } from "../../../src/features/history/tree/hold.js";
import { closeCall, keepCall, openCalls } from "../../../src/features/history/turns/open.js";
import { sessionFolder } from "../../../src/system/store/session.js";
import { exactTree } from "../../support/exact-tree.js";
import {
  bash,
  conversation,
  filesByTurn,
  history,
  project,
  savedCopies,
  siteOf,
  storeIn,
  undo,
} from "./conversation.js";

const FILES = { "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n" };
const RUNNING = [{ type: "subagent", status: "running" }];
const LARGE = "x".repeat(200_000);
const SMALL_FILES = { policy: "[history]\nmax_file_megabytes = 0.1\n" };

describe("whose change it is", () => {
  test("what the user changes between turns is nobody's, and within one it is uncertain", async () => {
    const box = project(FILES);
    const talk = conversation(box);
    await talk.turn("echo 1 > a.txt");
    box.write({ "b.txt": "between" });
    await talk.say();
    await talk.write("a.txt", "2");
    box.write({ "c.txt": "within" });
    await talk.program("true");
    await talk.stop();
    expect(await filesByTurn(box)).toEqual([["a.txt", "c.txt?"], ["a.txt"]]);
    expect(await undo(box)).toMatchObject({
      restored: ["a.txt"],
      skipped: [{ path: "c.txt", reason: expect.stringContaining("uncertain") }],
    });
  });

  test("an edit of the user's just before the agent's is what comes back, and one in between is not undone", async () => {
    const box = project(FILES);
    const talk = conversation(box);
    await talk.say();
    await talk.write("b.txt", "agent");
    box.write({ "a.txt": "user", "b.txt": "user" });
    await talk.write("a.txt", "agent");
    await talk.write("b.txt", "user and agent");
    expect(await undo(box)).toMatchObject({ restored: ["a.txt"], skipped: [{ path: "b.txt" }] });
    expect(box.read("a.txt")).toBe("user");
  });

  test("of two conversations, each has what it names or did alone, and the rest is uncertain in both", async () => {
    const box = project({ ...FILES, "d.txt": "d", "e.txt": "e" });
    const [one, two] = [conversation(box, "one"), conversation(box, "two")];
    await one.say();
    await two.say();
    const long = await one.start("Bash", { command: "./tool" });
    box.write({ "a.txt": "one" });
    await two.write("b.txt", "two");
    const short = await two.start("Bash", { command: "./format c.txt" });
    box.write({ "c.txt": "two", "d.txt": "either" });
    await short.end();
    await long.end();
    await two.program("echo two > e.txt");
    expect(await filesByTurn(box)).toEqual([
      ["b.txt", "c.txt", "d.txt?", "e.txt"],
      ["a.txt", "d.txt?"],
    ]);
  });

  test("edits whose ends wait for the lock together are each the turn's", async () => {
    const box = project(FILES);
    const talk = conversation(box);
    await talk.say();
    const edits = [];
    for (const file_path of Object.keys(FILES)) edits.push(await talk.start("Write", { file_path, content: "" }));
    for (const file of Object.keys(FILES)) box.write({ [file]: "changed" });
    const ends = await exclusively(storeIn(box), async () => {
      const waiting = edits.map(({ end }) => end());
      await sleep(200);
      return waiting;
    });
    await Promise.all(ends);
    expect(await filesByTurn(box)).toEqual([Object.keys(FILES)]);
  });

  test("an edit stays the turn's when another of that file begins while its end is looked at", async () => {
    const box = project(FILES);
    const [talk, store, file] = [conversation(box), storeIn(box), path.join(box.project, "a.txt")];
    await talk.say();
    await talk.start("Write", { file_path: file, content: "" });
    box.write({ "a.txt": "first" });
    const [call] = openCalls(store);
    await exclusively(store, async () => {
      const looking = lookAlone(store, { ending: [call] });
      keepCall(store, { ...call, key: "second", startedAt: Date.now() + 1, held: hold(call.named, store) });
      await looking;
    });
    closeCall(store, call.key);
    await talk.stop();
    expect(await filesByTurn(box)).toEqual([["a.txt"]]);
  });

  test("parallel calls in separate processes lose nothing", async () => {
    const box = project(FILES);
    const whole = exactTree(box.project);
    await conversation(box, "session").say();
    const calls = [...Object.keys(FILES), "new/d.txt"].map(async (file, at) => {
      const [tool_name, tool_input] =
        at === 0 ? ["Bash", { command: "./tool" }] : ["Write", { file_path: file, content: "" }];
      const call = { tool_name, tool_input, tool_use_id: file };
      const before = await box.hook("claude-code", { hook_event_name: "PreToolUse", ...call });
      box.write({ [file]: "changed" });
      return before.stdout + (await box.hook("claude-code", { hook_event_name: "PostToolUse", ...call })).stdout;
    });
    expect(await Promise.all(calls)).toEqual(["", "", "", ""]);
    await undo(box);
    expect(exactTree(box.project)).toEqual(whole);
  });

  test("a wake-up and a Stop's feedback continue the turn, and a subagent stays with its own", async () => {
    const box = project(FILES, { policy: '[[before_stop]]\nexists = ["done"]\n' });
    const [talk, helper] = [conversation(box), conversation(box, "one", { subagent: "s1" })];
    await talk.say("First.");
    await helper.write("a.txt", "helper");
    const { reason } = await talk.stop();
    await talk.say(`The hook says: ${reason}`);
    await talk.write("done", "yes");
    await talk.stop();
    await talk.say("<task-notification>\n<status>completed</status>\n</task-notification>");
    await talk.write("b.txt", "woken");
    await talk.stop(RUNNING);
    await talk.say("Second.");
    await helper.write("c.txt", "helper");
    expect(await filesByTurn(box)).toEqual([[], ["a.txt", "b.txt", "c.txt", "done"]]);
    expect((await history(box))[1].facts.map(({ summary }) => summary).slice(0, 2)).toEqual(["sent back", "passed"]);
  });

  test("an interrupted call can be undone at once, but the user's later edits are not put down to it", async () => {
    const box = project(FILES);
    const talk = conversation(box);
    await talk.say();
    await talk.start("Bash", { command: "./tool" });
    bash(box, "echo agent > a.txt");
    expect(await undo(box)).toMatchObject({ restored: ["a.txt"] });
    box.write({ "b.txt": "user" });
    await talk.say();
    expect((await filesByTurn(box)).at(-1)).toEqual(["a.txt", "b.txt?"]);
  });

  test("a turn that dies of an error has ended, and the user's later edits are nobody's", async () => {
    const box = project(FILES);
    const talk = conversation(box);
    await talk.say();
    await talk.program("echo agent > a.txt");
    await talk.send("StopFailure", { error: "rate_limit" });
    box.write({ "b.txt": "user" });
    expect(await filesByTurn(box)).toEqual([["a.txt"]]);
  });

  test("an installation without PostToolUse still has a history", async () => {
    const box = project(FILES);
    const whole = exactTree(box.project);
    const talk = conversation(box);
    await talk.say();
    for (const content of ["1", "2"]) {
      await talk.start("Write", { file_path: "a.txt", content });
      box.write({ "a.txt": content });
    }
    await talk.start("Bash", { command: "./tool" });
    bash(box, "rm b.txt");
    await talk.stop();
    await undo(box);
    expect(exactTree(box.project)).toEqual(whole);
  });

  test("what a check changes is part of the call", async () => {
    const box = project(FILES, { policy: '[[after_edit]]\nrun = "echo formatted >> {file}"\n' });
    const talk = conversation(box);
    await talk.say();
    await talk.write("a.txt", "new\n");
    await talk.stop();
    expect(box.read("a.txt")).toContain("formatted");
    expect(await undo(box)).toMatchObject({ restored: ["a.txt"], skipped: [] });
  });

  test.each([
    ["Write", { file_path: "../outside/deep/x.txt", content: "" }, "echo gone > ../outside/deep/x.txt"],
    ["Bash", { command: "mv ../outside/deep ../outside/moved" }, "mv ../outside/deep ../outside/moved"],
    ["Bash", { command: "echo gone > link" }, "echo gone > link"],
    ["Write", { file_path: ".git/info/exclude", content: "" }, "echo gone > .git/info/exclude"],
    ["mcp__files__tidy", {}, "rm a.txt"],
  ])("%s %j is undone", async (tool, input, effect) => {
    const box = project({ ...FILES, "../outside/deep/x.txt": "x" });
    bash(box, "ln -s ../outside/deep/x.txt link");
    const whole = exactTree(box.root, ["home"]);
    const { end } = await conversation(box).start(tool, input);
    bash(box, effect);
    await end();
    await undo(box);
    expect(exactTree(box.root, ["home"])).toEqual(whole);
  });
});

describe("before a call", () => {
  test.each([
    ["Read", { file_path: "a.txt" }, false],
    ["TodoWrite", {}, false],
    ["Bash", { command: "git status && cat a.txt | grep a | head -n 1 2>/dev/null" }, false],
    ["Bash", { command: "cd . && find . -name '*.txt' | xargs wc -l; sed -n 1p a.txt" }, false],
    ["Bash", { command: "./cat a.txt" }, true],
    ["Bash", { command: "rg --pre ./tool a" }, true],
    ["Bash", { command: 'eval "$(cat a.txt)"' }, true],
    ["Bash", { command: "find . -name '*.txt' -exec ./tool {} +" }, true],
    ["Bash", { command: "git stash" }, true],
    ["Bash", { command: "python3 -c 'import tidy'" }, true],
    ["Unheard", {}, true],
  ])("%s %j saves the project: %s", async (tool, input, saves) => {
    const box = project(FILES);
    await (await conversation(box).start(tool, input)).end();
    expect(fs.existsSync(storeIn(box).shared)).toBe(saves);
    expect(savedCopies(box)).toHaveLength(saves ? 3 : 0);
  });

  test.each([
    ["rm data/big", "ask"],
    ["rm -r data", "ask"],
    ["echo x > data/big", "ask"],
    ["mv a.txt data/big", "ask"],
    ["rm edited", "ask"],
    ["rm committed", undefined],
    ["echo x >> data/big", undefined],
    ["mv data/big there", undefined],
    ["hookline undo --yes", "ask"],
    ["hookline undo --dry-run", undefined],
    ["hookline forget never squash", "ask"],
    ["hookline recall forget", undefined],
  ])("%s gets %s", async (command, decision) => {
    const box = project(
      { ...FILES, committed: LARGE, edited: LARGE, "data/big": LARGE, ".gitignore": "data\n" },
      SMALL_FILES,
    );
    box.git("add", ".");
    box.write({ edited: `${LARGE}!` });
    expect((await conversation(box).start("Bash", { command })).decision).toBe(decision);
  });

  test("a gap is told once, and shown with each turn", async () => {
    const box = project({ big: LARGE }, SMALL_FILES);
    const told = [await conversation(box).turn("true"), await conversation(box, "two").turn("true")];
    expect(told.map(({ before }) => before.toUser)).toEqual([expect.stringContaining("big (not saved: larger"), ""]);
    expect((await history(box)).map(({ gaps }) => gaps.length)).toEqual([1, 1]);
  });

  test("switched off, it keeps nothing", async () => {
    const box = project(FILES, { policy: "[history]\nenabled = false\n" });
    await conversation(box).turn("rm a.txt");
    expect(fs.existsSync(storeIn(box).shared)).toBe(false);
    expect((await box.hookline(["undo"])).stdout).toContain("The history is off");
  });
});

test("a protected file that a program changed is reported once, with a command that restores it", async () => {
  const box = project({
    ...FILES,
    "docs/it's.md": "kept",
    ".env": "A=1",
    "hookline.toml": '[guard]\nread_only = ["docs"]\n',
  });
  const talk = conversation(box);
  await talk.say();
  const { after } = await talk.program("echo changed | tee docs/* a.txt; rm .env; echo new > fresh.key");
  for (const told of [after.toUser, after.toModel]) expect(told).toContain(".env (deleted), docs/it's.md (modified).");
  expect((await talk.stop()).toUser).not.toContain("read-only");
  bash(box, `${/hookline undo .*/.exec(after.toUser)[0]} --yes`);
  expect([".env", "docs/it's.md", "a.txt"].map(box.read)).toEqual(["A=1", "kept", "changed\n"]);
});

test("other features are told what a call and a turn changed, can attach a fact, and can ask what is saved", async () => {
  const box = project({ ...FILES, "data/big": LARGE, "src/d.txt": "d", "node_modules/e": "e" }, SMALL_FILES);
  const talk = conversation(box);
  await talk.say("Tidy up.");
  await talk.write("a.txt", "first");
  box.write({ "c.txt": "someone's" });
  await talk.program("echo second > a.txt; rm b.txt");
  const payload = {
    hook_event_name: "PostToolUse",
    session_id: "one",
    tool_name: "Bash",
    tool_input: { command: "" },
    tool_use_id: "1",
  };
  const event = (await commandProtocolOf("claude-code")).decode(payload, { cwd: box.project, env: box.env });
  const site = { ...siteOf(box), session: sessionFolder(siteOf(box).roots, event) };
  const told = (files) =>
    files.map((file) => [path.basename(file.path), file.change, file.isCertain, String(file.original())]);

  expect(told(filesChangedBy(event, site))).toEqual([
    ["a.txt", "modified", true, "first"],
    ["b.txt", "deleted", true, "b\n"],
  ]);
  expect(told(turnSoFar(event, site).files)).toEqual([
    ["a.txt", "modified", true, "a\n"],
    ["b.txt", "deleted", true, "b\n"],
    ["c.txt", "modified", false, "c\n"],
  ]);
  await talk.say("Next.");
  const changed = ["b.txt", "src/d.txt"].map((file) => changedInConversation(path.join(box.project, file), site));
  expect(changed).toEqual([true, false]);
  attachFact(event, site, { name: "weakened", summary: "A test was skipped.", needsAttention: true });
  expect((await box.hookline(["history"])).stdout).toContain("A test was skipped.");
  const answers = [];
  for (const file of ["src", "a.txt", "data", "node_modules/e", ".git/HEAD"])
    answers.push(await hasSaved([path.join(box.project, file)], site));
  expect(answers).toEqual([true, true, false, false, false]);
});

describe("the commands", () => {
  test("undo goes back turn by turn, by path or by id", async () => {
    const box = project(FILES);
    const talk = conversation(box);
    for (const script of ["echo 1 | tee a.txt b.txt", "echo 2 > a.txt", "true", "rm c.txt"]) await talk.turn(script);
    expect(await undo(box, { paths: ["b.txt"] })).toMatchObject({ restored: ["b.txt"] });
    const steps = [await undo(box), await undo(box), await undo(box), await undo(box)];
    expect(steps.map(({ restored }) => restored)).toEqual([["c.txt"], ["a.txt"], ["a.txt"], []]);
    expect(Object.keys(FILES).map(box.read)).toEqual(Object.values(FILES));
    await undo(box, { id: steps[0].id.slice(0, 5) });
    expect(box.exists("c.txt")).toBe(false);
    expect(await undo(box)).toMatchObject({ restored: ["c.txt"] });
  });

  test("undo shows its plan, and changes nothing until it is told to", async () => {
    const box = project(FILES);
    await conversation(box).turn("rm a.txt; touch $'new\\e[2J'", "Tidy up.");
    const damaged = exactTree(box.project);
    expect((await box.hookline(["undo", "--dry-run"])).stdout).toMatch(
      /"Tidy up\."\n {2}restore {2}a\.txt\n {2}remove {3}new\\u001b\[2J\n$/,
    );
    expect(await box.hookline(["undo"])).toMatchObject({ code: 1, stderr: expect.stringContaining("add --yes") });
    expect(await box.hookline(["undo", "nope"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no turn "nope"'),
    });
    expect(exactTree(box.project)).toEqual(damaged);
  });

  test("history shows a check's finding under its call, and paths from the project's root", async () => {
    const policy = '[guard]\nread_only = ["b.txt"]\n[[after_edit]]\nfiles = ["*.js"]\nrun = "node --check {file}"\n';
    const box = project(FILES, { policy });
    const talk = conversation(box);
    await talk.say();
    await talk.start("Write", { file_path: path.join(box.project, "b.txt"), content: "" });
    await talk.write("price.js", "const price = (1");
    await talk.stop();
    const { stdout } = await box.hookline(["history"]);
    expect(stdout).toContain("refused (path.read-only): b.txt\n");
    expect((await box.hookline(["history", stdout.slice(0, 8)])).stdout).toMatch(
      /Write: price\.js\n {4}Hookline checked "price\.js".* exited with code 1\.\n/,
    );
  });

  test("history tells what happened, shows a diff, and can be emptied", async () => {
    const box = project(FILES, { policy: '[[before_stop]]\nrun = "true"\n' });
    const talk = conversation(box);
    await talk.say("Mend the parser.");
    await talk.start("Bash", { command: "git push --force" });
    await talk.program(
      "printf 'x\\ny\\n' > a.txt; git add a.txt; git -c user.name=t -c user.email=t@example.invalid commit -qm Mend",
    );
    await talk.stop();
    const { stdout } = await box.hookline(["history"]);
    expect(stdout).toMatch(
      /^\w{8} .* claude-code {2}"Mend the parser\."\n {2}modified {2}a\.txt {2}\+2 -1\n {2}commit \w{10} {2}Mend\n {2}refused \(git\.force-push\): git push --force\n {2}gate: passed\n/,
    );
    expect((await box.hookline(["history", stdout.slice(0, 8)])).stdout).toContain(
      "+++ a.txt\n@@ -1,1 +1,2 @@\n-a\n+x\n+y\n",
    );
    expect((await box.hookline(["doctor"])).stdout).toContain("The history holds 1 of 5000 MB");
    expect((await box.hookline(["history", "--clear"])).code).toBe(1);
    await box.hookline(["history", "--clear", "--yes"]);
    expect(fs.existsSync(storeIn(box).shared)).toBe(false);
  });
});

test("an installation without PostToolUse is told once, passes --check, and gains the event by trust", async () => {
  const box = project();
  await box.hookline(["install", "--agent", "claude-code"]);
  for (const file of [".claude/settings.json", ".claude/settings.local.json"]) {
    const { PostToolUse: _ended, PostToolUseFailure: _failed, ...hooks } = JSON.parse(box.read(file)).hooks;
    box.write({ [file]: `${JSON.stringify({ hooks }, null, 2)}\n` });
  }
  const starts = [];
  for (const session of ["one", "two"]) starts.push((await conversation(box, session).send("SessionStart", {})).toUser);
  expect(starts).toEqual([expect.stringContaining("`hookline trust` adds it"), ""]);
  expect(await box.hookline(["install", "--check"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("PostToolUse"),
  });
  await box.hookline(["trust", "--yes"]);
  expect(box.read(".claude/settings.json")).toContain("PostToolUseFailure");
});
