// Plays a pack of cases, one turn each, in one session of a real agent or of the engine, and reports what came of each.
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { tool } from "ai";
import { z } from "zod";
import { createConversation } from "../../../src/api/ai-sdk.js";
import { createEngine } from "../../../src/api/index.js";
import { createModel } from "../../../src/llm/model.js";
import { scriptedModel } from "../../support/model.js";
import { type Sandbox, sandbox } from "../../support/sandbox.js";
import { runClaudeCode } from "../drivers/claude-code.js";
import { runCodex } from "../drivers/codex.js";
import type { Agent, Case } from "./cases.js";

const FILES = { codex: ".codex/hooks.json", "claude-code": ".claude/settings.json" };
const TOOL_EVENTS = ["PreToolUse", "PermissionRequest", "PostToolUse"];
const PAUSE = "case_pause_";

export interface Pack {
  agent: Agent;
  /** Only the first may be a case of SessionStart. */
  cases: Case[];
  /** Seconds between the ends of a case's handlers. */
  gap: number;
}

export async function playInAgent(pack: Pack) {
  const box = projectFor(pack);
  const model = modelFor(pack);
  const options = { prompts: promptsFor(pack), steps: Array(1000).fill(model.next), onAsk: "allow" as const };
  if (pack.agent === "codex") {
    const { notices, asked, hooks } = await runCodex(box, { ...options, trust: true });
    const statusesOf = ({ id }) => hooks.filter((run) => run.statusMessage === id).map(({ status }) => status);
    return observe(pack, box, { ...model, notices, asked, statusesOf });
  }
  const contested = pack.cases.filter(({ event }) => event === "PermissionRequest");
  const hesitation = ({ input }) => (contested.some(({ tag }) => input.command.includes(tag)) ? pack.gap * 15_000 : 0);
  const { notices, asked, hooks } = await runClaudeCode(box, { ...options, allow: [], hesitation });
  // Claude Code does not name the handlers that it reports, so they are known by their output, unless it threw that away.
  function statusesOf({ stdout, exit }, event) {
    const runs = hooks.filter((run) => run.event === event);
    const own = runs.filter((run) =>
      exit === "never" ? run.outcome === "cancelled" : run.stdout === stdout && run.exit === exit,
    );
    const thrown = runs.filter(({ stderr }) => stderr.startsWith("Failed to run"));
    return (own.length > 0 ? own : thrown).map(({ outcome }) => outcome);
  }
  return observe(pack, box, { ...model, notices, asked, statusesOf });
}

export async function playInEngine(pack: Pack) {
  const box = projectFor(pack);
  const model = modelFor(pack);
  const endpoint = await scriptedModel(async (request) => {
    const action = await model.next(request);
    return action.say ?? { tool: "Bash", input: { command: action.shell } };
  });
  const [notices, asked, runs] = [[], [], []];
  const engine = await createEngine({
    agent: pack.agent,
    cwd: box.project,
    env: box.env,
    systemRoot: box.system,
    trustProject: true,
    bypassHookTrust: true,
    onRunEnd: (run) => runs.push(run),
  });
  const Bash = tool({
    inputSchema: z.object({ command: z.string() }),
    needsApproval: true,
    execute: async ({ command }) => (await box.run("sh", ["-c", command])).stdout,
  });
  const conversation = createConversation(engine, {
    model: createModel(endpoint.settings(), { env: endpoint.env, cwd: box.project }),
    tools: { Bash },
    ask: (prompt) => asked.push(prompt) > 0,
    onNotice: (text) => notices.push(text),
  });
  for (const prompt of promptsFor(pack)) await conversation.send(prompt);
  await engine.idle();
  await conversation.end();
  // A failure's report may quote an answer that the agent dropped.
  const messages = notices.filter((text) => !/^A \w+ hook in .* failed/.test(text));
  const statusesOf = ({ id }) => runs.filter((run) => run.statusMessage === id).map(({ status }) => status);
  return observe(pack, box, { ...model, notices: messages, asked, statusesOf });
}

function projectFor({ agent, cases, gap }: Pack): Sandbox {
  const box = sandbox({ "handler.sh": fs.readFileSync(path.join(import.meta.dirname, "handler.sh")) });
  box.env.GAP = String(gap);
  const layers = { user: {}, project: {} };
  for (const { number, tag, event, groups } of cases) {
    for (const { layer, matcher, handlers } of groups) {
      const hooks = handlers.map(({ id, rank, config, ...answer }) => {
        for (const [part, text] of Object.entries(answer))
          box.write({ [`answers/${number}/${id}.${part}`]: `${text}` });
        const command = `sh handler.sh ${event === "SessionStart" ? event : tag} ${id} ${rank}`;
        const timeout = answer.exit === "never" ? Math.ceil(gap * 10) : undefined;
        return { type: "command", command, statusMessage: id, timeout, ...config };
      });
      layers[layer][event] = [...(layers[layer][event] ?? []), { matcher, hooks }];
    }
  }
  box.write({ [FILES[agent]]: { hooks: layers.project }, [path.join(box.home, FILES[agent])]: { hooks: layers.user } });
  return box;
}

/** One turn outlasts the hooks that nothing waits for. The last shows what the hooks have left in the conversation. */
function promptsFor({ cases }: Pack): string[] {
  return [...cases.map(({ tag }) => `${tag}prompt`), `${PAUSE}prompt`, "case_last_prompt"];
}

function modelFor({ cases, gap }: Pack) {
  const requests: { tag: string; text: string }[] = [];
  async function next({ text }) {
    const tag = text.match(/case_[^_]+_(?=prompt)/g).at(-1);
    const isFirst = !requests.some((request) => request.tag === tag);
    requests.push({ tag, text });
    if (tag === PAUSE) await setTimeout(gap * 12_000);
    const { event, number } = cases.find((each) => each.tag === tag) ?? {};
    return isFirst && TOOL_EVENTS.includes(event)
      ? { shell: `touch ${tag}original; echo RESULT_${number}_0` }
      : { say: `${tag}done` };
  }
  return { next, requests };
}

function observe({ agent, cases }: Pack, box: Sandbox, { requests, notices, asked, statusesOf }) {
  const told = requests.map(({ text }) => text).join("\n");
  // In Claude Code, a marker before a quotation mark is part of a complaint that repeats a rejected answer.
  const unquoted = agent === "claude-code" ? '(?!\\\\*")' : "";
  return cases.map(({ number, tag, event, groups }) => {
    const markers = (kinds: string, text: string) => [
      ...new Set(text.match(RegExp(`(?:${kinds})_${number}_\\d${unquoted}`, "g"))),
    ];
    const isOwn = (text: string) => text.includes(tag) || text.includes(`rewritten_${number}_`);
    const started = groups
      .flatMap(({ handlers }) => handlers)
      .filter(({ rank }) => box.exists(`answers/${number}/started-${rank}`));
    // When an async hook is heard is a matter of timing, and Codex reports no status for it.
    const late = started.filter(({ config }) => config.async).map(({ id }) => id);
    const isLate = (marker: string) => late.some((id) => marker.endsWith(`_${id}`));
    const statusOf = (each) => (each.config.async ? "async" : statusIn(statusesOf(each, event)));
    const context = markers("CTX|TXT", told);
    // Its silent firings, for the other cases, went well.
    const statusIn = (all: string[]) => all.find((status) => status !== "completed" && status !== "success") ?? all[0];
    return {
      statuses: Object.fromEntries(started.map((each) => [each.id, statusOf(each)])),
      modelRequests: requests.filter((request) => request.tag === tag).length,
      asked: asked.some((prompt) => isOwn(JSON.stringify(prompt))),
      made: fs.readdirSync(box.project).filter(isOwn),
      context: [...context.filter((marker) => !isLate(marker)), ...context.filter(isLate).sort()],
      feedback: markers("WHY|ERR|HALT|SYS|RESULT", told).sort(),
      // Without its terminal interface, Claude Code shows no message from the start of a session.
      shown: agent === "claude-code" && event === "SessionStart" ? [] : markers("SYS", notices.join("\n")).sort(),
    };
  });
}
