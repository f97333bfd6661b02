// An engine, a scripted endpoint behind the real provider package, and a shell tool that only records its calls.
import { tool } from "ai";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { createEngine } from "../../src/api/index.js";
import { createModel } from "../../src/llm/model.js";
import { type Script, scriptedModel } from "../support/model.js";
import { sandbox } from "../support/sandbox.js";

globalThis.AI_SDK_LOG_WARNINGS = false;

export const AGENTS = ["codex", "claude-code"] as const;
const FILES = { codex: ".codex/hooks.json", "claude-code": ".claude/settings.json" };

export const shell = (command: string) => ({ tool: "Bash", input: { command } });
export const says = (answer: object) => `echo '${JSON.stringify(answer)}'`;
export const specific = (hookEventName: string, fields: object) =>
  says({ hookSpecificOutput: { hookEventName, ...fields } });

/** `commands` has a hook for each event. Every payload is recorded. */
export async function host(agent, commands: Record<string, string | object>, script: Script, overrides = {}) {
  const groups = Object.entries(commands).map(([event, each]) => {
    const { command, ...rest } = typeof each === "string" ? { command: each } : each;
    const recorded = `printf '%s\\n' "$(cat)" >> payloads.jsonl; ${command}`;
    return [event, [{ hooks: [{ type: "command", command: recorded, ...rest }] }]];
  });
  const box = sandbox({ [FILES[agent]]: { hooks: Object.fromEntries(groups) }, "payloads.jsonl": "" });
  const { project: cwd, env, system: systemRoot } = box;
  const engine = await createEngine({ agent, cwd, env, systemRoot, trustProject: true, bypassHookTrust: true });
  onTestFinished(() => engine.close());
  const endpoint = await scriptedModel(script);
  const [ran, notices] = [[], []];
  const Bash = tool({
    inputSchema: z.object({ command: z.string() }),
    execute: ({ command }) => `output ${ran.push(command)}`,
    ...overrides,
  });
  return {
    box,
    engine,
    ran,
    notices,
    requests: endpoint.requests,
    told: () => endpoint.requests.at(-1).text,
    payloads: () =>
      box
        .read("payloads.jsonl")
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    options: {
      model: createModel(endpoint.settings(), { env: endpoint.env, cwd }),
      tools: { Bash },
      onNotice: (text) => notices.push(text),
    },
  };
}
