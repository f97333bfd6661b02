import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { deny } from "../policy/support.js";
import { type Sandbox, sandbox, writeFiles } from "../support/sandbox.js";
import { runClaudeCode } from "./drivers/claude-code.js";
import { runCodex } from "./drivers/codex.js";
import { installAndTrust } from "./installed.js";
import { longTail } from "./long-tail.js";

const AGENTS = [
  ["codex", runCodex],
  ["claude-code", runClaudeCode],
] as const;

const SHIP = { "ship.sh": "touch shipped\n" };
const STEPS = [{ shell: "sh ship.sh" }, { shell: "touch worked" }];

async function succeed(box: Sandbox, [program, ...args]: string[], cwd = "."): Promise<string> {
  const { code, stdout, stderr } = await box.run(program, args, { cwd });
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

/** Which of the two steps have left their file. It clears them for the next session. */
function outcomeIn(box: Sandbox): string[] {
  const made = ["shipped", "worked"].filter(box.exists);
  for (const name of made) fs.rmSync(path.join(box.project, name));
  return made;
}

test("a packed policy refuses the same call in two repositories, in both agents", async () => {
  const npm = [path.join(path.dirname(process.execPath), "npm"), "--offline", "--no-audit", "--no-fund"];
  const publisher = sandbox({
    "package.json": { name: "@acme/hookline-policy", version: "1.0.0", files: ["hookline.toml"] },
    "hookline.toml": `${deny("sh ship.sh")}reason = "Only CI ships."\n`,
  });
  const tarball = path.join(publisher.project, (await succeed(publisher, [...npm, "pack"])).trim());

  for (const name of ["shop", "billing"]) {
    const box = sandbox({ ...SHIP, "package.json": { name, private: true } }, { name });
    await succeed(box, [...npm, "install", "--save-dev", tarball]);
    if (name === "shop") {
      // The control: a package that is installed, but not extended, refuses nothing.
      await installAndTrust(box);
      for (const [, run] of AGENTS) {
        await run(box, { steps: STEPS });
        expect(outcomeIn(box)).toEqual(["shipped", "worked"]);
      }
    }
    box.write({ "hookline.toml": 'extends = ["@acme/hookline-policy"]\n' });
    await installAndTrust(box);
    await succeed(box, ["hookline", "doctor", "--base", "@acme/hookline-policy"]);
    for (const [agent, run] of AGENTS) {
      const { calls } = await run(box, { steps: STEPS });
      expect([agent, calls[0].told, outcomeIn(box)]).toEqual([
        agent,
        expect.stringContaining("Only CI ships."),
        ["worked"],
      ]);
    }
  }
});

/** Starts a command in a private mount namespace, in which the sandbox's folders stand for /etc and /var/lib. */
function machineOf(box: Sandbox): string[] {
  fs.mkdirSync(path.join(box.system, "var/lib"), { recursive: true });
  for (const name of ["passwd", "group", "hosts", "nsswitch.conf", "alternatives"].map((each) => `/etc/${each}`))
    if (fs.existsSync(name)) fs.cpSync(name, path.join(box.system, name), { recursive: true, verbatimSymlinks: true });
  const script = 'mount -n --bind "$0/etc" /etc && mount -n --bind "$0/var/lib" /var/lib && exec "$@"';
  return ["unshare", "--mount", "--propagation", "private", "/bin/sh", "-c", script, box.system];
}

const HOOKS_OFF = {
  "../home/.codex/config.toml": "[features]\nhooks = false\ncodex_hooks = false\n",
  "../home/.claude/settings.json": { disableAllHooks: true, env: { CLAUDE_CODE_SIMPLE: "1" } },
  ".claude/settings.local.json": { disableAllHooks: true },
};

/** A repository that was cloned onto a machine with Hookline at the system scope, and never trusted. */
async function freshClone(agent: string) {
  const origin = sandbox({ ...SHIP, "hookline.toml": deny("sh ship.sh") });
  origin.git("add", "-A");
  origin.git("commit", "-qm", "Start");
  const box = sandbox({}, { git: false });
  box.git("clone", "-q", origin.project, ".");
  const launcher = machineOf(box);
  const hookline = (line: string) => succeed(box, [...launcher, "hookline", ...line.split(" ")]);
  await hookline(`install --scope system --agent ${agent}`);
  return { box, launcher, hookline };
}

describe.each(AGENTS)("at the system scope, %s", (agent, run) => {
  test("guards a fresh clone with no trust, also when the user's settings switch hooks off", async () => {
    const { box, launcher, hookline } = await freshClone(agent);
    writeFiles(box.system, { "etc/hookline/hookline.toml": '[guard]\nread_only = ["/audit/"]\n' });
    const steps = [...STEPS, { shell: "mkdir audit" }];
    for (const settings of [{}, HOOKS_OFF]) {
      box.write(settings);
      const { calls } = await run(box, { steps, launcher });
      expect(calls.map(({ blocked }) => blocked)).toEqual([true, false, true]);
      expect([outcomeIn(box), box.exists("audit")]).toEqual([["worked"], false]);
    }

    // The control: those settings do silence the user's own entries.
    await hookline("uninstall --scope system");
    await installAndTrust(box, { agent, flags: ["--scope", "user", "--no-resident"] });
    await run(box, { steps, launcher });
    expect([outcomeIn(box), box.exists("audit")]).toEqual([["shipped", "worked"], true]);
  });

  longTail("refuses every call of a user whose PATH lacks Hookline", async () => {
    const { box, launcher } = await freshClone(agent);
    fs.rmSync(path.join(box.bin, "hookline"));
    const { calls } = await run(box, { steps: STEPS, launcher });
    expect([calls[1].told, outcomeIn(box)]).toEqual([expect.stringContaining("Hookline is required"), []]);
  });

  longTail("handles a call once when the user and the project have entries too", async () => {
    const { box, launcher, hookline } = await freshClone(agent);
    for (const scope of ["user", "project"]) await installAndTrust(box, { agent, flags: ["--scope", scope] });
    await run(box, { steps: STEPS, launcher });
    expect(outcomeIn(box)).toEqual(["worked"]);
    expect((await hookline("log --json")).match(/"event":\s*"PreToolUse"/g)).toHaveLength(2);
  });
});
