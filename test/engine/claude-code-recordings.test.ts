import { expect, test } from "vitest";
import { createModel } from "../../src/llm/model.js";
import { scriptedModel } from "../support/model.js";
import { loopbackServer } from "../support/server.js";
import { recording, replayer, scriptedServer } from "./support.js";

/** What a case's note says about its session. */
const SESSIONS = {
  "PreToolUse/ask-nobody-to-ask": { canAsk: false },
  "Stop/always-blocks-cap-2": { env: { CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: "2" } },
};
const TOOL_CALLS = { "Stop/always-blocks-with-tool-calls": 11 };
/** What was recorded here is a matter of the agent's interface. The rest of the case is compared. */
const INTERFACE = {
  "SessionStart/system-message": { system_messages: ["MSG_A"] }, // Only the terminal shows it, and `-p` has none.
};

const replay = replayer("claude-code");
const server = scriptedServer();
const cases = recording("claude-code/cases.jsonl");
const needsServer = ({ groups }) => groups.some(({ hooks }) => hooks.some(({ type }) => type && type !== "mcp_tool"));

test("every recorded case is here", () => expect(cases).toHaveLength(327));

for (const each of cases.filter((each) => !needsServer(each))) {
  test.concurrent(each.id, ({ expect }) => check(each, expect, { handlerOf: mcpHandler, mcp: { lab: server } }));
}

for (const each of cases.filter(needsServer)) {
  const [hook] = each.groups[0].hooks;
  test(each.id, async () => check(each, expect, await (hook.type === "http" ? httpFor(hook) : modelFor(hook))));
}

function mcpHandler({ response, ...hook }) {
  const result = { content: [{ type: "text", text: response.text ?? "" }], isError: response.isError ?? false };
  return { ...hook, server: response === "down" ? "absent" : "lab", tool: "check", input: { result } };
}

async function httpFor({ response, ...hook }) {
  const { url, close } = await loopbackServer(() => (response.delayMs ? new Promise(() => {}) : response));
  if (response === "down") close();
  return { handlerOf: () => ({ ...hook, url }) };
}

async function modelFor({ response, ...hook }) {
  const text = typeof response === "string" ? response : JSON.stringify(response);
  const reply = response.status
    ? response
    : hook.type === "agent"
      ? { tool: "StructuredOutput", input: response }
      : text;
  const { settings, env } = await scriptedModel([reply]);
  return { handlerOf: () => ({ ...hook, prompt: "Is it fine? $ARGUMENTS" }), model: createModel(settings(), { env }) };
}

async function check(recorded, expect, options) {
  const { id, event } = recorded;
  const { engine, ended, project } = await replay(recorded, { ...options, ...SESSIONS[id] });
  const { stop_hook_active: _, ...payload } = JSON.parse(
    JSON.stringify(recorded.payload).replaceAll("/project", project),
  );
  const outcome = await engine.dispatch(event, payload);
  await engine.idle();
  const later = engine.takeDelivery();
  const fired = recorded.observed.fired && (await firings(engine, recorded, payload));
  await engine.close();

  const observed = { system_messages: [], ...recorded.observed, ...INTERFACE[id] };
  const statuses = outcome.runs.map((run) => ended.find(({ id }) => id === run.id).status);
  const isAllowed = event === "PermissionRequest" ? outcome.permission === "allow" : outcome.permission !== "defer";
  const { action, content, displayContent, updatedToolOutput } = outcome.output ?? {};
  const actual = {
    ran: outcome.runs.length,
    ran_hooks: outcome.runs.map((run) => engine.hooks.findIndex(({ path }) => path === run.path)),
    statuses: statuses.map((status, at) => (observed.statuses[at] === "unreported" ? "unreported" : status)),
    blocked: outcome.blocked,
    stopped: outcome.stopped,
    continued: outcome.continued || later.wake,
    context: [...outcome.context, ...later.context],
    system_messages: outcome.systemMessages,
    reason: outcome.reason,
    reasons: outcome.reasons,
    stop_reason: outcome.stopReason,
    permission: outcome.permission,
    updated_input: outcome.updatedInput,
    updated_output: updatedToolOutput?.stdout,
    tool_ran: event.startsWith("PostToolUse") || (!outcome.blocked && isAllowed),
    server_received: content ? { action, content } : { action },
    displayed: displayContent ?? payload.delta,
    fired,
  };
  expect(actual).toMatchObject(observed);
  for (const key of ["permission", "updated_input", "updated_output"]) expect(actual[key], key).toEqual(observed[key]);
  if (/notice|carrying its stderr/.test(recorded.note)) expect(later.feedback.join()).toContain("ERR_A");
}

/** How often Stop fires in a turn whose first Stop has sent the agent back. */
async function firings(engine, { id, event }, payload) {
  for (let fired = 2; fired < 100; fired++) {
    if (fired <= (TOOL_CALLS[id] ?? 0) + 1) await engine.dispatch("PreToolUse", { tool_name: "Bash", tool_input: {} });
    if (!(await engine.dispatch(event, payload)).continued) return fired;
  }
}
