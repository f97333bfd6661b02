// How Claude Code folds answers in corners that the recordings leave out. test/live/differential.test.ts covers them too.
import { expect, test } from "vitest";
import { BASH, command, engineWith, on, printing, specific } from "./support.js";

/** The hook ends once `count` others have. */
const after = (count: number, { command: line }) =>
  command(`until [ -e ended-${count} ]; do sleep 0.02; done; ${line}`);

async function fold(event: string, input: object, ...hooks) {
  let ended = 0;
  const inOrder = hooks.map((hook, at) => (at > 0 ? after(at, hook) : hook));
  const onRunEnd = () => box.write({ [`ended-${++ended}`]: "" });
  const { box, engine } = await engineWith("claude-code", on(event, ...inOrder), { onRunEnd });
  return engine.dispatch(event, input);
}

test("a Stop block that is overruled still reaches the model", async () => {
  const outcome = await fold(
    "Stop",
    {},
    printing({ decision: "block", reason: "Test it" }),
    printing({ continue: false }),
  );
  expect(outcome).toMatchObject({ blocked: false, continued: false, feedback: expect.stringContaining("Test it") });
});

test("after a tool, continue: false drops the rest of its answer and the later hooks", async () => {
  const note = (additionalContext: string) => specific("PostToolUse", { additionalContext });
  const stop = printing({ continue: false, systemMessage: "own", ...note("own") });
  const outcome = await fold(
    "PostToolUse",
    { ...BASH, tool_response: "" },
    printing(note("early")),
    stop,
    printing(note("late")),
  );
  expect(outcome).toMatchObject({ stopped: true, context: ["early"], systemMessages: [] });
  expect(outcome.runs[1].ignored.map(({ field }) => field)).toEqual(["systemMessage", "hookSpecificOutput"]);
});

test("a blank permissionDecisionReason hides the top-level reason", async () => {
  const deny = specific("PreToolUse", { permissionDecision: "deny", permissionDecisionReason: " " });
  expect((await fold("PreToolUse", BASH, printing({ reason: "Hidden", ...deny }))).reason).toBe("Blocked by hook");
});

test("PermissionRequest shows no systemMessage", async () => {
  const outcome = await fold("PermissionRequest", BASH, printing({ systemMessage: "Unseen" }));
  expect(outcome).toMatchObject({ systemMessages: [], runs: [{ ignored: [{ field: "systemMessage" }] }] });
});

test("of a refused prompt, only the refusing hook's message is shown", async () => {
  const hooks = [printing({ systemMessage: "other" }), printing({ decision: "block", systemMessage: "own" })];
  expect((await fold("UserPromptSubmit", { prompt: "Go." }, ...hooks)).systemMessages).toEqual(["own"]);
});

test("on SessionStart, plain text comes before additionalContext", async () => {
  const hooks = [printing(specific("SessionStart", { additionalContext: "json" })), command("echo text")];
  expect((await fold("SessionStart", { source: "startup" }, ...hooks)).context).toEqual(["text", "json"]);
});
