// Where a verdict depends on git or on a listing, and that does not give the whole answer.
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { guarded } from "../support/guard.js";
import { trustPolicy } from "../support/policy.js";

const commitIn = (box, folder: string) => {
  box.git("-C", folder, "init", "-q");
  box.git("-C", folder, "add", "-A");
  box.git("-C", folder, "commit", "-qm", "Start");
};

test("when git cannot tell, the guard asks, unless the history has saved the files", async () => {
  const box = await guarded("");
  box.write({ ".git/index": "damaged" });
  expect(await box.shell("rm -rf src")).toMatchObject({
    decision: "ask",
    reason: expect.stringMatching(/guard\.unsure.*`src`.*git status/),
  });
  expect(await box.outcome("rm -rf build")).toBe("pass");

  const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "rm -rf src" } };
  const { answer } = await box.hook("claude-code", call);
  expect(answer.hookSpecificOutput?.permissionDecision).toBeUndefined();
  expect(answer.systemMessage).toContain("hookline undo");
  await trustPolicy(box, "[history]\nenabled = false");
  expect((await box.hook("claude-code", call)).answer.hookSpecificOutput.permissionDecision).toBe("ask");
}, 60_000);

test("a search is followed through a large tree, and what it has not reached is in doubt", async () => {
  const box = await guarded('[guard]\nread_only = ["profile/notes/"]');
  fs.mkdirSync(path.join(box.project, "assets"));
  for (let at = 0; at < 5100; at++) fs.writeFileSync(path.join(box.project, `assets/${at}.png`), "");
  const expected = {
    "find . -name '*.md' -exec sed -i s/a/b/ {} +": "path.read-only",
    "find . -name '*.ts' -delete": "delete.uncommitted",
    "find . -name '*.pyc' -delete": "pass",
    "find . -name '*.png' -exec sed -i s/a/b/ {} +": "guard.unsure",
    "find assets -name '*.png' -exec sed -i s/a/b/ {} +": "pass",
    "grep -rl milk . | xargs sed -i s/a/b/": "guard.unsure",
    "find . -name '*.png' | xargs wc -c": "pass",
  };
  expect(await box.outcomes(expected)).toEqual(expected);
}, 60_000);

test("work in a submodule or an inner worktree counts", async () => {
  const box = await guarded("", { ".gitignore": "trees\n" });
  box.write({ "mods/lib/a": "1", ".gitmodules": '[submodule "lib"]\n\tpath = mods/lib\n\tignore = dirty\n' });
  commitIn(box, "mods/lib");
  box.git("add", "mods", ".gitmodules");
  box.git("commit", "-qm", "Add a submodule");
  box.git("worktree", "add", "-q", "trees/one");
  for (const secret of [".env", ".env.local", "certs"])
    fs.rmSync(path.join(box.project, "trees/one", secret), { recursive: true });
  const commands = ["rm -rf mods/lib", "rm -rf mods", "rm -rf trees/one", "rm -rf trees", "git submodule update -f"];
  const outcomes = async () =>
    Object.values(await box.outcomes(Object.fromEntries(commands.map((each) => [each, ""]))));
  expect(await outcomes()).toEqual(commands.map(() => "pass"));
  box.write({ "mods/lib/a": "2", "trees/one/docs/guide.md": "work" });
  expect(await outcomes()).toEqual([...Array(4).fill("delete.uncommitted"), "git.discard"]);
  expect(await box.outcome("git submodule update -f -- docs")).toBe("pass");
}, 60_000);

test("a store is known by the .git file that points at it", async () => {
  const box = await guarded("");
  fs.renameSync(path.join(box.project, ".git"), path.join(box.project, ".bare"));
  box.write({ ".git": "gitdir: ./.bare\n" });
  const expected = {
    "rm -rf .bare": "delete.project",
    "rm .bare/HEAD": "delete.project",
    "echo > .bare/packed-refs": "git.history",
    "rm .bare/index.lock": "pass",
  };
  expect(await box.outcomes(expected)).toEqual(expected);
}, 60_000);

test("where the disk ignores case, so do the store and the places of credentials", async () => {
  const box = await guarded("");
  const { platform } = process;
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
  Object.defineProperty(process, "platform", { value: "darwin" });
  const expected = {
    "rm -rf .GIT": "delete.project",
    "cat ~/.AWS/credentials": "path.secret",
    "cat ~/.NPMRC": "path.secret",
  };
  expect(await box.outcomes(expected)).toEqual(expected);
});

test("wherever the time runs out, a harmful script does not pass", async () => {
  const box = await guarded("");
  box.write({ "a.sh": "echo a\nsh b.sh\n", "b.sh": "echo b\ngit reset --hard\n" });
  const outcomes: string[] = [];
  for (let last = 1; outcomes.at(-1) !== "git.reset-hard" && last < 200; last++) {
    let readings = 0;
    box.clock.now = () => (readings++ < last ? 0 : 11_000);
    outcomes.push(await box.outcome("sh a.sh"));
  }
  expect([...new Set(outcomes)].filter((each) => each !== "guard.limit")).toEqual(["guard.unsure", "git.reset-hard"]);
}, 60_000);

test("a command that may be an alias is asked about if git does not say", async () => {
  const box = await guarded("");
  expect(await box.outcome("mkdir new && cd new && git lfs install")).toBe("pass");
  box.write({ ".git/config": "[damaged" });
  const expected = { "git nuke": "guard.unsure", "git status": "pass" };
  expect(await box.outcomes(expected)).toEqual(expected);
});

test("a pattern that takes too long may match any line", async () => {
  const box = await guarded("");
  box.write({ "api/.env": `A_TOKEN=${"a1".repeat(30)}\n` });
  expect(await box.outcome("grep -rE '(.*.*)*#|A_TOKEN' api")).toBe("secret.search");
});
