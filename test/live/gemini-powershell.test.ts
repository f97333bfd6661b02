// On Windows, Gemini CLI hands the installed line to PowerShell.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { MISSING_REFUSAL, MISSING_WARNING } from "../../src/agents/common/entries.js";
import { geminiCommand } from "../../src/agents/gemini/setup.js";
import { type Sandbox, sandbox } from "../support/sandbox.js";
import { folderOf, isAvailable } from "./programs.mjs";

async function runEntry(box: Sandbox, event: string, flags: object) {
  const line = `${geminiCommand(event, flags)}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`;
  const payload = { hook_event_name: "BeforeTool", tool_name: "run_shell_command", tool_input: {} };
  const args = ["-NoProfile", "-NonInteractive", "-Command", line];
  const env = { POWERSHELL_TELEMETRY_OPTOUT: "1", DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1" };
  const { code, stdout, stderr } = await box.run(path.join(folderOf("pwsh"), "bin/pwsh"), args, {
    input: JSON.stringify(payload),
    env,
  });
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout.trim() || stderr.trim() || "{}");
}

describe.runIf(isAvailable("pwsh"))("Gemini CLI's entry in PowerShell", () => {
  test.each([{}, { require: true }])("passes the payload in and the answer out: %j", async (flags) => {
    expect((await runEntry(sandbox(), "PreToolUse", flags)).reason).toContain('no text under "command"');
  });

  test("does without Hookline", async () => {
    const box = sandbox();
    fs.rmSync(path.join(box.bin, "hookline"));
    expect(await runEntry(box, "SessionStart", {})).toEqual({ systemMessage: MISSING_WARNING });
    expect(await runEntry(box, "PreToolUse", {})).toEqual({});
    expect(await runEntry(box, "PreToolUse", { require: true })).toEqual({ decision: "deny", reason: MISSING_REFUSAL });
  });
});
