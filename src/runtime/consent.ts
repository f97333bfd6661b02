// How a person says yes inside the conversation, and what keeps the model from saying it for them.

import type { EventSite } from "../features/feature.js";
import { RULES } from "../features/guard/rules.js";
import { codeIn, mentionsCode } from "../model/allow-code.js";
import type { Event } from "../model/event.js";
import { shortened } from "../model/shorten.js";
import type { Verdict } from "../model/verdict.js";
import { grantInConversation, type Refusal } from "./allowances.js";
import { issueCode, redeemCode, waitingRefusals, withdrawCodes } from "./codes.js";
import { notePrompt, overrideBehind } from "./repeats.js";

// An agent puts some 25 characters before a notice, and these fit the rest of an 80-column line.
const NO_SUCH_CODE = "Hookline: no refusal waits under that code.";
const WITHDRAWN = "Hookline: the model saw a code, so it is void.";
const LONGEST_SHOWN_CALL = 27;

/** The notice that offers a code. It must go straight to the agent: never into the log, or the mail. */
export function codeNotice(refusal: Refusal, { transcriptPath }: Event, { session, now }: EventSite): string {
  const code = issueCode({ ...refusal, issuedAt: now(), transcript: transcriptPath }, session);
  return `Hookline: to let this run, type: allow ${code}`;
}

/** What an event means for the refusals of its conversation. */
export async function hear(event: Event, site: EventSite): Promise<Verdict> {
  const { session } = site;
  // The model writes a subagent's prompt, and may be behind a wake-up.
  if (event.type === "UserPromptSubmit" && !event.wakeUp && !event.subagent) {
    notePrompt(session);
    const code = codeIn(event.typed ?? event.prompt);
    if (code) return redeem(code, site);
  }
  const override = event.type === "PostToolUse" ? overrideBehind(event.call, session) : undefined;
  const waiting = [...waitingRefusals(session, site.now()).values()];
  if (waiting.length === 0) return { override };
  if (mentionsCode(seenByModel(event))) {
    withdrawCodes(session);
    return { override, notices: [WITHDRAWN] };
  }
  if (event.type !== "PreToolUse") return { override };
  const { readsTranscript } = await import("./transcript-reads.js");
  const transcripts = new Set([event.transcriptPath, ...waiting.map(({ transcript }) => transcript)]);
  const read = [...transcripts].find((file) => file && readsTranscript(event.call, file, site));
  if (!read) return {};
  const rule = "self.transcript";
  const reason = `Hookline refused this call (${rule}): \`${read}\` ${RULES[rule].reason}.\n${RULES[rule].instead}`;
  return { decision: "deny", rule, reason };
}

function seenByModel(event: Event): string {
  if (event.type === "UserPromptSubmit") return event.prompt;
  if (event.type === "PostToolUse") return JSON.stringify(event.response ?? "");
  return event.type === "PreToolUse" ? JSON.stringify(event.call.input) : "";
}

function redeem(code: string, { session, roots, now }: EventSite): Verdict {
  const refusal = redeemCode(code, session, now());
  if (!refusal) {
    const advice =
      "The user's `allow` code is wrong, used or expired, and lifts nothing. Repeating the refused call shows them a new one.";
    return { notices: [NO_SUCH_CODE], context: [advice] };
  }
  grantInConversation({ ...refusal, grantedAt: now(), by: "code" }, roots);
  const { tool, subject } = refusal.call;
  return {
    notices: [`Hookline: allowed once: ${shortened(subject.replace(/[\s\p{Cc}]+/gu, " "), LONGEST_SHOWN_CALL)}`],
    context: [`The user has lifted Hookline's refusal of this ${tool} call, once. Repeat it exactly:\n${subject}`],
  };
}
