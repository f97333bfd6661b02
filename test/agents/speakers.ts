// Plays a move through a protocol and the runtime, and reads the answer by that agent's rules.

import { readCopilotAnswer } from "../../src/agents/copilot/player.js";
import { readCursorAnswer } from "../../src/agents/cursor/player.js";
import { dshStandIn } from "../../src/agents/dsh/stand-in.js";
import { readGeminiAnswer } from "../../src/agents/gemini/player.js";
import { readHermesAnswer } from "../../src/agents/hermes/player.js";
import { type NativeMove, type Reception, SILENCE } from "../../src/agents/move.js";
import { openclawStandIn } from "../../src/agents/openclaw/stand-in.js";
import { opencodeStandIn } from "../../src/agents/opencode/stand-in.js";
import { standIn as piStandIn } from "../../src/agents/pi/stand-in.js";
import { readQwenAnswer } from "../../src/agents/qwen/player.js";
import { commandProtocolOf } from "../../src/agents/registry.js";
import { connect } from "../../src/runtime/plugin.js";
import { respond } from "../../src/runtime/respond.js";
import { receptionOf } from "../../src/scenarios/players/command.js";
import { DIALECTS } from "../support/dialects.js";
import type { Sandbox } from "../support/sandbox.js";
import { optionsFor, recordingsOf } from "./recordings.js";

const COMMON = { call: "PreToolUse", prompt: "UserPromptSubmit", stop: "Stop" };
const EVENTS = {
  codex: COMMON,
  "claude-code": COMMON,
  copilot: COMMON,
  qwen: COMMON,
  cursor: { call: "preToolUse", prompt: "beforeSubmitPrompt", stop: "stop" },
  gemini: { call: "BeforeTool", prompt: "BeforeAgent", stop: "AfterAgent" },
  hermes: { call: "pre_tool_call", prompt: "pre_llm_call", stop: "pre_verify" },
};
const STAND_INS = { opencode: opencodeStandIn, dsh: dshStandIn, openclaw: openclawStandIn, pi: piStandIn };
const READERS = {
  gemini: readGeminiAnswer,
  hermes: readHermesAnswer,
  copilot: readCopilotAnswer,
  qwen: readQwenAnswer,
  cursor: readCursorAnswer,
};

export async function speak(agent: string, box: Sandbox, move: NativeMove, cwd = box.project): Promise<Reception> {
  const options = { ...optionsFor(box), cwd };
  if (STAND_INS[agent]) {
    const load = (host) => connect(agent, host, options);
    const exports = agent === "openclaw" ? { default: { register: load } } : { apply: load, default: load };
    const play = await STAND_INS[agent](exports, { cwd, sessionId: crypto.randomUUID() });
    return { ...SILENCE, ...(await play(move)) };
  }
  const recorded = recordingsOf(agent, box)
    .flat()
    .find((record) => record.hook_event_name === EVENTS[agent][move.type] && !record.agent_id);
  const call = move.type === "call" && { tool_name: move.name, tool_input: move.input };
  // A move is no copy of an earlier one.
  const stamp = Object.fromEntries(
    ["timestamp", "generation_id"].filter((key) => key in recorded).map((key) => [key, crypto.randomUUID()]),
  );
  const payload = {
    ...recorded,
    ...call,
    ...stamp,
    cwd,
    workspace_cwd: cwd,
    ...(recorded.workspace_roots && { workspace_roots: [cwd] }),
  };
  const reply = await respond(await commandProtocolOf(agent), JSON.stringify(payload), options);
  if (READERS[agent]) return receptionOf({ read: READERS[agent] }, move.type, reply.stdout);

  const hook = { event: payload.hook_event_name, handler: { type: "command", command: "hookline" } };
  const read = DIALECTS[agent].read(hook, payload, { stderr: "", ...reply });
  if (read.error) throw new Error(`${agent} rejects ${reply.stdout}: ${read.error}`);
  const refused = move.type === "stop" ? "continued" : "denied";
  const outcome = read.blocks || read.permission === "deny" ? refused : read.permission === "ask" ? "asked" : "allowed";
  const [context, notices] = [read.context, read.systemMessage].map((text) => (text ? [text] : []));
  return { outcome, reason: read.reason, updatedInput: read.updatedInput, context, notices };
}
