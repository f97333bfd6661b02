import type { Capabilities } from "../../model/capabilities.js";
import type { Occurrence } from "../../model/event.js";
import { type JsonObject, objectOr } from "../../model/json.js";
import { droppedArguments } from "../../model/rewrite.js";
import type { ToolCall } from "../../model/tool-call.js";
import { combine, type Verdict } from "../../model/verdict.js";
import { rootsOf } from "../../system/store/roots.js";
import { Recent } from "../common/recent.js";
import { asFeedback, isFeedback } from "../common/turn.js";
import { feedbackOf, type Link, type PluginProtocol } from "../plugin.js";
import { facts } from "./facts.js";
import type { CallAnswer, HookContext, OpenClawHost } from "./plugin-api.js";
import { callOf } from "./tools.js";

/** OpenClaw's own default is 15 seconds, and this is the most that it allows. */
const PATIENT = { timeoutMs: 600_000 };
const LONGEST_QUESTION = 256;
/** Calls another tool, which is announced by itself under an id that holds the wrapper's. */
const WRAPPER = "tool_call";
const HARMLESS: readonly ToolCall["kind"][] = ["read", "search", "list"];

interface SessionState {
  /** The calls that were not refused and have not ended, by id. */
  readonly calls: Recent<ToolCall>;
  workspace?: string;
  hasStarted?: boolean;
  wasCompacted?: boolean;
  /** Why the prompt that is being built must not run. */
  refusal?: string;
  hadSideEffects?: boolean;
  wasSentBack?: boolean;
  /** The last stop was refused. */
  isRevising?: boolean;
}

/** Shared by all registrations, since OpenClaw may register a plugin again while a conversation goes on. */
const states = new Recent<SessionState>();

export const openclaw: PluginProtocol<OpenClawHost> = {
  ...facts,
  tell: ({ logger }, text) => logger.warn(text),
  connect(host, link) {
    function originOf(context: HookContext): string {
      const state = stateOf(context);
      state.workspace ??=
        context.workspaceDir ?? host.runtime?.agent?.resolveAgentWorkspaceDir?.(host.config, context.agentId ?? "main");
      return state.workspace ?? process.cwd();
    }
    const judge: Plugin["judge"] = (context, name, occurrence, { payload = {}, limits } = {}) => {
      const subagent = isSubagent(context) ? { id: context.sessionKey ?? "", type: context.agentId ?? "" } : undefined;
      const conversation = { sessionId: idOf(context), origin: originOf(context), subagent };
      return link.judge({ ...conversation, name, payload, ...occurrence }, limits);
    };
    const plugin = { host, link, originOf, judge };
    watchTools(plugin);
    watchTurns(plugin);
    watchSessions(plugin);
  },
};

interface Plugin {
  readonly host: OpenClawHost;
  readonly link: Link;
  originOf(context: HookContext): string;
  judge(
    context: HookContext,
    name: string,
    occurrence: Occurrence,
    more?: { payload?: JsonObject; limits?: Partial<Capabilities> },
  ): Promise<Verdict>;
}

function watchTools({ host, link, originOf, judge }: Plugin): void {
  host.on(
    "before_tool_call",
    async (event, context) =>
      answerOf(
        event.params,
        await link.gate(async () => {
          if (event.toolName === WRAPPER) return {};
          const read = (params: JsonObject) => callOf({ ...event, params }, originOf(context), rootsOf(link.env).home);
          const call = read(event.params);
          // A question can reach a person only in a conversation that came through a channel.
          const more = { payload: { ...event }, limits: { ask: context.requester?.channel !== undefined } };
          const verdict = await judge(context, "before_tool_call", { type: "PreToolUse", call }, more);
          if (verdict.decision === "deny") return verdict;
          const state = stateOf(context);
          state.calls.set(call.id ?? "", verdict.updatedInput ? read(verdict.updatedInput) : call);
          state.hadSideEffects ||= !HARMLESS.includes(call.kind);
          return verdict;
        }),
      ),
    PATIENT,
  );
  host.registerAgentToolResultMiddleware(
    (event, context) =>
      link.attempt(async () => {
        const { toolCallId, result, isError } = event;
        const failed = isError || Boolean(objectOr(result.details).exitCode);
        const { calls } = stateOf(context);
        const call = calls.take([...calls.keys()].find((id) => id.includes(`:${toolCallId}:`)) ?? toolCallId);
        if (!call) return undefined;
        const occurrence = { type: "PostToolUse", call, response: result.content, failed } as const;
        const verdict = await judge(context, "tool_result", occurrence);
        const text = feedbackOf(verdict);
        if (!text && !verdict.updatedResult) return undefined;
        const content = Array.isArray(verdict.updatedResult) ? verdict.updatedResult : result.content;
        return { result: { ...result, content: [...content, ...(text ? [{ type: "text", text }] : [])] } };
      }),
    { runtimes: ["openclaw", "codex"] },
  );
}

function watchTurns({ host, link, judge }: Plugin): void {
  /** `session_start` takes no answer, and does not fire without a gateway. */
  async function start(context: HookContext, hasHistory: boolean): Promise<Verdict> {
    const state = stateOf(context);
    const source = state.wasCompacted ? "compact" : hasHistory ? "resume" : "startup";
    if (state.hasStarted && (!state.wasCompacted || isSubagent(context))) return {};
    Object.assign(state, { hasStarted: true, wasCompacted: false });
    const occurrence: Occurrence = isSubagent(context) ? { type: "SubagentStart" } : { type: "SessionStart", source };
    return judge(context, "before_prompt_build", occurrence);
  }

  host.on(
    "before_prompt_build",
    (event, context) =>
      link.attempt(async () => {
        const state = stateOf(context);
        const prompt = event.currentUserMessage ?? event.prompt;
        state.wasSentBack = isFeedback(event.prompt, state.isRevising ? {} : undefined);
        if (!state.wasSentBack) state.hadSideEffects = false;
        let verdict = await start(context, Boolean(event.messages?.length));
        if (!state.wasSentBack && isFromPerson(context)) {
          verdict = combine(verdict, await judge(context, "before_prompt_build", { type: "UserPromptSubmit", prompt }));
        }
        state.refusal = verdict.decision === "deny" ? verdict.reason : undefined;
        // What the start had for the model goes with a refused prompt, so the next prompt starts again.
        if (state.refusal && verdict.context?.length) state.hasStarted = false;
        return !state.refusal && verdict.context?.length ? { prependContext: feedbackOf(verdict) } : undefined;
      }),
    PATIENT,
  );
  host.on(
    "before_agent_run",
    async (_event, context) => {
      const refusal = await link.attempt(() => stateOf(context).refusal);
      return refusal ? { outcome: "block", reason: "hookline", message: refusal } : { outcome: "pass" };
    },
    PATIENT,
  );
  host.on(
    "before_agent_finalize",
    (event, context) =>
      link.attempt(async () => {
        const state = stateOf(context);
        const { wasSentBack: continued = false, hadSideEffects } = state;
        const type = isSubagent(context) ? "SubagentStop" : "Stop";
        const stop = { type, lastMessage: event.lastAssistantMessage ?? "", continued, backgroundWork: false } as const;
        // OpenClaw drops a revision, in silence, once the turn has changed anything.
        const limits = hadSideEffects ? { deny: [] } : undefined;
        const { decision, reason } = await judge(context, "before_agent_finalize", stop, { limits });
        state.isRevising = decision === "deny";
        return state.isRevising ? { action: "revise" as const, reason: asFeedback(reason) } : undefined;
      }),
    PATIENT,
  );
}

function watchSessions({ host, link, judge }: Plugin): void {
  host.on(
    "before_compaction",
    (_event, context) =>
      link.attempt(() => judge(context, "before_compaction", { type: "PreCompact", trigger: "auto" })),
    PATIENT,
  );
  host.on(
    "after_compaction",
    (event, context) =>
      link.attempt(async () => {
        if (event.compactedCount === 0) return;
        stateOf(context).wasCompacted = true;
        await judge(context, "after_compaction", { type: "PostCompact", trigger: "auto" });
      }),
    PATIENT,
  );
  host.on(
    "session_end",
    (event, context) =>
      link.attempt(async () => {
        if (isSubagent(context) || event.reason === "compaction") return;
        await judge(context, "session_end", { type: "SessionEnd", reason: event.reason ?? "other" });
        states.delete(idOf(context));
      }),
    PATIENT,
  );
}

function answerOf(input: JsonObject, { decision, reason = "", updatedInput }: Verdict): CallAnswer | undefined {
  if (decision === "deny") return { block: true, blockReason: reason };
  // OpenClaw spreads these over the call's own, so an argument goes only if it is named.
  const unset = Object.fromEntries(droppedArguments(input, updatedInput).map((name) => [name, undefined]));
  const params = updatedInput && { ...unset, ...updatedInput };
  if (decision !== "ask") return params && { params };
  const description = reason.slice(0, LONGEST_QUESTION) || "A hook asks whether this call may run.";
  return { params, requireApproval: { title: "Hookline", description } };
}

function idOf({ sessionId, sessionKey }: HookContext): string {
  return sessionId ?? sessionKey ?? "";
}

function stateOf(context: HookContext): SessionState {
  return states.open(idOf(context), () => ({ calls: new Recent() }));
}

function isSubagent({ sessionKey }: HookContext): boolean {
  return sessionKey?.includes(":subagent:") ?? false;
}

/** Heartbeats, scheduled jobs and other sessions start turns too. */
function isFromPerson(context: HookContext): boolean {
  const { trigger = "user", inputProvenance } = context;
  return trigger === "user" && (inputProvenance?.kind ?? "external_user") === "external_user" && !isSubagent(context);
}
