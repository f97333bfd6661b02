// A small coding agent that obeys the current folder's .codex/hooks.json or .claude/settings.json.
//
//   node agent.mjs [--agent codex|claude-code] [--trust] [--yes] [--model NAME] [PROMPT...]
//
//   --trust   run this folder's hooks, although Codex or Claude Code has not been told to trust them
//   --yes     grant every permission that no hook refuses
//   --model   an Anthropic model, with its key in ANTHROPIC_API_KEY, in place of the scripted one
//
// Each PROMPT is one turn, and "/compact" compacts the conversation. Ctrl-C interrupts a turn.
import { exec } from "node:child_process";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline/promises";
import { parseArgs, promisify } from "node:util";
import { anthropic } from "@ai-sdk/anthropic";
import { tool } from "ai";
import { createEngine } from "hookline";
import { createConversation } from "hookline/ai-sdk";
import { z } from "zod";
import { scriptedModel, TOUR } from "./scripted-model.mjs";

const { values: flags, positionals: prompts } = parseArgs({
  allowPositionals: true,
  options: {
    agent: { type: "string", default: existsSync(".codex") ? "codex" : "claude-code" },
    trust: { type: "boolean" },
    yes: { type: "boolean" },
    model: { type: "string" },
  },
});
const model = flags.model ? anthropic(flags.model) : scriptedModel;

const engine = await createEngine({
  agent: flags.agent,
  cwd: process.cwd(),
  trustProject: flags.trust ?? "recorded",
  bypassHookTrust: flags.trust,
  model,
  session: { model: model.modelId },
  maxStopContinuations: 5,
  onRunEnd: ({ event, status }) => console.log(`  hook ${event}: ${status}`),
});
for (const warning of engine.warnings) console.log(`warning: ${warning}`);
if (engine.awaitingReview.length > 0) console.log("Some hooks await review and will not run. See --trust.");

const Bash = tool({
  description: "Runs a shell command in the project.",
  inputSchema: z.object({ command: z.string() }),
  needsApproval: ({ command }) => !/^echo [\w ]+$/.test(command),
  async execute({ command }, { abortSignal }) {
    const script = `${engine.envScript()}\n${command}`;
    const { stdout, stderr } = await promisify(exec)(script, { signal: abortSignal });
    return flags.agent === "codex" ? stdout + stderr : { stdout, stderr, interrupted: false };
  },
});

const Agent = tool({
  description: "Hands a task to a subagent, and gives its answer.",
  inputSchema: z.object({ prompt: z.string() }),
  async execute({ prompt }, { abortSignal }) {
    return (await conversation.delegate(prompt, { tools: { Bash }, signal: abortSignal })).text;
  },
});

const conversation = createConversation(engine, {
  model,
  system: "You are a coding agent in the user's project.",
  tools: { Bash, Agent },
  toolNames: flags.agent === "codex" ? { Agent: "spawn_agent" } : {},
  compactAt: 150_000,
  ask,
  onNotice: (text) => console.log(`  notice: ${text}`),
});

async function ask({ toolName, input, signal }) {
  if (flags.yes || !process.stdin.isTTY) return flags.yes === true;
  const terminal = createInterface({ input: process.stdin, output: process.stdout, terminal: false });
  const answer = terminal.question(`  Allow ${toolName} ${JSON.stringify(input)}? [y/N] `, { signal });
  return /^y/i.test(await answer.finally(() => terminal.close()));
}

let turn;
process.on("SIGINT", () => turn.abort());
try {
  for (const prompt of prompts.length > 0 ? prompts : TOUR) {
    console.log(`> ${prompt}`);
    turn = new AbortController();
    if (prompt === "/compact") {
      console.log((await conversation.compact(turn)) ? "compacted" : "not compacted");
    } else {
      const { status, text, reason } = await conversation.send(prompt, turn);
      console.log(`${status}: ${reason ?? text}`);
    }
  }
} finally {
  await conversation.end();
}
