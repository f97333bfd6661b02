import type { Occurrence } from "../../model/event.js";
import type { JsonObject } from "../../model/json.js";
import type { Verdict } from "../../model/verdict.js";
import { asFeedback } from "../common/turn.js";
import { feedbackOf, type Link } from "../plugin.js";
import type { BusEvent, OpenCodeHooks, OpenCodeHost, PermissionQuestion } from "./plugin-api.js";
import { type Session, sessionOf, sessions } from "./sessions.js";

export type Judge = (session: Session, name: string, occurrence: Occurrence, payload?: JsonObject) => Promise<Verdict>;

/** `opencode run` disposes of the instance as soon as the session is idle, which would cancel a prompt sent before. */
const LONGEST_WAIT_FOR_DISPOSAL_MS = 5000;

/** The Stop events that are being judged or acted on, in any instance. */
const stopping = new Set<Promise<unknown>>();
/** The sessions that go on after `opencode run` has stopped listening. */
const unattended = new WeakSet<Session>();

export function isOneOffRun(): boolean {
  return process.argv.includes("run", 2);
}

/** The handlers for what OpenCode only announces: it waits for none of these events, and takes no answer. */
export function lifecycleHooks(host: OpenCodeHost, link: Link, judge: Judge): Pick<OpenCodeHooks, "event" | "dispose"> {
  let isDisposed = false;
  let announceDisposal = () => {};
  const disposal = new Promise<void>((resolve) => {
    announceDisposal = resolve;
  });

  async function stop(session: Session): Promise<void> {
    const { lastText = "", wasSentBack = false } = session;
    const state = { lastMessage: lastText, continued: wasSentBack, backgroundWork: false };
    if (unattended.has(session)) console.error(lastText);
    const verdict = await judge(session, "session.idle", { type: session.parent ? "SubagentStop" : "Stop", ...state });
    if (verdict.decision !== "deny") return;
    if (isOneOffRun() && !unattended.has(session)) {
      await Promise.race([disposal, new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_FOR_DISPOSAL_MS))]);
      if (isDisposed) unattended.add(session);
    } else if (isDisposed && !unattended.has(session)) return;
    session.wasSentBack = true;
    const body = { ...session.speaker, parts: [{ type: "text", text: asFeedback(verdict.reason) }] };
    const { error } = await host.client.session.prompt({ path: { id: session.id }, body });
    if (error) throw new Error(`the turn could not be sent back: ${JSON.stringify(error)}`);
  }

  async function fail(session: Session, error: string): Promise<void> {
    await judge(session, "session.error", { type: "StopFailure", error });
  }

  async function answer(question: PermissionQuestion): Promise<void> {
    const session = sessionOf(question.sessionID);
    // Leave to run a call is no leave to run it in a loop.
    const call = question.permission === "doom_loop" ? undefined : session.calls.get(question.tool?.callID ?? "");
    const message = `OpenCode asks for the permission ${question.permission}.`;
    const occurrence: Occurrence = call
      ? { type: "PermissionRequest", call }
      : { type: "Notification", message, needsPerson: true };
    const { decision } = await judge(session, "permission.asked", occurrence, { ...question });
    if (decision !== "allow" && decision !== "deny" && !isUnattended(session)) return;
    await host.client.postSessionIdPermissionsPermissionId({
      path: { id: session.id, permissionID: question.id },
      body: { response: decision === "allow" ? "once" : "reject" },
    });
  }

  async function restore(session: Session): Promise<string> {
    await judge(session, "session.compacted", { type: "PostCompact", trigger: "auto", summary: session.lastText });
    if (session.parent) return "";
    return feedbackOf(await judge(session, "session.compacted", { type: "SessionStart", source: "compact" }));
  }

  async function end(session: Session, name: string, reason: string): Promise<void> {
    if (session.parent || session.startedIn !== host.directory) return;
    session.startedIn = undefined;
    session.isNew = false;
    await judge(session, name, { type: "SessionEnd", reason });
  }

  function observe({ type, properties }: BusEvent): unknown {
    switch (type) {
      case "session.created":
      case "session.updated": {
        const session = sessionOf(properties.info.id);
        session.isNew ||= type === "session.created";
        if (properties.info.parentID) session.parent = sessionOf(properties.info.parentID);
        return;
      }
      case "session.deleted":
        return end(sessionOf(properties.info.id), type, "clear");
      case "message.updated": {
        const { role, sessionID, finish, error, summary } = properties.info;
        if (role !== "assistant" || summary === true) return;
        sessionOf(sessionID).hasAnswered = finish !== undefined && finish !== "tool-calls" && !error;
        if (finish !== undefined && !error) sessionOf(sessionID).failure = undefined;
        return;
      }
      case "session.error": {
        const { sessionID, error } = properties;
        // A turn that the user has interrupted has not failed.
        if (!sessionID || !error || error.name === "MessageAbortedError") return;
        sessionOf(sessionID).failure = error.data?.message ?? error.name;
        return;
      }
      case "session.idle": {
        const session = sessionOf(properties.sessionID);
        const { hasAnswered, failure } = session;
        if (!hasAnswered && failure === undefined) return;
        session.hasAnswered = false;
        session.failure = undefined;
        const work = link
          .attempt(() => (failure === undefined ? stop(session) : fail(session, failure)))
          .finally(() => stopping.delete(work));
        stopping.add(work);
        return work;
      }
      case "session.compacted": {
        const session = sessionOf(properties.sessionID);
        session.restored = link.attempt(() => restore(session));
        return session.restored;
      }
      case "permission.asked":
        return answer(properties);
      case "question.asked": {
        const occurrence = { type: "Notification", message: "OpenCode has a question.", needsPerson: true } as const;
        return judge(sessionOf(properties.sessionID), type, occurrence);
      }
    }
  }

  return {
    event: (input) => link.attempt(() => observe(input.event)),
    dispose: () =>
      link.attempt(async () => {
        isDisposed = true;
        announceDisposal();
        // `opencode run` waits for this handler before it exits, and for nothing else of a plugin's.
        while (isOneOffRun() && stopping.size > 0) await Promise.all(stopping);
        for (const session of [...sessions.values()]) await end(session, "dispose", "other");
      }),
  };
}

function isUnattended(session: Session): boolean {
  return unattended.has(session) || (session.parent !== undefined && isUnattended(session.parent));
}
