// Words that are sent where the agent does not listen.
import { exit2Blocks, hasAnswerRules, isJson, readAs, stdoutOf, takesContext } from "../code/answer.js";
import { type Code, type Print, UNKNOWN } from "../code/code.js";
import { eachEnding } from "../code/each-code.js";
import { ADVICE, EXCUSE, INSTRUCTION, isProse } from "../code/phrases.js";
import type { Rule } from "../rule.js";
import { isMoment } from "../sources/events.js";
import type { HookEntry } from "../subjects.js";
import { titleOf } from "../wording.js";

const messageUnheard: Rule = {
  id: "message-unheard",
  severity: "warning",
  summary: "The hook gives advice on a stream that, with exit 0, reaches neither the model nor the user.",
  together: eachEnding((ending, entry, code) => {
    const { exitCode, isMishap, prints } = ending;
    if (exitCode !== 0 || isMishap || !isMoment(entry.event, ...SPOKEN_ON) || !hasAnswerRules(entry)) return undefined;
    if (prints.some((print) => isHeard(print, entry))) return undefined;
    const words = prints.filter((print) => isWords(print) && !isToldElsewhere(print, entry, code));
    const whole = words.map(({ text }) => text).join(" ");
    const print =
      words.find(({ text }) => ADVICE.test(text) && !EXCUSE.test(text)) ??
      (isProse(whole) && !EXCUSE.test(whole) ? words[0] : undefined);
    if (!print) return undefined;
    return {
      mark: print.mark,
      message: `With exit 0, ${titleOf(entry)} gives ${print.stream === "stdout" ? "plain text on stdout" : "stderr"} on ${entry.event} to neither the model nor the user.`,
      fix: takesContext(entry)
        ? 'Print it as "additionalContext" inside "hookSpecificOutput", or as "systemMessage" for the user.'
        : isMoment(entry.event, "SessionEnd")
          ? "Send a notification instead."
          : 'Print {"systemMessage": "…"} for the user.',
    };
  }),
};

const reasonOnStdout: Rule = {
  id: "reason-on-stdout",
  severity: "warning",
  summary: "With exit 2 the model gets only stderr, and the hook prints its reason to stdout.",
  together: eachEnding((ending, entry) => {
    const { exitCode, prints, others } = ending;
    const said = stdoutOf(ending);
    if (exitCode !== 2 || !exit2Blocks(entry) || entry.handler.asyncRewake === true) return undefined;
    if ([...prints, ...others.filter(({ text }) => text !== UNKNOWN)].some(({ stream }) => stream === "stderr"))
      return undefined;
    const text = said.map((print) => print.text).join("");
    const print = said.findLast(isWords) ?? said.at(-1);
    // An answer with holes in it may well be one that carries its own reason.
    if (!print || !readAs(entry, text, 2)?.isStderr || /^\W*$|"(?:reason|permissionDecisionReason)"/.test(text))
      return undefined;
    return {
      mark: print.mark,
      message: `With exit 2, ${titleOf(entry)} gives the model stderr alone. This goes to stdout, so the model is stopped with no reason.`,
      fix: "Print it to stderr.",
    };
  }),
};

const jsonOnStderr: Rule = {
  id: "json-on-stderr",
  severity: "error",
  summary: "An answer goes to stderr, where it is only text. A warning if exit 2 refuses all the same.",
  together: eachEnding((ending, entry) => {
    const isRefusal = ending.exitCode === 2 && exit2Blocks(entry);
    const print = ending.prints.find((each) => {
      const reading = each.stream === "stderr" && isJson(each) ? readAs(entry, each.text) : undefined;
      return reading?.stops || (!isRefusal && (reading?.blocks || reading?.context || reading?.permission));
    });
    if (!print || ending.exitCode === undefined || stdoutOf(ending).some(isJson)) return undefined;
    return {
      mark: print.mark,
      severity: isRefusal ? "warning" : undefined,
      message: `${titleOf(entry)} reads an answer only on stdout. ${isRefusal ? "Exit 2 refuses, with this JSON as its reason, but the turn goes on" : "This one has no effect"}.`,
      fix: isRefusal ? "Print the reason as plain text, or the JSON to stdout." : "Print it to stdout.",
    };
  }),
};

const messageMissesModel: Rule = {
  id: "message-misses-model",
  severity: "warning",
  summary: "An instruction is sent as `systemMessage`, which only the user sees.",
  together: eachEnding((ending, entry) => {
    const [print] = stdoutOf(ending);
    if (!print || ending.exitCode || EXCUSE.test(print.text) || entry.handler.async === true) return undefined;
    const { systemMessage = "", context, blocks, stops, permission } = readAs(entry, print.text) ?? {};
    if (context || blocks || stops || permission || !INSTRUCTION.test(systemMessage)) return undefined;
    return {
      mark: print.mark,
      message: `This reads as an instruction, but ${titleOf(entry)} shows "systemMessage" to the user and keeps it from the model.`,
      fix: entry.event.endsWith("Stop")
        ? 'If it is for the model, print {"decision": "block", "reason": "…"}.'
        : `If it is for the model, write "additionalContext" inside "hookSpecificOutput"${takesContext(entry) ? "" : ", on an event that takes it"}.`,
    };
  }),
};

const contextSendsBack: Rule = {
  id: "context-sends-back",
  severity: "warning",
  summary: "`additionalContext` on a stop event keeps the agent working, and this hook gives it every time.",
  together: eachEnding((ending, entry, code) => {
    const [print] = stdoutOf(ending);
    if (!print || code.endings.length > 1 || !entry.event.endsWith("Stop") || !readAs(entry, print.text)?.context)
      return undefined;
    return {
      mark: print.mark,
      message: `${titleOf(entry)} gives this to the agent that wants to stop, and sends it back to work, again and again.`,
      fix: "Print nothing when the payload's stop_hook_active is true.",
    };
  }),
};

export const STREAM_RULES = [messageUnheard, reasonOnStdout, jsonOnStderr, messageMissesModel, contextSendsBack];

const SPOKEN_ON = [
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "UserPromptSubmit",
  "SessionStart",
  "Stop",
  "SubagentStop",
  "PreCompact",
  "PostCompact",
  "SessionEnd",
];

function isWords(print: Print): boolean {
  return !isJson(print) && /\p{L}{2}/u.test(print.text);
}

function isHeard(print: Print, entry: HookEntry): boolean {
  if (print.stream === "stderr") return false;
  const { context, systemMessage, blocks, permission, output } = readAs(entry, print.text) ?? {};
  return Boolean(context || systemMessage || blocks || permission || output) || print.text.startsWith(`{${UNKNOWN}`);
}

/** Other rules speak of plain text on Stop, and of a command that is nothing but an `echo`. */
function isToldElsewhere({ stream }: Print, { event }: HookEntry, { script, shell }: Code): boolean {
  return stream === "stdout" && (event.endsWith("Stop") || (!script && shell?.kind === "command"));
}
