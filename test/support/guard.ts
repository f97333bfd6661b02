import fs from "node:fs";
import path from "node:path";
import { readCall } from "../../src/agents/common/call.js";
import { COMMON_TOOLS, mcpActionOf } from "../../src/agents/common/tools.js";
import { judge } from "../../src/features/guard/judge.js";
import { loadPolicy } from "../../src/features/policy.js";
import { placeOf, trustPolicy } from "./policy.js";
import { FIXTURES, type Files, sandbox, writeFiles } from "./sandbox.js";

const SETTING = JSON.parse(fs.readFileSync(path.join(FIXTURES, "guard-site.json"), "utf8"));

/** The project and home for which the labelled cases were written, and a guard over them. Calls are judged, never run. */
export async function guarded(policy: string = SETTING.policy, files: Files = {}) {
  const box = sandbox({ ...SETTING.committed, ...files }, { ownCache: true });
  writeFiles(box.home, SETTING.home);
  await trustPolicy(box, policy);
  box.git("add", "-A");
  box.git("commit", "-qm", "Start");
  box.write(SETTING.uncommitted);
  // The clock stands still, so that a busy machine cannot change a verdict.
  const start = Date.now();
  const clock = { now: () => start };
  const place = { ...placeOf(box), now: () => clock.now() };

  async function tool(name: string, input: object) {
    const call = readCall(COMMON_TOOLS, { name, input, cwd: box.project, otherwise: mcpActionOf(name) }, "posix");
    return (await judge(call, { ...place, policy: loadPolicy(place.project, place.roots) })).verdict;
  }
  const shell = (command: string) => tool("Bash", { command });
  /** The rule that stops a command, or `allow`, or `pass` for no opinion. */
  async function outcome(command: string) {
    const { decision, rule } = await shell(command);
    return decision === "allow" ? "allow" : (rule ?? "pass");
  }
  /** For comparing with the table that it is given. */
  async function outcomes(expected: Record<string, string>) {
    const actual: Record<string, string> = {};
    for (const command of Object.keys(expected)) actual[command] = await outcome(command);
    return actual;
  }
  return { ...box, clock, tool, shell, outcome, outcomes };
}
