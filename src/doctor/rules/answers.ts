// What the agent makes of the things that a hook prints.

import type { Loss } from "../../dialects/dialect.js";
import { valueAt } from "../../documents/values.js";
import { parseObject } from "../../model/json.js";
import {
  hasAnswerRules,
  isInvented,
  isJson,
  lossesIn,
  mayUseStderr,
  readAs,
  stdoutOf,
  takesContext,
} from "../code/answer.js";
import { type Code, type Print, search, UNKNOWN } from "../code/code.js";
import { eachEnding } from "../code/each-code.js";
import { ADVICE } from "../code/phrases.js";
import type { Remark, Rule } from "../rule.js";
import type { HookEntry } from "../subjects.js";
import { listed, titleOf } from "../wording.js";

const STOPS = ["Stop", "SubagentStop"];
const VERDICT = /block|den[yi]|allow|approve|action|permission|decision|proceed|^ok$/i;

const inventedOutputField: Rule = {
  id: "invented-output-field",
  severity: "error",
  summary: "The hook prints a field that the agent does not read. In some agents, that voids the whole answer.",
  together: eachEnding(({ prints, exitCode }, entry) => {
    for (const { text, stream, mark } of answersIn(prints)) {
      const invented = lossesIn(entry, text).filter(isInvented);
      const [first] = invented;
      if (!first) continue;
      const { blocks, context, permission, systemMessage } = readAs(entry, text) ?? {};
      const isHarmless = stream === "stderr" || exitCode === 2 || blocks || context || permission || systemMessage;
      const names = invented.map(({ field }) => `"${field}"`);
      const ofStdout = first.voids ? ", so it drops the whole answer" : "";
      const effect = stream === "stderr" ? ", and takes JSON on stderr for plain text" : ofStdout;
      return {
        mark,
        severity: isHarmless ? "note" : undefined,
        message: `${titleOf(entry)} reads no ${listed(names, "or")} here${effect}.`,
        fix: cureForInvented(invented, entry),
      };
    }
    return undefined;
  }),
};

const answerVoided: Rule = {
  id: "answer-voided",
  severity: "error",
  summary: "The agent drops this answer whole: a value that it refuses, text around the JSON, or the wrong exit code.",
  together: eachEnding((ending, entry, code) => {
    const prints = stdoutOf(ending);
    const answer = prints.find(isJson);
    if (!answer || prints.some(({ text }) => text.startsWith(UNKNOWN))) return undefined;
    if (!hasAnswerRules(entry)) return foreignAnswer(answer.text, entry, code);
    const text = prints.map((each) => each.text).join("");
    const loss = lossesIn(entry, text, ending.exitCode).find((each) => each.voids && !isInvented(each));
    if (!loss) return undefined;
    const subject = loss.field === "stdout" ? "" : ` over ${loss.field}`;
    return {
      mark: answer.mark,
      severity:
        ending.exitCode === 2 && readAs(entry, text, 2, mayUseStderr(ending) ? "reason" : "")?.blocks
          ? "note"
          : undefined,
      message: `${titleOf(entry)} drops this answer${subject}: ${loss.reason}.`,
      fix: cureFor(loss, text, entry.event),
    };
  }),
};

const answerIgnored: Rule = {
  id: "answer-ignored",
  severity: "warning",
  summary: "The answer is accepted, but has no effect on this event.",
  together: eachEnding((ending, entry, code) => {
    const [print, ...others] = stdoutOf(ending);
    if (!print || others.length > 0 || ending.exitCode) return undefined;
    const { mark, text } = print;
    const reading = readAs(entry, text);
    if (entry.event === "PreToolUse" && reading?.stops && !reading.blocks) {
      return {
        mark,
        message: `On "continue": false, ${titleOf(entry)} ends the turn but still runs the tool.`,
        fix: 'Add "permissionDecision": "deny".',
      };
    }
    const isOnlyText =
      !code.script &&
      code.shell?.kind === "command" &&
      /\p{L}/u.test(text) &&
      /^P\w+ToolUse$|^PostCompact$/.test(entry.event);
    const loss = lossesIn(entry, text).find(
      (each) =>
        !each.voids &&
        !isInvented(each) &&
        (isJson(print) ? ["decision", "continue"].includes(each.field) : isOnlyText),
    );
    if (!loss) return undefined;
    const fix = isJson(print) ? "Move the hook to an event that can block." : cureForContext(entry.event);
    return {
      mark,
      message: `${titleOf(entry)} ignores ${isJson(print) ? `"${loss.field}"` : "this, and the model never sees it"}: ${loss.reason}.`,
      fix,
    };
  }),
};

const plainTextOnStop: Rule = {
  id: "plain-text-on-stop",
  severity: "error",
  summary: "Text printed on Stop never reaches the model, and may count as a failed hook.",
  together: eachEnding((ending, entry, code) => {
    const prints = stdoutOf(ending);
    const [first] = prints;
    if (!STOPS.includes(entry.event) || !hasAnswerRules(entry) || !first || ending.exitCode || prints.some(isJson))
      return undefined;
    if (!/^[^\uE000\\]*\p{L}{2}/u.test(first.text)) return undefined;
    const { failsOnPlainStop } = entry.agent.answers;
    const isAdvice = !ending.isMishap && prints.some(({ text }) => ADVICE.test(text));
    const isMild = !failsOnPlainStop && code.script !== undefined;
    // A branch may print its findings and leave the exit 2 to a later line.
    const mayBlock = ending.exitCode === undefined && code.endings.some(({ exitCode }) => exitCode === 2);
    return {
      mark: first.mark,
      severity: mayBlock || (isMild && !isAdvice) ? "note" : isMild ? "warning" : undefined,
      message: failsOnPlainStop
        ? `${titleOf(entry)} takes plain text on ${entry.event} for a failed hook, and the model never sees it.`
        : `${titleOf(entry)} does not pass plain text on ${entry.event} to the model.`,
      fix: 'Print {"systemMessage": "…"} for the user, or {"decision": "block", "reason": "…"} to send the agent back.',
    };
  }),
};

export const ANSWER_RULES = [inventedOutputField, answerVoided, answerIgnored, plainTextOnStop];

/** For an agent without a dialect, the answers that are known to fail. */
function foreignAnswer(text: string, entry: HookEntry, code: Code): Remark | undefined {
  const { decision, action } = parseObject(text) ?? {};
  const { hangsOnAsk, refusal } = entry.agent.answers;
  if (hangsOnAsk && decision === "ask") {
    return {
      mark: search(code, /\bask\b/),
      severity: "warning",
      message: `Without a terminal, ${titleOf(entry)} waits for ever on "ask".`,
      fix: 'Answer "deny", with a reason.',
    };
  }
  const mark =
    refusal && text.includes('"deny"') && !decision && !action ? search(code, /permissionDecision/) : undefined;
  const fix = `Print {"decision": "${refusal}", "reason": "…"}.`;
  return mark && { mark, message: `${titleOf(entry)} does not read permissionDecision, and runs the tool.`, fix };
}

/** Those on stdout first. */
function answersIn(prints: readonly Print[]): Print[] {
  return ["stdout", "stderr"].flatMap((stream) => prints.filter((print) => print.stream === stream && isJson(print)));
}

function cureForInvented(invented: readonly Loss[], entry: HookEntry): string {
  const place = `inside "hookSpecificOutput", beside "hookEventName": "${entry.event}"`;
  if (invented[0]?.cause === "misplaced-field") return `Move it ${place}.`;
  return takesContext(entry) && !invented.some(({ field }) => VERDICT.test(field))
    ? `For the model, write "additionalContext" ${place}.`
    : 'Use "decision": "block" with a "reason", or "systemMessage" for the user.';
}

function cureForContext(event: string): string {
  return event.endsWith("Compact")
    ? 'Print it from a SessionStart hook with the matcher "compact".'
    : 'Print it as "additionalContext" inside "hookSpecificOutput".';
}

function cureFor({ field, cause }: Loss, answer: string, event: string): string {
  if (field.endsWith("hookEventName")) return `Write "hookEventName": "${event}".`;
  if (field === "additionalContext" || (field === "hookSpecificOutput" && event.endsWith("Compact")))
    return cureForContext(event);
  const refused = cause === "refused-value" ? valueAt(parseObject(answer), field.split(".")) : undefined;
  if (refused === "allow" || refused === "approve") return "To let the call through, print nothing.";
  if (refused === "ask") return 'Answer "deny", with a reason that tells the agent to ask.';
  if (cause === "exit-code") return "Exit with 0 after printing JSON.";
  return field === "stdout"
    ? "Print one JSON object, and send everything else to stderr."
    : `Correct ${field}, or remove it.`;
}
