import { expect, test } from "vitest";
import { stoppedIn } from "../../src/log/stopped.js";
import { sandbox, shellCall } from "../support/sandbox.js";

const POLICY = '[[guard.rule]]\nid = "hook"\nmatch = "terraform apply"\ndecision = "ask"\n';

test("the log says what a rule had ruled, and how to lift it, whatever the agent was told", async () => {
  const box = sandbox({ "hookline.toml": POLICY });
  await box.hook("codex", shellCall("terraform apply"));
  await box.hook("claude-code", shellCall("git push --force"));
  await box.hook("claude-code", { hook_event_name: "UserPromptSubmit", prompt: "Do it." });
  await box.hook("claude-code", shellCall("git push --force"));

  const { entries } = JSON.parse((await box.hookline(["log", "--json"])).stdout);
  const calls = entries.filter(({ call }) => call);
  expect(calls.map(({ verdict, feature, stopped }) => [verdict, feature, stopped.ruled])).toEqual([
    ["deny", "guard", "ask"],
    ["deny", "guard", "deny"],
    ["ask", "guard", "deny"],
  ]);
  const offered = (await box.hookline(["log"])).stdout.match(/(?<=To let it through once: hookline allow )\w+/g);
  expect(offered).toEqual([calls[0].stopped.id, calls[1].stopped.id]);
  expect((await box.hookline(["test", "--from-log", calls[0].id])).stdout).toContain('expect = "asked"');
  expect((await box.hookline(["test", "--from-log", calls[2].id])).stdout).toContain('expect = "denied"');
  expect(JSON.parse((await box.hookline(["log", "--json", "--replay"])).stdout).changed).toBe(0);
});

test("only an entry from release 0.1 is read by its words", () => {
  const reason = "This needs the user's approval. Ask them to run `hookline allow 0123abcd` in their own terminal.";
  expect(stoppedIn({ reason })).toEqual({ id: "0123abcd", ruled: "ask" });
  expect(stoppedIn({ reason, policy: "digest" })).toBeUndefined();
});
