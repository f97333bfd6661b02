// A scripted stand-in for the Responses API, which is all that Codex speaks.
import { json } from "node:stream/consumers";
import { eventStream, serve, textsOf } from "../../support/model.js";
import { type Action, type AgentRequest, type Call, playerOf, type SessionOptions } from "./session.js";

const USAGE = { input_tokens: 10, output_tokens: 1, total_tokens: 11 };
const REFUSAL = /(?:Command|Tool call) blocked by PreToolUse hook/;
const WAIT = { tool: "wait_agent", namespace: "collaboration", input: { timeout_ms: 300_000 } };

export async function codexModel(options: SessionOptions, interrupt: () => void) {
  const play = playerOf(options);
  const requests: AgentRequest[] = [];
  const made: { id: string; action: Action; inSubagent: boolean }[] = [];
  let serial = 0;
  let awaitsSubagent = false;

  const server = await serve(async (incoming, response) => {
    if (incoming.method !== "POST" || !incoming.url.endsWith("/responses")) return response.writeHead(404).end("{}");
    const body = await json(incoming);
    const text = body.input.flatMap((item) => textsOf(item.content ?? item.output)).join("\n");
    const request = { kind: kindOf(incoming.headers), text, body };
    requests.push(request);

    const waits =
      awaitsSubagent &&
      request.kind === "main" &&
      !REFUSAL.test(resultOf(made.findLast(({ action }) => "subagent" in action).id));
    const actions = waits ? [WAIT] : await play(request);
    if (request.kind === "main") awaitsSubagent = actions.some((action) => "subagent" in action);

    const emit = eventStream(response);
    const id = `resp_${++serial}`;
    emit("response.created", { response: { id } });
    if (actions.some((action) => "interrupt" in action)) return interrupt();
    for (const action of actions) {
      const item = itemOf(action, ++serial);
      if (item.call_id && !waits) made.push({ id: item.call_id, action, inSubagent: request.kind === "subagent" });
      emit("response.output_item.done", { item });
    }
    emit("response.completed", { response: { id, usage: USAGE } });
    response.end();
  });

  function resultOf(id: string): string | undefined {
    const result = requests
      .flatMap(({ body }) => body.input)
      .find((item) => item.call_id === id && item.type.endsWith("_output"));
    return result && textsOf(result.output).join("");
  }

  const calls = (): Call[] =>
    made.map(({ id, ...call }) => ({ ...call, told: resultOf(id), blocked: REFUSAL.test(resultOf(id) ?? "") }));
  return { ...server, requests, calls };
}

function kindOf(headers): AgentRequest["kind"] {
  const { request_kind, session_id, thread_id } = JSON.parse(headers["x-codex-turn-metadata"] ?? "{}");
  if (request_kind === "compaction") return "compaction";
  return session_id === thread_id ? "main" : "subagent";
}

function itemOf(action: Action, serial: number) {
  const call_id = `call_${serial}`;
  if ("say" in action) {
    return {
      type: "message",
      role: "assistant",
      id: `msg_${serial}`,
      content: [{ type: "output_text", text: action.say }],
    };
  }
  if ("patch" in action) return { type: "custom_tool_call", call_id, name: "apply_patch", input: action.patch };
  if ("read" in action) return itemOf({ shell: `cat ${JSON.stringify(action.read)}` }, serial);
  if ("shell" in action) {
    // On a busy machine the default wait can pass before the command ends, and PostToolUse would not fire.
    return itemOf(
      { tool: "exec_command", input: { cmd: action.shell, login: false, yield_time_ms: 30_000, ...action.input } },
      serial,
    );
  }
  if ("write" in action) {
    const lines = action.content.replace(/\n$/, "").replace(/^/gm, "+");
    return itemOf({ patch: `*** Begin Patch\n*** Add File: ${action.write}\n${lines}\n*** End Patch\n` }, serial);
  }
  if ("subagent" in action) {
    const input = { task_name: `task_${serial}`, message: action.subagent, fork_turns: "none" };
    return itemOf({ tool: "spawn_agent", namespace: "collaboration", input }, serial);
  }
  const { tool, input = {}, namespace } = action;
  return { type: "function_call", call_id, name: tool, namespace, arguments: JSON.stringify(input) };
}
