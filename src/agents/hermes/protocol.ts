import fs from "node:fs";
import path from "node:path";
import { requireString, textsIn } from "../../dialects/tools/fields.js";
import type { Event, EventSource, Occurrence } from "../../model/event.js";
import { asString, type JsonObject, objectOr } from "../../model/json.js";
import type { ToolCall } from "../../model/tool-call.js";
import type { Verdict } from "../../model/verdict.js";
import { quotedWord } from "../../shell/quote.js";
import { removeFile, writePrivate } from "../../system/store/private.js";
import { rootsOf, withHome } from "../../system/store/roots.js";
import { readCall } from "../common/call.js";
import { eventNamedIn, joined, jsonReply } from "../common/encode.js";
import { listOf } from "../common/handlers.js";
import { withPlainPatch } from "../common/plain-patch.js";
import { readPrompt } from "../common/prompt.js";
import { mcpActionOf } from "../common/tools.js";
import { withoutHalt } from "../common/turn.js";
import type { Protocol } from "../protocol.js";
import { Conversation } from "./conversation.js";
import { capabilities, facts } from "./facts.js";
import { HERMES_TOOLS, resultIn } from "./tools.js";
import { secondsWaited } from "./wait.js";

/** Older releases report their own review of a conversation as a turn of the user's. */
const OWN_REVIEW =
  /^Review the conversation above and (?:update the skill library|update two things|consider saving to memory)/;
/** `pre_verify` has let the turn end, or has sent it back. */
const [VERIFIED, SENT_BACK] = ["hermes-verified", "hermes-sent-back"];

export const hermes: Protocol = {
  ...facts,
  decode(payload, { cwd: processFolder, env }) {
    const name = requireString(payload, "hook_event_name");
    const roots = rootsOf(env);
    // The payload has the folder of the Hermes process. A gateway's tools work in the one that this variable names.
    const origin = path.resolve(
      processFolder,
      asString(payload.cwd) ?? "",
      withHome(env.TERMINAL_CWD ?? "", roots.home),
    );
    const { id: sessionId, folder: cwd, subagent } = new Conversation(payload, origin, roots);
    return {
      agent: "hermes",
      name,
      payload,
      sessionId,
      origin,
      cwd,
      ...occurrenceOf(name, payload, cwd, roots.home),
      subagent,
    };
  },
  unfold(event, session, { env }) {
    new Conversation(event.payload, event.origin, rootsOf(env)).learnFrom(event);
    if (event.type === "PreToolUse" && event.call.name === "clarify") {
      const message = asString(event.call.input.question) ?? "Hermes has a question.";
      return [event, { ...sourceOf(event), type: "Notification", message, needsPerson: true }];
    }
    if (event.type !== "UserPromptSubmit" && event.type !== "Stop") return [event];
    // An interrupted turn leaves its mark behind, so a prompt takes it too.
    const [wasVerified, wasSentBack] = [VERIFIED, SENT_BACK].map((mark) => removeFile(path.join(session, mark)));
    if (event.type === "UserPromptSubmit") return [...startOf(event, session), event];
    // `post_llm_call` ends every turn. `pre_verify` comes before it only after an edit by a file tool, and three times at most.
    if (event.name === "pre_verify") return [event];
    return wasVerified ? [] : [{ ...event, continued: wasSentBack === true }];
  },
  answered(event, verdict, session) {
    if (event.name !== "pre_verify") return;
    const { action } = answerTo(event, withoutHalt(event.type, verdict));
    writePrivate(path.join(session, action ? SENT_BACK : VERIFIED), "", "w");
  },
  capabilitiesFor: ({ name }, { env }) => ({
    ...capabilities,
    longestWait: secondsWaited({ roots: rootsOf(env), env }),
    ...(name === "post_llm_call" && { deny: [], context: [] }),
  }),
  encode: (event, verdict) => jsonReply(answerTo(event, withoutHalt(event.type, verdict))),
  refuse(input, reason) {
    const named = eventNamedIn(input) ?? "pre_tool_call";
    // Hermes logs the standard error of a hook that fails.
    if (named !== "pre_tool_call") return { stdout: "", stderr: `${reason}\n`, exitCode: 1 };
    return jsonReply({ action: "block", message: reason });
  },
};

function occurrenceOf(name: string, payload: JsonObject, cwd: string, home: string): Occurrence {
  const extra = objectOr(payload.extra);
  const text = (key: string) => asString(extra[key]) ?? "";
  const call = () => callOf(payload, cwd, home);
  const stopping = (key: string) => ({
    lastMessage: text(key),
    continued: Number(extra.attempt) > 0,
    backgroundWork: false,
  });
  const isUsersTurn = extra.platform !== "subagent" && !OWN_REVIEW.test(text("user_message"));
  switch (name) {
    case "pre_llm_call":
      return isUsersTurn
        ? { type: "UserPromptSubmit", ...readPrompt(promptOf(extra.user_message), facts.promptMarks) }
        : { type: "Other" };
    case "pre_tool_call":
      return { type: "PreToolUse", call: call() };
    case "post_tool_call": {
      if (extra.status === "blocked") return { type: "Other" };
      const failed = extra.status === "error" || Boolean(resultIn(extra.result).exit_code);
      return { type: "PostToolUse", call: call(), response: extra.result, failed };
    }
    case "pre_verify":
      return isUsersTurn ? { type: "Stop", ...stopping("final_response") } : { type: "Other" };
    case "post_llm_call":
      return isUsersTurn ? { type: "Stop", ...stopping("assistant_response") } : { type: "Other" };
    case "subagent_stop":
      return { type: "SubagentStop", ...stopping("child_summary") };
    case "pre_approval_request":
      // A model decides this one.
      if (extra.surface === "smart") return { type: "Other" };
      return { type: "Notification", message: text("description") || "Hermes needs an approval.", needsPerson: true };
    case "on_session_finalize":
      return { type: "SessionEnd", reason: text("reason") || "other" };
    default:
      return { type: "Other" };
  }
}

/** A message with pictures is a list of parts. */
function promptOf(message: unknown): string {
  return (
    asString(message) ??
    listOf(message)
      .flatMap((part) => textsIn(objectOr(part).text))
      .join("\n")
  );
}

function callOf(payload: JsonObject, cwd: string, home: string): ToolCall {
  const extra = objectOr(payload.extra);
  const name = requireString(payload, "tool_name");
  const raw = { name, input: objectOr(payload.tool_input), cwd, id: asString(extra.tool_call_id) || undefined };
  if (name === "execute_code")
    return {
      ...raw,
      kind: "shell",
      shell: "posix",
      command: `python3 -c ${quotedWord(requireString(raw.input, "code"))}`,
    };
  const locate = (file: string) => withHome(file, home);
  const call = withPlainPatch(
    readCall(HERMES_TOOLS, { ...raw, locate, otherwise: mcpActionOf(name) }, "posix"),
    locate,
  );
  const real = asString(resultIn(extra.result).resolved_path);
  const isElsewhere = real && "path" in call && real !== path.resolve(cwd, call.path) && fs.existsSync(real);
  return isElsewhere ? { ...call, path: real } : call;
}

function sourceOf({ agent, name, payload, sessionId, origin, cwd }: Event): EventSource {
  return { agent, name, payload, sessionId, origin, cwd };
}

/** `on_session_start` takes no answer and skips resumed conversations, so the first prompt seen stands for the start. */
function startOf(event: Event, session: string): Event[] {
  const started = path.join(session, "hermes-started");
  const isFirstTurn = objectOr(event.payload.extra).is_first_turn === true;
  if (!isFirstTurn && fs.existsSync(started)) return [];
  writePrivate(started, "", "w");
  const source = isFirstTurn ? "startup" : "resume";
  return [{ ...sourceOf(event), type: "SessionStart", source }];
}

function answerTo(event: Event, { decision, reason, updatedInput, context = [], notices = [] }: Verdict): JsonObject {
  if (event.name === "pre_tool_call") {
    if (decision === "deny") return { action: "block", message: reason };
    return updatedInput ? { action: "modify", args: updatedInput } : {};
  }
  if (event.name === "pre_verify") {
    const message = joined([...(decision === "deny" && reason ? [reason] : []), ...context]);
    return message ? { action: "continue", message } : {};
  }
  if (event.name !== "pre_llm_call") return {};
  return { context: joined([...context, ...notices.map((notice) => `Pass this on to the user: ${notice}`)]) };
}
