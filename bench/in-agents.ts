// Started by suites/in-agents.mjs. A call's time runs from one request to the scripted model until the next.
import { expect, test } from "vitest";
import { runClaudeCode } from "../test/live/drivers/claude-code.js";
import { runCodex, trustInCodex } from "../test/live/drivers/codex.js";
import { installedProject } from "../test/live/installed.js";
import { sandbox } from "../test/support/sandbox.js";
import { percentile, report } from "./measure.mjs";
import { peerHook } from "./peer.mjs";

const ROUNDS = 10;
const CALLS = 40;
const HARMLESS = { shell: "true && echo ok" };
const HARMFUL = { shell: "git reset --hard" };

test.each([
  ["codex", runCodex, ".codex/hooks.json"],
  ["claude-code", runClaudeCode, ".claude/settings.json"],
])("%s", async (agent, run, file) => {
  const command = ["node", ...peerHook(agent)].map((word) => `'${word}'`).join(" ");
  const boxes = {
    none: sandbox(),
    resident: await installedProject({}, { agent, flags: ["--resident"] }),
    process: await installedProject({}, { agent }),
    peer: sandbox({ [file]: { hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] } } }),
  };
  if (agent === "codex") for (const box of [boxes.none, boxes.peer]) await trustInCodex(box);

  const times = Object.fromEntries(Object.keys(boxes).map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, box] of Object.entries(boxes)) {
      const asked: number[] = [];
      const steps = [...Array(CALLS).fill(HARMLESS), HARMFUL].map((action) => () => {
        asked.push(performance.now());
        return action;
      });
      const { calls } = await run(box, { steps });
      expect(calls.map(({ blocked }) => blocked)).toEqual([...Array(CALLS).fill(false), name !== "none"]);
      times[name].push(...asked.slice(1).map((time, at) => time - asked[at]));
    }
  }

  const added = (name: string) => percentile(times[name], 0.5) - percentile(times.none, 0.5);
  const note = (name: string) => `${added(name).toFixed(1)} ms`;
  report(`${agent}: a call with no hook`, percentile(times.none, 0.5), { unit: " ms" });
  report(`${agent}: added by cc-safety-net 2.4.5`, added("peer"), { unit: " ms" });
  report(`${agent}: added by a process, against that`, added("process") / added("peer"), { note: note("process") });
  const share = added("resident") / added("peer");
  report(`${agent}: added by the server, against that`, share, { note: note("resident"), limit: 0.1 });
  expect(process.exitCode).toBeFalsy();
});
