import path from "node:path";
import { droppedArguments } from "../../model/rewrite.js";
import type { Shell } from "../../model/tool-call.js";
import { combine, type Verdict } from "../../model/verdict.js";
import { PLATFORM_SHELL, readCall } from "../common/call.js";
import { withPlainPatch } from "../common/plain-patch.js";
import { isFeedback } from "../common/turn.js";
import { feedbackOf, type Link, type PluginProtocol, textOf } from "../plugin.js";
import { facts } from "./facts.js";
import { isOneOffRun, type Judge, lifecycleHooks } from "./lifecycle.js";
import type { CallInput, OpenCodeHooks, OpenCodeHost } from "./plugin-api.js";
import { conversationOf, type Session, sessionOf } from "./sessions.js";
import { mcpActionOf, OPENCODE_TOOLS } from "./tools.js";

/** OpenCode loads the user's copy of the plugin and the project's, and hands both the same client. */
const served = new WeakSet<object>();

export const opencode: PluginProtocol<OpenCodeHost> = {
  ...facts,
  tell({ client }, message) {
    if (isOneOffRun()) console.error(message);
    else client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => console.error(message));
  },
  connect(host, link) {
    if (served.has(host.client)) return {};
    served.add(host.client);
    return hooksFor(host, link);
  },
};

function hooksFor(host: OpenCodeHost, link: Link): OpenCodeHooks {
  let servers: string[] = [];
  const judge: Judge = (session, name, occurrence, payload = {}) =>
    link.judge({ ...conversationOf(session, host.directory), name, payload, ...occurrence });

  function callOf({ tool: name, callID: id }: CallInput, input: unknown) {
    const call = { name, input, id, cwd: host.directory, otherwise: mcpActionOf(name, servers) };
    return withPlainPatch(readCall(OPENCODE_TOOLS, call, shellOf(link.env.SHELL)));
  }

  /** OpenCode's own event for a start takes no answer, and a resumed session has none. */
  async function start(session: Session): Promise<Verdict> {
    if (session.startedIn) return {};
    session.startedIn = host.directory;
    const source = session.isNew ? "startup" : "resume";
    return judge(
      session,
      "chat.message",
      session.parent ? { type: "SubagentStart" } : { type: "SessionStart", source },
    );
  }

  return {
    ...lifecycleHooks(host, link, judge),
    config: (config) => link.attempt(() => (servers = Object.keys(config.mcp ?? {}))),
    async "chat.message"(input, output) {
      const refusal = await link.attempt(async () => {
        const session = sessionOf(input.sessionID);
        const typed = output.parts.filter((part) => !part.synthetic);
        const prompt = textOf(typed);
        const last = output.parts.at(-1);
        if (!last || typed.length === 0 || isFeedback(prompt)) return;
        session.speaker = { agent: output.message.agent, model: output.message.model };
        session.wasSentBack = false;
        let verdict = await start(session);
        if (!session.parent) {
          const occurrence = {
            type: "UserPromptSubmit",
            prompt,
            ...(isOneOffRun() && { typed: unquoted(prompt) }),
          } as const;
          verdict = combine(verdict, await judge(session, "chat.message", occurrence, input));
        }
        if (verdict.decision === "deny") {
          // What the start had for the model goes with the refused prompt, so the next prompt starts again.
          if (verdict.context?.length) session.startedIn = undefined;
          // OpenCode shows a general error in place of the reason.
          opencode.tell(host, `Hookline refused this prompt: ${verdict.reason}`);
          return verdict.reason;
        }
        const { id, sessionID, messageID } = last;
        const text = feedbackOf(verdict);
        if (text) output.parts.push({ id: `${id}h`, sessionID, messageID, type: "text", text, synthetic: true });
      });
      if (refusal) throw new Error(refusal);
    },
    async "tool.execute.before"(input, output) {
      const { decision, reason } = await link.gate(async () => {
        const session = sessionOf(input.sessionID);
        const call = callOf(input, { ...output.args });
        const verdict = await judge(session, "tool.execute.before", { type: "PreToolUse", call }, { input, output });
        if (verdict.decision === "deny") return verdict;
        // OpenCode ignores a new object in place of the arguments.
        for (const name of droppedArguments(output.args, verdict.updatedInput)) delete output.args[name];
        Object.assign(output.args, verdict.updatedInput);
        session.calls.set(input.callID, verdict.updatedInput ? callOf(input, output.args) : call);
        return verdict;
      });
      if (decision === "deny") throw new Error(reason);
    },
    "tool.execute.after": (input, output) =>
      link.attempt(async () => {
        const session = sessionOf(input.sessionID);
        const call = session.calls.take(input.callID) ?? callOf(input, input.args);
        const result = { response: output.content ?? output.output, failed: Boolean(output.metadata?.exit) };
        const verdict = await judge(session, "tool.execute.after", { type: "PostToolUse", call, ...result }, { input });
        const { updatedResult } = verdict;
        if (typeof updatedResult === "string") output.output = updatedResult;
        else if (Array.isArray(updatedResult)) output.content = updatedResult;
        const text = feedbackOf(verdict);
        if (!text) return;
        if (output.content) output.content.push({ type: "text", text });
        else output.output = `${output.output ?? ""}\n\n${text}`;
      }),
    "experimental.text.complete": (input, output) =>
      link.attempt(() => (sessionOf(input.sessionID).lastText = output.text)),
    "experimental.session.compacting": (input) =>
      link.attempt(() =>
        judge(sessionOf(input.sessionID), "experimental.session.compacting", { type: "PreCompact", trigger: "auto" }),
      ),
    "experimental.chat.system.transform": (input, output) =>
      link.attempt(async () => {
        const restored = input.sessionID && (await sessionOf(input.sessionID).restored);
        if (restored) output.system.push(restored);
      }),
  };
}

/** The tool is called `bash` whichever shell runs it. */
function shellOf(program: string | undefined): Shell {
  if (!program) return PLATFORM_SHELL;
  return /^(?:pwsh|powershell)/i.test(path.basename(program)) ? "powershell" : "posix";
}

/** `opencode run` puts quotes around an argument that has a space, and escapes those in it. */
function unquoted(prompt: string): string {
  return prompt.replace(/^"(.*?)(?<!\\)"(?=\n|$)/s, (_, argument: string) => argument.replaceAll('\\"', '"'));
}
