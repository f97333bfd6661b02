// What the drivers of all agents but Codex and Claude Code share. Each runs one turn, with nobody to ask.
import path from "node:path";
import { text } from "node:stream/consumers";
import { type Part, scriptedModel, textsOf } from "../../support/model.js";
import type { Sandbox } from "../../support/sandbox.js";
import { folderOf } from "../programs.mjs";
import {
  type Action,
  type AgentRequest,
  lastTold,
  playerOf,
  type Session,
  type SessionOptions,
  startAgent,
} from "./session.js";

export const NODE_24 = path.join(folderOf("node24"), "bin/node");

export const packageOf = (agent: string, file: string) => path.join(folderOf(agent), "node_modules", file);

/** An agent's own tool call for each neutral action that it has a tool for. */
export type Tools = Record<string, (action) => Part>;

export interface Model {
  url: string;
  requests: AgentRequest[];
  /** The tool calls so far, each with its result. */
  calls(): { action: Action; told: string | undefined }[];
}

export function partOf(action: Action, tools: Tools): Part {
  if ("say" in action) return action.say;
  if ("tool" in action) return action;
  const kind = Object.keys(tools).find((each) => each in action);
  if (!kind) throw new Error(`This driver cannot do ${JSON.stringify(action)}`);
  return tools[kind](action);
}

/** Plays the steps over OpenAI's Chat Completions API. A request that offers no tools is housekeeping. */
export async function chatModel(options: SessionOptions, tools: Tools): Promise<Model> {
  const play = playerOf(options);
  const exchanges = [];
  const requests: AgentRequest[] = [];
  const { url } = await scriptedModel(async (raw) => {
    const request: AgentRequest = { kind: raw.tools.length > 0 ? "main" : "side", text: raw.text, body: raw.body };
    requests.push(request);
    const actions = await play(request);
    if ("fail" in actions[0]) return { status: actions[0].fail };
    exchanges.push({ raw, actions });
    return actions.map((action) => partOf(action, tools));
  });
  // OpenClaw strips the punctuation from a call's id.
  const bare = (id?: string) => id?.replace(/[\W_]/g, "");
  const resultOf = (id: string) =>
    requests.flatMap(({ body }) => body.messages).find((message) => bare(message.tool_call_id) === bare(id));
  const calls = () =>
    exchanges.flatMap(({ raw, actions }) =>
      actions.flatMap((action, at) => {
        const id = raw.answer[at]?.id;
        return id ? [{ action, told: resultOf(id) && textsOf(resultOf(id).content).join("\n") }] : [];
      }),
    );
  return { url, requests, calls };
}

export function promptOf({ prompts = ["Go."] }: SessionOptions): string {
  if (prompts.length !== 1) throw new Error("This driver runs one turn.");
  return prompts[0];
}

/**
 * Runs the agent to its end. Most of these agents hand a refusal to the model unmarked, so `blocked` goes by Hookline's
 * own wording: for a refusal in other words, look at `told` and at the files.
 */
export async function runTurn(
  box: Sandbox,
  model: Model,
  [program, ...args]: string[],
  options: SessionOptions,
): Promise<Session> {
  const env = { PWD: path.resolve(box.project, options.cwd ?? "."), NO_COLOR: "1", DO_NOT_TRACK: "1", ...options.env };
  const agent = startAgent(box, program, args, { ...options, env });
  agent.child.stdin.end();
  const [stdout, code] = await Promise.all([text(agent.child.stdout), agent.closed]);
  const output = `${agent.stderr()}\n${stdout}`;
  if (model.requests.length === 0 && code !== 0 && !output.includes("Hookline"))
    throw new Error(`The agent exited ${code}: ${output}`);
  return {
    calls: model.calls().map((call) => ({
      ...call,
      inSubagent: false,
      blocked: /Hookline (?:refused|is required)|hookline allow/.test(call.told ?? ""),
    })),
    requests: model.requests,
    told: lastTold(model.requests),
    notices: output.split("\n").filter(Boolean),
    asked: [],
    stderr: agent.stderr(),
  };
}
