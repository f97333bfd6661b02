// The ways in which the guard could be switched off, or left with nothing to protect.
import path from "node:path";
import { expect, test } from "vitest";
import { loadPolicy } from "../../src/features/policy.js";
import { guarded } from "../support/guard.js";
import { placeOf, trustPolicy } from "../support/policy.js";

const ENTRIES = { ".claude/settings.json": '{"hooks":"hookline hook --agent claude-code"}' };

test("git may not take the entries out of the working tree unasked", async () => {
  const box = await guarded("");
  box.git("branch", "before");
  box.git("update-ref", "refs/remotes/origin/theirs", "HEAD");
  box.write(ENTRIES);
  const untracked = {
    "git stash -u": "self.entries",
    "git -C src stash push --all -m wip": "self.entries",
    "git stash push -u -- .claude": "self.entries",
    "git stash -u -- src": "pass",
    "git stash -u -- . ':!.claude'": "pass",
    "git stash": "pass",
    "git stash pop": "pass",
    "git switch before": "pass",
  };
  expect(await box.outcomes(untracked)).toEqual(untracked);

  box.git("add", ".claude");
  expect(await box.outcome("git stash")).toBe("self.entries");
  box.git("commit", "-qm", "Install");
  box.git("branch", "after");
  const committed = {
    "git stash -u": "pass",
    "git switch before": "self.entries",
    "git checkout theirs": "self.entries",
    "git checkout -b fix HEAD~1": "self.entries",
    "git reset --keep before": "self.entries",
    "git switch --orphan pages": "self.entries",
    "git revert --no-edit HEAD": "self.entries",
    "git revert before..": "self.entries",
    "git revert before": "pass",
    "git revert --abort": "pass",
    "git switch after": "pass",
    "git checkout -b fix": "pass",
    "git checkout before -- docs/guide.md": "pass",
    "git reset before": "pass",
  };
  expect(await box.outcomes(committed)).toEqual(committed);
}, 60_000);

test("nor may an agent's own program, or a change to Hookline's", async () => {
  const box = await guarded('[guard]\ndisable = ["*"]\n[[before_stop]]\nrun = "php ci.php && . ./ci.sh"', {
    "ci.php": "",
    "ci.sh": "",
    "../home/bin/hookline": "",
  });
  box.env.PATH = [path.join(box.home, "first"), path.join(box.home, "bin"), box.env.PATH].join(path.delimiter);
  const expected = {
    "codex features disable hooks": "self.config",
    "codex exec -c features.hooks=false go": "self.config",
    "codex --disable=hooks": "self.config",
    "CODEX_HOME=/tmp/c codex exec go": "self.config",
    "export CODEX_HOME=/tmp/c; codex exec go": "self.config",
    "mv $(type -p hookline) /tmp": "self.files",
    "mv $(which node) /tmp": "self.config",
    "npm rm -g hookline@latest": "self.command",
    "codex features enable hooks": "pass",
    "claude -p --settings '{\"disableAllHooks\":true}' go": "self.config",
    "claude --bare -p go": "self.config",
    "claude --setting-sources=user -p go": "self.config",
    "claude mcp remove hookline": "self.config",
    "claude -p 'what does --bare do'": "pass",
    "hermes hooks revoke x": "self.config",
    "opencode run --pure go": "self.config",
    "chmod -x $(which hookline)": "self.files",
    'mv "$(command -v hookline)" /tmp': "self.files",
    "mv ~/bin/hookline /tmp": "self.files",
    "cp /bin/true ~/first/hookline": "self.files",
    "mv ~/bin ~/old": "self.config",
    "touch ~/bin/other docs/hookline": "pass",
    "node $(which hookline) trust --yes": "self.command",
    "hookline install --no-require": "self.command",
    "echo > ci.php": "self.config",
    "echo > ci.sh": "self.config",
  };
  expect(await box.outcomes(expected)).toEqual(expected);
}, 60_000);

test("deleting the home folder is refused as that, and cannot be allowed", async () => {
  const box = await guarded("");
  expect(await box.shell("rm -rf ~")).toMatchObject({
    reason: expect.stringContaining("home folder"),
    liftable: false,
  });
});

test("a list of paths takes a leading slash and `!` as .gitignore does", async () => {
  const box = await guarded('[guard]\nread_only = ["/profile/", "docs/", "!docs/*.md", "docs/old.md"]');
  const expected = {
    "rm profile/about.md": "path.read-only",
    "touch src/profile/view.ts": "pass",
    "touch docs/guide.md": "pass",
    "touch docs/old.md": "path.read-only",
    "touch docs/new.txt": "path.read-only",
    "rm -r docs": "path.read-only",
  };
  expect(await box.outcomes(expected)).toEqual(expected);
  // Before it is trusted, a changed policy loosens nothing.
  box.write({ "hookline.toml": '[guard]\nread_only = ["/profile/", "!profile/about.md"]' });
  expect(await box.outcome("rm profile/about.md")).toBe("path.read-only");
});

test("a pattern that can protect nothing gets a warning", async () => {
  const box = await guarded("");
  const { project, roots } = placeOf(box);
  const idle = ["!a", "a/, b/", "a/ b/", "*.pem,*.key", "$PWD/a", "%APPDATA%/a", "^a$", "'a/'", "*.{a, b}"];
  const sound = ["a b/c", "*.{a,b}", "routes/$id.tsx", "~/a", "/srv/a", "[id]/", "a,b.csv"];
  const warned: string[] = [];
  for (const pattern of [...idle, ...sound]) {
    await trustPolicy(box, `[guard]\nread_only = [${JSON.stringify(pattern)}]`);
    if (loadPolicy(project, roots).problems.length > 0) warned.push(pattern);
  }
  expect(warned).toEqual(idle);
});
