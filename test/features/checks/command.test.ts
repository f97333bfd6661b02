import { spawn } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { selectFiles } from "../../../src/effects/patterns/glob.js";
import { missingTool, NO_PROGRAM } from "../../../src/features/checks/command/missing.js";
import { deadlineIn, runCheck } from "../../../src/features/checks/command/run.js";
import { batchesOf, invocationOf } from "../../../src/features/checks/command/shell.js";
import { trimOutput, wordFindings } from "../../../src/features/checks/command/trim.js";
import { siteOf } from "../../support/policy.js";
import { BIN, sandbox } from "../../support/sandbox.js";
import { SEED } from "../../support/seed.js";
import { AWKWARD_NAMES, isRunning, linesOf, projectWith } from "./support.js";

const STUBBORN = "trap '' TERM; sleep 300 & echo $! >> ../pids; echo $$ >> ../pids; echo started; wait";
const run = (box, command: string, more = {}) =>
  runCheck({ command, seconds: 30, deadline: deadlineIn(60), ...more }, siteOf(box));

describe.skipIf(process.platform === "win32")("a check", () => {
  test.each(["{files}", '"{files}"', "'{file}'"])("gets names as arguments through %s", async (placeholder) => {
    const box = sandbox();
    await run(box, `printf '%s\\n' ${placeholder} >> ../names`, { files: AWKWARD_NAMES });
    expect(linesOf(box, "names")).toEqual(AWKWARD_NAMES.map((name) => `./${name}`));
    expect(box.exists("pwned")).toBe(false);
  });

  test("has npm keep its advice on upgrades out of the output", async () => {
    const box = sandbox();
    await run(box, "npm config get update-notifier > ../setting");
    expect(linesOf(box, "setting")).toEqual(["false"]);
  });

  test("gets each folder once, and more names than one command line holds", async () => {
    const box = sandbox();
    await run(box, "printf '%s\\n' {dirs} >> ../dirs", { files: ["a.go", "x/b.go", "x/c.go"] });
    expect(linesOf(box, "dirs")).toEqual([".", "./x"]);
    const files = Array.from({ length: 12_000 }, (_, at) => `${"n".repeat(200)}${at}`);
    await run(box, "printf '%s\\n' {files} >> ../names", { files });
    expect(linesOf(box, "names")).toHaveLength(files.length);
  });

  test("that hangs is ended with its children", async () => {
    const box = sandbox();
    expect(await run(box, STUBBORN, { seconds: 2 })).toMatchObject({ status: "timed-out", output: "started\n" });
    expect(linesOf(box, "pids").map(isRunning)).toEqual([false, false]);
  });

  test
    .runIf(process.platform === "linux")
    .each([
      "timeout 300 sh child; true",
      "bash -c 'set -m; sh child & wait'",
      "bash -c 'set -m; sh child &'; sleep 300",
    ])("that hangs is ended with the other process group that `%s` makes", async (command) => {
    const box = sandbox({ child: "echo $$ > ../pids; exec sleep 300" });
    expect((await run(box, command, { seconds: 1 })).status).toBe("timed-out");
    await expect.poll(() => linesOf(box, "pids").map(isRunning), { timeout: 10_000 }).toEqual([false]);
  });

  test.each(["SIGKILL", "SIGTERM"] as const)("does not outlive a hook that gets %s", async (signal) => {
    const box = await projectWith(`[[before_stop]]\nrun = """bash -c 'set -m; sh stubborn & wait'"""`, {
      stubborn: STUBBORN,
    });
    const hook = spawn(process.execPath, [BIN, "hook", "--agent", "codex"], { cwd: box.project, env: box.env });
    hook.stdin.end(JSON.stringify({ hook_event_name: "Stop", session_id: "s", cwd: box.project }));
    const running = () => linesOf(box, "pids").map(isRunning);
    await expect.poll(running, { timeout: 30_000 }).toEqual([true, true]);
    hook.kill(signal);
    await expect.poll(running, { timeout: 10_000 }).toEqual([false, false]);
  });

  test("may wait for its own jobs, and keep a server that it started", async () => {
    const box = sandbox();
    expect((await run(box, "true & wait; sleep 20 & echo $! > ../pids")).status).toBe("passed");
    const [server] = linesOf(box, "pids");
    expect(isRunning(server)).toBe(true);
    process.kill(Number(server));
  });

  test.each([
    ["no-such-linter", "unavailable"],
    ["npm run lint", "unavailable"],
    ["npm test", "unavailable"],
    ["echo 'config.json: not found'; exit 1", "failed"],
  ])("`%s` is %s", async (command, status) => {
    const box = sandbox({ "package.json": { scripts: { test: "no-such-runner" } } });
    expect((await run(box, command)).status).toBe(status);
  });
});

test("on Windows, names travel in variables and lines stay within cmd.exe's limit", () => {
  const { args, variables } = invocationOf("lint {files}", ["a&b/%PATH%.ts"], "win32");
  expect(args.at(-1)).toBe('"lint "%HOOKLINE_FILE_0%""');
  expect(variables).toEqual({ HOOKLINE_FILE_0: ".\\a&b\\%PATH%.ts" });
  const names = Array.from({ length: 2000 }, (_, at) => `src/file-${at}.ts`);
  const lines = batchesOf(names, "win32").map((batch) => invocationOf("lint {files}", batch, "win32").args.join(" "));
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThan(8191);
});

test.each([
  "'NAME' is not recognized as an internal or external command,\r\noperable program or batch file.\r\n",
  'Der Befehl "NAME" ist entweder falsch geschrieben oder\r\nkonnte nicht gefunden werden.\r\n',
  // A code page that is not UTF-8.
  "NAME \uFFFD\uFFFD\u02B9\uFFFD\r\n",
])("a missing tool is known by how cmd.exe words it here: %j", (wording) => {
  const complaint = wording.replace("NAME", NO_PROGRAM);
  expect(missingTool(1, `> lint\r\n${wording.replace("NAME", "eslint")}`, complaint)).toBe("eslint: not found");
  expect(missingTool(1, "'total' is not defined\r\n", complaint)).toBeUndefined();
});

test("trimming keeps a failure from the middle of a long run, and the summary", () => {
  const passing = Array.from({ length: 3000 }, (_, at) => `✓ handles error ${at}`);
  const failure = ["\u001b[31mFAIL\u001b[0m sum.test.ts", "expected 3, got 4", "  at run (node_modules/x.js:1:1)"];
  const trimmed = trimOutput([...passing, ...failure, ...passing, "1 failed, 6000 passed"].join("\r\n"), 1000);
  expect(trimmed).toContain("FAIL sum.test.ts\nexpected 3, got 4");
  expect(trimmed).toContain("1 failed, 6000 passed");
  expect(trimmed).not.toMatch(/node_modules|✓/);
});

test("a long finding gets the room that a short one leaves", () => {
  const output = Array.from({ length: 50 }, (_, at) => `a.ts:${at}:1 error`).join("\n");
  const findings = [
    { heading: "Long", output },
    { heading: "Short", output: "error" },
  ];
  expect(wordFindings(findings, 1000)).toBe(`Long:\n${output}\n\nShort:\nerror`);
});

test("trimmed output always fits", () => {
  const line = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("error: x", "a.ts:1:2 错误", "ok 1"));
  fc.assert(
    fc.property(fc.array(line, { size: "large" }), fc.nat(2000), (lines, bytes) => {
      expect(Buffer.byteLength(trimOutput(lines.join("\n"), bytes, ["a.ts"]))).toBeLessThanOrEqual(bytes);
    }),
    { seed: SEED },
  );
});

test.each([
  [["*.ts"], ["a.ts", "src/b.ts", "app/(shop)/c.ts"]],
  [["/*.ts"], ["a.ts"]],
  [["src/"], ["src/b.ts", "src/d.md"]],
  [["app/(shop)/"], ["app/(shop)/c.ts"]],
  [
    ["*.{ts,md}", "!src"],
    ["a.ts", "app/(shop)/c.ts"],
  ],
  [["!*.ts"], ["src/d.md"]],
])("the patterns %j select %j", (patterns, selected) => {
  expect(selectFiles(["a.ts", "src/b.ts", "app/(shop)/c.ts", "src/d.md"], patterns)).toEqual(selected);
});
