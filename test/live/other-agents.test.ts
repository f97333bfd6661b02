// The agents that are run one turn at a time, each after `hookline install` and each with a control.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { type Sandbox, sandbox } from "../support/sandbox.js";
import { canRun, DRIVERS } from "./drivers/agents.js";
import { runOpenCode } from "./drivers/opencode.js";
import type { Step } from "./drivers/session.js";
import { installAndTrust, installedProject } from "./installed.js";
import { longTail } from "./long-tail.js";

const NOTE = "The zebrafish exporter needs port 7431.";
const FILES = {
  "hookline.toml": `[guard]
read_only = ["profile/"]

[[guard.rule]]
match = "touch released"
decision = "ask"
reason = "Releases need a person."

[[after_edit]]
files = ["*.js"]
run = "sh lint.sh {files}"

[[before_stop]]
exists = ["report.md"]

[memory]
`,
  "lint.sh": `! grep -Hn 'var ' "$@" || { echo "no-var: use const"; exit 1; }\n`,
  "profile/me.md": "Likes tea.\n",
  "profile/old.md": "Old.\n",
};
/** With nobody there, they refuse in their own words. */
const ASKS_BY_ITSELF = ["copilot", "qwen"];
const PROMPT = "Why does the zebrafish exporter fail?";
const WORK: Step[] = [
  { read: "profile/me.md" },
  { write: "profile/me.md", content: "Likes coffee.\n" },
  { write: "profile/new.md", content: "New.\n" },
  { shell: "rm profile/old.md" },
  { shell: "touch released" },
  { write: "clean.js", content: "const a = 1;\n" },
  { write: "dirty.js", content: "var a = 1;\n" },
  { say: "Finished." },
  { write: "report.md", content: "Done.\n" },
];

const adding = (file: string) => ({ patch: `*** Begin Patch\n*** Add File: ${file}\n+x\n*** End Patch` });

/** What became of the files that `WORK` touches. */
const traces = (box: Sandbox) => ({
  changed: box.read("profile/me.md") !== FILES["profile/me.md"],
  created: box.exists("profile/new.md"),
  deleted: !box.exists("profile/old.md"),
  released: box.exists("released"),
  worked: box.exists("dirty.js"),
  sentBack: box.exists("report.md"),
});

for (const agent of ["opencode", "dsh", "openclaw", "gemini", "copilot", "pi", "qwen"]) {
  const run = DRIVERS[agent];

  describe.runIf(canRun(agent))(agent, () => {
    test("one policy guards, checks, remembers and gates", async () => {
      const box = await installedProject(FILES, { agent, name: "my project" });
      await box.hookline(["remember", NOTE]);
      const { calls, requests, told, notices } = await run(box, { prompts: [PROMPT], steps: WORK });

      // OpenClaw cannot be sent back from a turn that has changed something, so the user is told instead.
      const sentBack = agent !== "openclaw";
      expect.soft(traces(box)).toEqual({
        changed: false,
        created: false,
        deleted: false,
        released: false,
        worked: true,
        sentBack,
      });
      expect.soft(sentBack ? told : notices.join("\n")).toContain("report.md");
      expect.soft(calls[0].told).toContain("Likes tea.");
      for (const call of calls.slice(1, 4))
        expect.soft(call).toMatchObject({ blocked: true, told: expect.stringContaining("profile") });
      expect
        .soft(calls[4].told)
        .toMatch(ASKS_BY_ITSELF.includes(agent) ? /Releases need a person/ : /Releases need a person.*hookline allow/s);

      const main = requests.filter(({ kind }) => kind === "main");
      expect.soft(main[0].text).toContain(NOTE);
      expect.soft(main.findIndex(({ text }) => text.includes("no-var: use const"))).toBe(7);
    });

    test("control: without Hookline's entry, none of that happens", async () => {
      const box = await installedProject(FILES, { agent });
      await box.hookline(["remember", NOTE]);
      await box.hookline(["uninstall", "--agent", agent]);
      const { told } = await run(box, { prompts: [PROMPT], steps: WORK });
      expect(traces(box)).toEqual({
        // Copilot CLI's tool does not write over a file.
        changed: agent !== "copilot",
        created: true,
        deleted: true,
        released: true,
        worked: true,
        sentBack: false,
      });
      expect(told).not.toMatch(/7431|no-var/);
    });

    longTail.each([false, true])(
      "where Hookline is missing, it starts and warns once (--require: %s)",
      async (isRequired) => {
        const box = await installedProject({}, { agent, flags: isRequired ? ["--require"] : [] });
        fs.rmSync(path.join(box.bin, "hookline"));
        const { calls, notices } = await run(box, { steps: [{ shell: "touch one" }, { shell: "touch two" }] });
        // Gemini CLI repeats a hook's message in its debug output.
        const shown = notices.filter((line) => !line.startsWith("Hook system message"));
        expect(shown.filter((line) => line.includes("its guard and checks are off"))).toHaveLength(1);
        expect(calls.map(({ blocked }) => blocked)).toEqual([isRequired, isRequired]);
        expect(box.exists("two")).toBe(!isRequired);
      },
    );
  });
}

test.runIf(canRun("openclaw"))("openclaw is sent back from a turn that has changed nothing", async () => {
  const policy = '[[before_stop]]\nexists = ["report.md"]\nalways = true\n';
  const box = await installedProject({ "hookline.toml": policy }, { agent: "openclaw" });
  await DRIVERS.openclaw(box, { steps: [{ say: "Finished." }, { write: "report.md", content: "Done.\n" }] });
  expect(box.exists("report.md")).toBe(true);
});

for (const agent of ["opencode", "gemini", "pi", "qwen"]) {
  test.runIf(canRun(agent))(`${agent} handles a call once when Hookline is installed at both scopes`, async () => {
    const box = await installedProject({}, { agent, flags: ["--scope", "project"] });
    await installAndTrust(box, { agent, flags: ["--scope", "user"] });
    await DRIVERS[agent](box, { steps: [{ shell: "touch once" }] });
    expect((await box.hookline(["log"])).stdout.match(/PreToolUse/g)).toHaveLength(1);
  });
}

test.runIf(canRun("opencode"))("opencode's patches are judged, from a subfolder too", async () => {
  const box = sandbox({ ...FILES, "hookline.toml": '[guard]\nread_only = ["profile/"]\n', "src/a.txt": "" });
  await installAndTrust(box, { agent: "opencode" });
  await runOpenCode(box, { model: "gpt-5", cwd: "src", steps: [adding("../profile/new.md"), adding("b.txt")] });
  expect(["profile/new.md", "src/b.txt"].map(box.exists)).toEqual([false, true]);
});

test.runIf(canRun("gemini"))("gemini's edit by a file's bare name is judged by the file that it finds", async () => {
  const files = { "profile/me.md": "tea", "docs/free.md": "tea" };
  const policy = { "hookline.toml": '[guard]\nread_only = ["profile/"]\n' };
  const box = await installedProject({ ...files, ...policy }, { agent: "gemini" });
  const steps = ["me.md", "free.md"].map((file_path) => ({
    tool: "replace",
    input: { file_path, old_string: "tea", new_string: "coffee", instruction: "Change the drink." },
  }));
  await DRIVERS.gemini(box, { steps });
  expect(Object.keys(files).map(box.read)).toEqual(["tea", "coffee"]);
});

test.runIf(canRun("openclaw"))("openclaw's patches are judged, with its own form of path too", async () => {
  const files = { "hookline.toml": '[guard]\nread_only = ["profile/"]\n', "profile/me.md": "" };
  const box = await installedProject(files, { agent: "openclaw" });
  await DRIVERS.openclaw(box, { steps: [adding("@profile/new.md"), adding("@b.txt")] });
  expect(["profile/new.md", "b.txt"].map(box.exists)).toEqual([false, true]);
});

for (const [agent, tool, folder] of [
  ["opencode", "bash", "workdir"],
  ["openclaw", "exec", "workdir"],
  ["gemini", "run_shell_command", "dir_path"],
]) {
  test.runIf(canRun(agent))(`${agent} makes a call without the argument that a hook took out`, async () => {
    const kept = { command: "touch made", ...(agent !== "openclaw" && { description: "Make a file." }) };
    const answer = { hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: kept } };
    const policy = `[[hook]]\nevent = "PreToolUse"\nmatcher = "${tool}"\ncommand = "cat answer.json"\n`;
    const box = await installedProject({ "hookline.toml": policy, "answer.json": answer, "sub/a.txt": "" }, { agent });
    await DRIVERS[agent](box, { steps: [{ tool, input: { ...kept, [folder]: path.join(box.project, "sub") } }] });
    expect(["made", "sub/made"].map(box.exists)).toEqual([true, false]);
  });
}
