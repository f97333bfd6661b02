import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { loadPolicy } from "../../src/features/policy.js";
import { listApproved } from "../../src/install/trust/approved.js";
import { trustFile } from "../../src/policy/trust.js";
import { type Sandbox, sandbox } from "../support/sandbox.js";
import { announce, commit, decisions, deny, placeIn, trust } from "./support.js";

const gate = (run: string) => `[[before_stop]]\nrun = "${run}"\n`;
const PROFILE = '[guard]\nread_only = ["profile/"]\n';

/** The state of the policy in a folder, and its gates, once an event has come from there. */
async function inForce(box: Sandbox, folder = ".") {
  await announce(box, "ls", folder);
  const { project, roots } = placeIn(box, folder);
  const { trust, before_stop } = loadPolicy(project, roots);
  return [trust, ...before_stop.map(({ run }) => run)];
}

async function approve(box: Sandbox, policy: string, folder = ".") {
  box.write({ [`${folder}/hookline.toml`]: policy });
  commit(box, folder);
  await trust(box, folder);
}

test("each worktree keeps its own approved text, also while its file awaits trust", async () => {
  const box = sandbox();
  await approve(box, gate("main"));
  box.git("worktree", "add", "-q", "../w", "-b", "feature");
  await approve(box, gate("feature"), "../w");
  box.write({ "hookline.toml": gate("draft") });
  expect([await inForce(box), await inForce(box, "../w")]).toEqual([
    ["changed", "main"],
    ["trusted", "feature"],
  ]);
  box.git("checkout", "-q", "--", ".");
  expect(await inForce(box)).toEqual(["trusted", "main"]);
  box.git("merge", "-q", "feature");
  expect(await inForce(box)).toEqual(["trusted", "feature"]);
  box.write({ "hookline.toml": "[broken" });
  expect(await inForce(box)).toEqual(["changed", "feature"]);
});

test("a text that is withdrawn awaits trust again", async () => {
  const box = sandbox();
  await approve(box, gate("old"));
  await approve(box, gate("new"));
  box.write({ "hookline.toml": gate("old") });
  const [, old] = await listApproved(placeIn(box));
  expect([old.inForce, await inForce(box)]).toEqual([true, ["trusted", "old"]]);
  expect((await box.hookline(["trust", "--withdraw", "nothing"])).code).toBe(1);
  expect((await box.hookline(["trust", "--withdraw", old.id])).stdout).toContain(`Withdrawn: ${old.id}`);
  expect(await inForce(box)).toEqual(["changed", "new"]);
  await box.hookline(["trust", "--withdraw", "all"]);
  expect(await inForce(box)).toEqual(["new"]);
});

test("the agent is asked about before it goes back to an older, looser policy", async () => {
  const box = sandbox({ "src/a": "" });
  await approve(box, "");
  await approve(box, deny("a") + deny("b"));
  box.git("branch", "stricter");
  await approve(box, "[notify]");
  box.git("branch", "loose");
  box.git("worktree", "add", "-q", "--detach", "../w");
  await approve(box, deny("a"));
  box.git("branch", "same");
  const expected = {
    "git checkout loose": "ask",
    "git switch -c x loose": "ask",
    "git checkout HEAD~1": "ask",
    "git revert HEAD": "ask",
    "git rebase --onto loose HEAD": "ask",
    "git bisect start HEAD loose -- src": "ask",
    "gh pr checkout 7": "ask",
    "git rebase loose": "pass",
    "git bisect start HEAD same": "pass",
    "gh pr view 7": "pass",
    "cd ../w": "ask",
    "git worktree add -b x ../x loose && cd ../x": "ask",
    "git worktree add -b x ../x && cd ../x": "pass",
    "git worktree add ../x loose": "pass",
    "git checkout stricter": "pass",
    "git checkout same": "pass",
    "git switch -c x": "pass",
    "git stash": "pass",
    "cd src": "pass",
  };
  expect(await decisions(box, expected)).toEqual(expected);
  expect((await announce(box, "git checkout loose")).reason).toContain('drops the deny rule for "a"');
});

test.each([
  ["a new clone", "../origin", ["trusted", "sh check"]],
  ["a fork", "../fork", ["new"]],
  ["another repository", "../other", ["new"]],
])("%s at a trusted path: %s gives %j", async (_name, source, expected) => {
  const box = sandbox({ "hookline.toml": gate("sh check"), "../other/hookline.toml": gate("sh check") });
  commit(box);
  box.git("init", "-q", "../other");
  commit(box, "../other");
  for (const name of ["origin", "fork"]) box.git("clone", "-q", ".", `../${name}`);
  box.git("remote", "add", "origin", path.join(box.root, "origin"));
  await trust(box);
  box.git("clone", "-q", path.resolve(box.project, source), "../next");
  fs.rmSync(box.project, { recursive: true });
  fs.renameSync(path.join(box.root, "next"), box.project);
  expect(await inForce(box)).toEqual(expected);
});

test("a record that names no repository holds, and is tied to the first that uses it", async () => {
  const box = sandbox({ "hookline.toml": gate("check") });
  const { project, roots } = placeIn(box);
  const record = {
    version: 1,
    project: box.project,
    policy: gate("check"),
    files: { a: "{}" },
    trustedAt: "2026-01-01T00:00:00.000Z",
  };
  box.write({ [trustFile(project, roots)]: record });
  expect(await inForce(box)).toEqual(["trusted", "check"]);
  expect(JSON.parse(box.read(trustFile(project, roots)))).toEqual({ ...record, identity: expect.any(Object) });
  box.git("init", "-q", "../next");
  fs.rmSync(box.project, { recursive: true });
  fs.renameSync(path.join(box.root, "next"), box.project);
  expect(await inForce(box)).toEqual(["none"]);
});

const TYPOS = [
  `${PROFILE}[[after_edit]`,
  PROFILE.replace("only", "onyl"),
  PROFILE.replace("guard", "gaurd"),
  `${PROFILE}secret = 1`,
];

test.each(TYPOS)("a protection that was never trusted outlasts the typo in %j, until that is mended", async (typo) => {
  const box = sandbox();
  await approve(box, "# Nothing yet.");
  box.write({ "hookline.toml": PROFILE });
  await announce(box, "ls");
  box.write({ "hookline.toml": typo });
  for (const _again of [1, 2])
    expect(await announce(box, "touch profile/a")).toMatchObject({
      reason: expect.stringContaining("path.read-only"),
      toUser: expect.stringContaining("stays protected"),
    });
  box.write({ "hookline.toml": "[guard]" });
  expect((await announce(box, "touch profile/a")).decision).toBeUndefined();
});

test("a misspelt key does not pass for an older approval, nor drop a protection of the user's own", async () => {
  const box = sandbox({ "../home/.config/hookline/hookline.toml": PROFILE });
  await approve(box, "# Nothing yet.");
  await approve(box, deny("a"));
  await announce(box, "ls");
  box.write({
    "hookline.toml": deny("a").replace("guard", "gaurd"),
    "../home/.config/hookline/hookline.toml": TYPOS[1],
  });
  expect(await decisions(box, { a: "", "touch profile/a": "" })).toEqual({ a: "deny", "touch profile/a": "deny" });
});

test("a misspelt key cannot be trusted where a protection would go with it", async () => {
  const box = sandbox();
  await approve(box, '[guard]\nread_only = ["a/"]\n');
  box.write({ "hookline.toml": '[guard]\nreadonly = ["a/"]\n' });
  await expect(trust(box)).rejects.toThrow('the nearest known key is "read_only"');
  expect((await announce(box, "touch a/x")).decision).toBe("deny");
  // A key of a later release is trusted, and does not then stand in the way of a loosening that is meant.
  await approve(box, '[guard]\nlater = 1\nread_only = ["a/", "b/"]\n');
  await approve(box, "[guard]\nlater = 1\n");
  expect((await announce(box, "touch a/x")).decision).toBeUndefined();
});
