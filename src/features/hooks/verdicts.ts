import { isDeepStrictEqual } from "node:util";
import { withResponseText } from "../../agents/common/announce.js";
import type { Dialect } from "../../dialects/dialect.js";
import type { Rewrite } from "../../dialects/form.js";
import { lacksScript } from "../../dialects/missing-script.js";
import type { Outcome, Run } from "../../dialects/outcome.js";
import type { Capabilities } from "../../model/capabilities.js";
import type { Event } from "../../model/event.js";
import { isFileEdit } from "../../model/tool-call.js";
import { failed, type Verdict } from "../../model/verdict.js";
import type { Round } from "./plan.js";
import type { OwnHook } from "./sources.js";

const RULE = "hook";
const REFUSABLE = ["PreToolUse", "PermissionRequest", "UserPromptSubmit"];
/** What is lost with these is too slight for a message on every event. */
const ORNAMENTS = ["terminalSequence", "sessionTitle", "instructions"];
const NEW_RESULT = "updatedToolOutput";
const YIELDING = ["decision", "updatedInput"];
const QUOTED_STDERR = 500;

/** What the hooks of one round decided, in neutral terms. `soFar` is how earlier rounds have rewritten the call. */
export function verdictOf(outcome: Outcome, round: Round, event: Event, soFar: Rewrite): Verdict {
  const runs = outcome.runs.map((run, at) => ({
    run: withoutYielding(run, outcome),
    hook: round.selected[at]?.hook as OwnHook,
  }));
  const troubles = runs.map(({ run, hook }) => reportOn(run, hook, event));
  const lost = Object.keys(outcome.output ?? {}).filter((field) => field !== NEW_RESULT && !ORNAMENTS.includes(field));
  const told: Verdict = {
    context: outcome.context,
    notices: [
      ...outcome.systemMessages,
      ...troubles.flatMap(({ notices = [] }) => notices),
      ...lost.map((field) => `Hookline: a hook's ${field} has no effect through Hookline.`),
    ],
    failure: troubles.find(({ failure }) => failure)?.failure,
    halt: outcome.stopped ? (outcome.stopReason ?? "A hook ended the turn.") : undefined,
  };
  const closed = runs.find(({ run, hook }) => failsClosed(hook, event) && hasFailed(run));
  if (closed) return { ...told, ...withoutConsent(troubleWith(closed.run, closed.hook)) };
  if (outcome.continued)
    return { ...told, context: [], ...refusal([reasonOf(outcome), ...outcome.context].join("\n\n")) };
  if (outcome.blocked) return { ...told, ...refusal(reasonOf(outcome)) };
  if (outcome.inputError) return { ...told, ...refusal(outcome.inputError) };
  // A dialect that rejects results does not end the turn here. It gives the model the hook's words for the tool's result.
  if (event.type === "PostToolUse" && outcome.stopped && outcome.feedback) {
    return { ...told, halt: undefined, ...refusal(outcome.feedback) };
  }
  return { ...told, ...permissionOf(outcome, round, event, soFar) };
}

/** A hook's replacement for a tool's result, in the shape of the running agent's. */
export function resultOf(
  { output }: Outcome,
  { speech }: Dialect,
  event: Event,
  { replacesResult }: Capabilities,
): Verdict {
  const result = output?.[NEW_RESULT];
  if (result === undefined || event.type !== "PostToolUse") return {};
  if (replacesResult && speech.isOwn(event)) return { rule: RULE, updatedResult: result };
  // What a hook gets as the result of an edit describes the change, and is no text for the model.
  if (!replacesResult || !speech.textOfResult || isFileEdit(event.call)) {
    return {
      notices: [
        `Hookline: a hook's ${NEW_RESULT} has no effect on ${event.call.name} in ${event.agent}, so the model got the original.`,
      ],
    };
  }
  return { rule: RULE, updatedResult: withResponseText(event.response, speech.textOfResult(result)) };
}

/** A hook whose approval or rewrite gives way to a stricter hook has done nothing wrong. */
function withoutYielding(run: Run, { blocked, permission }: Outcome): Run {
  if (!blocked && permission !== "ask") return run;
  return { ...run, ignored: run.ignored.filter(({ field, voids }) => voids || !YIELDING.includes(field)) };
}

function permissionOf(
  { permission, reason, updatedInput }: Outcome,
  { form }: Round,
  event: Event,
  soFar: Rewrite,
): Verdict {
  const isRewritten = updatedInput !== undefined && !isDeepStrictEqual(updatedInput, form?.input);
  const instead = () => refusal(`A hook changed this call. Make it again, as ${JSON.stringify(updatedInput)}`);
  if (event.type === "PermissionRequest") {
    if (isRewritten) return instead();
    return permission === "allow" ? { decision: "allow", rule: RULE } : {};
  }
  const decision = permission === "defer" ? "ask" : permission;
  const question = decision === "ask" ? "A hook asks for the user's approval." : undefined;
  const decided = decision && { decision, rule: RULE, reason: reason ?? question };
  if (!isRewritten) return { ...decided };
  const rewrite = form?.back?.(updatedInput, soFar);
  return rewrite ? { rule: RULE, ...decided, ...rewrite } : instead();
}

/** For a hook that gave no answer. `trouble` says why. */
export function failureOf(hook: OwnHook, event: Event, trouble: string): Verdict {
  return { ...failed(noticeOf(trouble, event)), ...(failsClosed(hook, event) && withoutConsent(trouble)) };
}

/** The notice for a run that had trouble. Empty for one that had none. */
export function reportOn(run: Run, hook: OwnHook, event: Event): Verdict {
  const trouble = troubleWith(run, hook);
  if (!trouble) return {};
  const notice = noticeOf(trouble, event);
  return hasFailed(run) || lacksScript(run) ? failed(notice) : { notices: [notice] };
}

function noticeOf(trouble: string, { type }: Event): string {
  return `Hookline: on ${type}, ${trouble}`;
}

function failsClosed({ handler }: OwnHook, { type }: Event): boolean {
  return handler.onFailure === "block" && REFUSABLE.includes(type);
}

function withoutConsent(trouble = ""): Verdict {
  return refusal(`This cannot go ahead unchecked, and ${trouble}\nTell the user, who can mend the hook.`);
}

function refusal(reason: string): Verdict {
  return { decision: "deny", rule: RULE, reason: reason.trim() };
}

function reasonOf({ reasons, reason }: Outcome): string {
  return reasons?.join("\n\n") ?? reason ?? "";
}

function hasFailed({ error, ignored }: Run): boolean {
  return error !== undefined || ignored.some(({ voids }) => voids);
}

/** What the hook's author would want to know of a run, as the end of a sentence. */
function troubleWith(run: Run, hook: OwnHook): string | undefined {
  const { error, ignored } = run;
  const said = run.stderr.trim();
  // Output for a person, which no agent reads, is no mistake.
  const unheard = ignored.filter(({ field, voids }) => voids || (field !== "stdout" && field !== "suppressOutput"));
  const causes = unheard.map(({ field, reason }) => `${field}: ${reason}`).filter((cause) => !error?.includes(cause));
  const why = causes.length > 0 ? ` (${causes.join("; ")})` : "";
  const subject = `the hook \`${hook.name}\``;
  if (error !== undefined) {
    const more = said && !error.includes(said.slice(0, 100)) ? `: ${said.slice(-QUOTED_STDERR)}` : "";
    return `${subject} failed: ${error}${more}${why}`;
  }
  if (hasFailed(run)) return `${subject} failed: its answer does not count${why}`;
  if (lacksScript(run)) return `${subject} failed, and its exit code 2 refuses: ${said}`;
  return why ? `${subject} was not heard in full${why}` : undefined;
}
