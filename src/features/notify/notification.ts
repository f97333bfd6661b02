import path from "node:path";
import { loggedCall } from "../../log/entry.js";
import type { Event } from "../../model/event.js";
import type { ToolCall } from "../../model/tool-call.js";
import type { Mask } from "../../secrets/masker.js";
import { hasMail } from "../../system/store/mailbox.js";
import type { FeatureContext } from "../feature.js";
import { maskerFor } from "../masking/known-secrets.js";
import type { Occasion } from "./section.js";

/** With the name, within WeCom's 2,048 bytes, which is the tightest limit. It is about what a desktop shows. */
const LONGEST_EXCERPT = 400;
const LONGEST_NAME = 80;
const DEFAULT_MIN_TURN_SECONDS = 30;

/** What a webhook or a command receives. */
export interface Notification {
  readonly version: 1;
  readonly occasion: Occasion;
  readonly project: string;
  readonly agent: string;
  readonly title: string;
  readonly message: string;
}

/** What earlier events have shown of the turn. */
interface Turn {
  readonly seconds?: number;
  /** The last call for which approval was asked, by `describeCall`. */
  readonly asked?: string;
}

/** The notification that an event deserves, if any. */
export function notificationFor(event: Event, context: FeatureContext, turn: Turn): Notification | undefined {
  const { policy, capabilities, verdictSoFar } = context;
  const { mask } = maskerFor(context);
  const compose = (occasion: Occasion, what: string, excerpt = ""): Notification => {
    const project = shorten(path.basename(context.project.root), LONGEST_NAME, mask);
    const message = policy.notify?.excerpt === false ? "" : shorten(excerpt, LONGEST_EXCERPT, mask);
    return { version: 1, occasion, project, agent: event.agent, title: `${project}: ${event.agent} ${what}`, message };
  };

  switch (event.type) {
    case "Stop": {
      // Where a stop can carry text for the model, that sends it back too.
      const isTold =
        capabilities.context.includes("Stop") && (verdictSoFar.context?.length || hasMail(context.session, "context"));
      const isSentBack = isTold || (verdictSoFar.decision === "deny" && capabilities.deny.includes("Stop"));
      if (event.subagent || event.backgroundWork || isSentBack) return undefined;
      if (verdictSoFar.decision === "deny" || verdictSoFar.rule === "before_stop.unfinished") {
        return compose("turn", "stopped with its work unfinished", event.lastMessage);
      }
      const isShort = (turn.seconds ?? Infinity) < (policy.notify?.min_turn_seconds ?? DEFAULT_MIN_TURN_SECONDS);
      const aside = event.backgroundCommands ? ", with a command still running" : "";
      return isShort ? undefined : compose("turn", `has finished${aside}`, event.lastMessage);
    }
    case "StopFailure":
      return event.subagent ? undefined : compose("turn", "stopped with an error", event.error);
    case "Notification": {
      if (!event.needsPerson) return undefined;
      // The agent's own words name only the tool, so two approvals would look like one.
      const isAboutCall = turn.asked?.startsWith(`${event.message.split(" ").at(-1)}: `);
      return isAboutCall
        ? compose("attention", "needs your approval", turn.asked)
        : compose("attention", "needs you", event.message);
    }
    case "PermissionRequest": {
      // An agent with notifications of its own raises one only when the prompt is really left waiting.
      const isAnswered = verdictSoFar.decision === "allow" || verdictSoFar.decision === "deny";
      if (isAnswered || capabilities.events.includes("Notification")) return undefined;
      return compose("attention", "needs your approval", turn.asked);
    }
    case "SessionEnd":
      return event.subagent ? undefined : compose("end", "has ended its conversation");
    default:
      return undefined;
  }
}

export function describeCall(call: ToolCall, context: FeatureContext): string {
  const { tool, subject } = loggedCall(call, maskerFor(context).mask);
  return `${tool}: ${subject}`;
}

/** One line, without credentials, cut between characters. */
function shorten(text: string, length: number, mask: Mask): string {
  const line = mask(text.slice(0, 20 * length)).replace(/[\s\p{Cc}]+/gu, " ");
  const characters = [...line.trim().toWellFormed()];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : characters.join("");
}
