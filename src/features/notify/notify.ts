import path from "node:path";
import { messageOf } from "../../model/errors.js";
import type { Event } from "../../model/event.js";
import type { Verdict } from "../../model/verdict.js";
import { digest } from "../../system/store/digest.js";
import { collect, post } from "../../system/store/mailbox.js";
import { writePrivate } from "../../system/store/private.js";
import { readText } from "../../system/store/read.js";
import { sessionFolder } from "../../system/store/session.js";
import type { FeatureContext } from "../feature.js";
import { maskerFor } from "../masking/known-secrets.js";
import { describeCall, type Notification, notificationFor } from "./notification.js";

/** Within a turn, the same notification is not sent again for this long. */
const REPEAT_MS = 60_000;

export async function run(event: Event, context: FeatureContext): Promise<Verdict> {
  const now = context.now();
  const turnFile = path.join(context.session, "turn-started");
  if (event.type === "UserPromptSubmit") {
    // After a background job, the turn is as long as the user has waited.
    if (!event.subagent && !event.wakeUp) writePrivate(turnFile, String(now), "w");
    return { notices: [...new Set(collect(projectMailbox(context), "notices"))] };
  }
  const callFile = path.join(context.session, "approval-asked");
  const asked = event.type === "PermissionRequest" ? describeCall(event.call, context) : readText(callFile);
  if (asked && event.type === "PermissionRequest") writePrivate(callFile, asked, "w");
  const turnStarted = timeIn(turnFile);
  const notification = notificationFor(event, context, { seconds: turnStarted && (now - turnStarted) / 1000, asked });
  if (!notification) return {};

  const sentFile = path.join(context.session, `notified-${digest(JSON.stringify([turnStarted, notification]))}`);
  if (now - (timeIn(sentFile) ?? -Infinity) < REPEAT_MS) return {};
  writePrivate(sentFile, String(now), "w");
  await context.defer(notification);
  return {};
}

export async function background(_event: Event, context: FeatureContext, data: unknown): Promise<Verdict> {
  const { channelsOf } = await import("./channels.js");
  const { permissionAdvice } = await import("./desktop.js");
  const channels = Object.entries(channelsOf(context));
  const results = await Promise.allSettled(channels.map(([, send]) => send(data as Notification)));
  const failures = results.flatMap((result, at) =>
    result.status === "rejected"
      ? `Hookline could not notify by ${channels[at]?.[0]}: ${messageOf(result.reason)}`
      : [],
  );
  for (const failure of failures) post(projectMailbox(context), "notices", maskerFor(context).mask(failure));
  if (failures.length > 0) return { rule: "notify.failed", reason: failures.join("\n") };
  const names = channels.map(([name]) => name);
  const notices = names.includes("desktop") ? permissionAdvice(context.roots, process.platform) : [];
  return { rule: "notify.sent", reason: `Sent by ${names.join(", ") || "no channel"}.`, notices };
}

/** Failures wait here for any conversation's prompt, since the one that they belong to has often ended. */
function projectMailbox({ roots, project }: FeatureContext): string {
  return sessionFolder(roots, { agent: "notify", sessionId: project.id });
}

function timeIn(file: string): number | undefined {
  return Number(readText(file)) || undefined;
}
