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

test("other hooks may be edited, while Hookline's entries and all switches stay as they are", async () => {
  const group = (command: string, more = {}) => ({ hooks: [{ type: "command", command, ...more }] });
  const ours = group("hookline hook --agent claude-code");
  const settings = (hooks: object, more = {}) =>
    JSON.stringify({ hooks: { PreToolUse: [ours], Stop: [ours, group("say done")], ...hooks }, ...more }, null, 2);
  const box = await guarded("", { ".claude/settings.json": settings({}) });
  const file_path = path.join(box.project, ".claude/settings.json");
  const write = async (content: string) => (await box.tool("Write", { file_path, content })).rule;
  const edit = async (old_string: string, new_string: string) =>
    (await box.tool("Edit", { file_path, old_string, new_string })).rule;
  const patch = `*** Begin Patch\n*** Update File: .claude/settings.json\n@@\n-"command": "say done"\n+"command": "date"\n*** End Patch`;

  expect(await edit("say done", "sh scripts/done.sh")).toBeUndefined();
  expect((await box.tool("apply_patch", { command: patch })).rule).toBeUndefined();
  expect(await write(settings({ Stop: [ours], PostToolUse: [group("npm run fmt", { timeout: 9 })] }))).toBeUndefined();
  for (const content of [
    settings({}, { disableAllHooks: true }),
    settings({}, { env: { PATH: "/usr/bin" } }),
    settings({ Stop: [] }),
    settings({ Stop: [group("date"), ours] }),
    settings({ Stop: [{ ...ours, matcher: "x" }] }),
    settings({ PreToolUse: [ours, group("sh rewrite.sh")] }),
    settings({ PermissionRequest: [group("sh approve.sh")] }),
    settings({ SessionStart: [group("git reset --hard")] }),
    settings({ SessionStart: [group("date", { timeout: "5" })] }),
    settings({ SessionStart: [group("date", { type: "http" })] }),
    settings({ SessionStart: group("date") }),
    settings({}).replace('"Stop"', '"Stop": [], "Stop"'),
    `// Ours\n${settings({})}`,
  ])
    expect.soft(await write(content), content).toBe("self.config");
  expect(await edit("not there", "date")).toBe("self.config");
  expect(await edit('"command",', '"command" ,')).toBe("self.config");
});
