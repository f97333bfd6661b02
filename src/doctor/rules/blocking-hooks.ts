// Hooks that are meant to block.

import { asString } from "../../model/json.js";
import { commandsIn } from "../../shell/commands.js";
import { exit2Blocks, hasAnswerRules, isJson, mayUseStderr, readAs, stdoutOf } from "../code/answer.js";
import { type Code, canBlock, refuses } from "../code/code.js";
import { takesOption } from "../code/command.js";
import { eachCode, eachEnding } from "../code/each-code.js";
import { ADVICE } from "../code/phrases.js";
import { programOf, sourceOf } from "../code/words.js";
import type { Remark, Rule } from "../rule.js";
import { isMoment } from "../sources/events.js";
import { testOf, toolsOf } from "../sources/matching.js";
import { valueIn } from "../sources/source.js";
import type { HookEntry } from "../subjects.js";
import { titleOf } from "../wording.js";

const SAYS_BLOCKED = /\b(?:block|den(?:y|ied)|refus|forbid|not allowed)/i;
const LOOP_GUARD =
  /stop_?hook_?active|\b(?:attempts?|retr(?:y|ies)|iterations?|counter|marker|sentinel|cooldown|already)|\b(?:touch|writeFile\w*|write_text)\b|\[ (?:! )?-[ef] /i;
const RUNS_TESTS =
  /^(?:(?:npx|uv run|python3? -m) )?(?:pytest|jest|vitest)\b|^(?:npm|pnpm|yarn|bun|go|cargo|dotnet) (?:run )?test\b/;
const SILENT_PROGRAMS = /^(?:|\[|test|exit|echo|printf|cat|jq|grep|true|read|set)$/;

const exit1MeantAsBlock: Rule = {
  id: "exit-1-meant-as-block-or-feedback",
  severity: "error",
  summary: "A failed check exits with 1, which neither blocks nor reaches the model.",
  together: eachEnding(({ exitCode, isMishap, prints, mark }, entry, code) => {
    if (exitCode !== 1 || !exit2Blocks(entry) || entry.handler.onFailure === "block" || entry.handler.async === true)
      return undefined;
    if (prints.some(({ text }) => readAs(entry, text, 1)?.blocks)) return undefined;
    const saysBlocked = SAYS_BLOCKED.test(prints.at(-1)?.text ?? "");
    // A hook that also uses exit 2 knows the difference, unless it has something to say here.
    const isDeliberate = entry.command?.codes.some(canBlock) && !ADVICE.test(prints.at(-1)?.text ?? "");
    if (!saysBlocked && (isMishap || isDeliberate)) return undefined;
    const effect = isMoment(entry.event, "PostToolUse") ? "the model never hears of it" : "goes on";
    return {
      mark,
      severity: code.script && !saysBlocked ? "warning" : undefined,
      message: `${titleOf(entry)} takes exit 1 for a broken hook, and ${effect}.`,
      fix: "Exit with 2, with the reason on stderr.",
    };
  }),
};

const exit2DoesNotBlock: Rule = {
  id: "exit-2-does-not-block",
  severity: "error",
  summary: "Exit 2 blocks nothing on this event or, in some agents, without a reason.",
  together: eachEnding((ending, entry) => {
    const { exitCode, mark, isMishap } = ending;
    if (exitCode !== 2 || isMishap || entry.handler.asyncRewake === true) return undefined;
    if (hasAnswerRules(entry) && !exit2Blocks(entry)) {
      if (stdoutOf(ending).some(({ text }) => readAs(entry, text, 2)?.blocks)) return undefined;
      const isPermission = entry.event === "PermissionRequest";
      const fix = isPermission
        ? 'Print a "decision" with "behavior": "deny".'
        : "Move the hook to an event that can block.";
      return {
        mark,
        severity: isPermission ? undefined : "warning",
        message: `In ${titleOf(entry)}, exit 2 blocks nothing on ${entry.event}.`,
        fix,
      };
    }
    const { exit2Needs } = entry.agent.answers;
    const needsReason = exit2Needs === "stderr" || (exit2Needs === "output" && ending.prints.length === 0);
    if (
      !needsReason ||
      !exit2Blocks(entry) ||
      entry.handler.onFailure === "block" ||
      mayUseStderr(ending) ||
      stdoutOf(ending).some(isJson)
    )
      return undefined;
    return {
      mark,
      message: `${titleOf(entry)} blocks on exit 2 only with a reason on stderr. There is none, so it goes on.`,
      fix: "Print the reason with >&2 first.",
    };
  }),
};

const checkCannotBlock: Rule = {
  id: "check-cannot-block",
  severity: "warning",
  summary: "Tests run where the agent could be sent back, but their failure never becomes exit 2.",
  command({ shell, codes, launches }, entry) {
    const isGate = isMoment(entry.event, "Stop", "SubagentStop", "TaskCompleted", "TeammateIdle") && exit2Blocks(entry);
    if (!shell || !isGate || entry.handler.async === true || launches.length > 0 || codes.some(canBlock))
      return undefined;
    const lines = commandsIn(shell).map(sourceOf);
    const text = lines.find((line) => RUNS_TESTS.test(line));
    const message = `Failing tests do not end this command with exit 2, so ${titleOf(entry)} goes on, and the model never hears of them.`;
    return text ? { mark: { text }, message, fix: `Write ${text} >&2 || exit 2, with no pipe.` } : undefined;
  },
};

const asyncCannotBlock: Rule = {
  id: "async-cannot-block",
  severity: "error",
  summary: "A hook that refuses runs in the background, where its refusal is dropped.",
  together: eachCode((code, entry) => {
    const { handler, keys, event } = entry;
    if (handler.async !== true || handler.asyncRewake || !takesOption(entry.agent, "async") || !canBlock(code))
      return [];
    if (!["PreToolUse", "PermissionRequest", "UserPromptSubmit", "Stop"].includes(event)) return [];
    const message = `${titleOf(entry)} does not wait for this hook, so its refusal stops nothing.`;
    return [{ keys: [...keys, "async"], message, fix: 'Remove "async".' }];
  }),
};

const stopGateWithoutLoopGuard: Rule = {
  id: "stop-gate-without-loop-guard",
  severity: "warning",
  summary: "A Stop hook can block, but neither reads `stop_hook_active` nor keeps count.",
  command({ codes, launches }, entry) {
    const gate =
      isMoment(entry.event, "Stop", "SubagentStop") && entry.handler.async !== true ? codes.find(canBlock) : undefined;
    if (!gate || codes.some(({ text }) => LOOP_GUARD.test(text)) || launches.some(({ script }) => !script?.code))
      return undefined;
    const { stopLimit } = entry.agent.answers;
    const limit = stopLimit
      ? `again and again: its limit of ${stopLimit} starts anew with each tool call`
      : "without end";
    const refusal = gate.endings.find(refuses);
    return {
      mark: refusal?.exitCode === 2 ? refusal.mark : refusal?.prints.at(-1)?.mark,
      message: `While the check fails, ${titleOf(entry)} is sent back to work ${limit}.`,
      fix: "Exit with 0 when the payload's stop_hook_active is true.",
    };
  },
};

const guardLeavesOutShell: Rule = {
  id: "guard-leaves-out-shell",
  severity: "warning",
  summary: "A guard on the file tools has no counterpart on the shell, which can write the same files.",
  async together(entries) {
    const fileGuards: HookEntry[] = [];
    for (const entry of entries.filter(({ event }) => isMoment(event, "PreToolUse"))) {
      const { shellTool, writeTools } = entry.agent.matchers;
      const test = await testOf(entry);
      const offered = entry.source.scope === "subagent" ? valueIn(entry.source, ["tools"]) : undefined;
      if (offered && !String(offered).includes(shellTool)) return undefined;
      if (test?.(shellTool) && mayBlock(entry)) return undefined;
      if (writeTools.some((tool) => test?.(tool)) && !test?.(shellTool) && (guardsPaths(entry) || isNamedGuard(entry)))
        fileGuards.push(entry);
    }
    return [...new Map(fileGuards.map((entry) => [entry.group, entry])).values()].map((entry) => ({
      keys: [...entry.group.keys, "matcher"],
      severity: guardsPaths(entry) ? undefined : "note",
      message: `No hook in this file guards the shell, so ${titleOf(entry)} can change the same files with a command.`,
      fix: `Match ${entry.agent.matchers.shellTool} too and judge its command, or list the paths under [guard] in hookline.toml.`,
    }));
  },
};

const guardFailsOpen: Rule = {
  id: "guard-fails-open",
  severity: "note",
  summary: "A guard lets the call through if it crashes or times out, or if its `if` misses the command.",
  command({ codes }, entry) {
    const { agent, handler, event, keys } = entry;
    if (event !== "PreToolUse" || !takesOption(agent, "onFailure") || handler.async || !codes.some(canBlock))
      return undefined;
    if (takesOption(agent, "if") && asString(handler.if)?.startsWith("Bash(")) {
      const message = `"if" does not see through bash -c, a full path or git -C, so ${agent.title} runs those unguarded.`;
      return { keys: [...keys, "if"], message, fix: "Remove it, and judge the command inside the hook." };
    }
    const message = `If this guard crashes or times out, ${titleOf(entry)} runs the tool.`;
    return handler.onFailure === undefined ? { message, fix: 'Add "onFailure": "block".' } : undefined;
  },
};

const competingRewrites: Rule = {
  id: "competing-rewrites",
  severity: "warning",
  summary: "Two hooks rewrite the same tool's input, and only the one that finishes last counts.",
  async together(entries) {
    const taken = new Set<string>();
    const remarks: Remark[] = [];
    for (const entry of entries) {
      if (entry.event !== "PreToolUse" || entry.handler.if || !entry.command?.codes.some(rewritesInput)) continue;
      const tools = toolsOf(entry.agent).filter((await testOf(entry)) ?? (() => false));
      const shared = tools.find((tool) => taken.has(tool));
      const message = `An earlier hook also rewrites ${shared}. Each sees the original, and ${titleOf(entry)} keeps whichever finishes last.`;
      if (shared) remarks.push({ keys: entry.commandKeys, message, fix: "Make both rewrites in one hook." });
      for (const tool of tools) taken.add(tool);
    }
    return remarks;
  },
};

export const GUARD_RULES = [
  exit1MeantAsBlock,
  exit2DoesNotBlock,
  checkCannotBlock,
  asyncCannotBlock,
  stopGateWithoutLoopGuard,
  guardLeavesOutShell,
  guardFailsOpen,
  competingRewrites,
];

function rewritesInput({ endings }: Code): boolean {
  return endings.flatMap(stdoutOf).some(({ text }) => text.includes('"updatedInput"'));
}

/** It blocks, or not all of its code can be seen. */
function mayBlock({ command }: HookEntry): boolean {
  if (!command || command.codes.some(canBlock) || command.launches.some(({ script }) => !script?.code)) return true;
  return (
    command.launches.length === 0 &&
    (!command.shell || commandsIn(command.shell).some((each) => !SILENT_PROGRAMS.test(programOf(each))))
  );
}

/** By its text, since a guard may search the payload without parsing it. */
function guardsPaths({ command }: HookEntry): boolean {
  return Boolean(command?.codes.some(canBlock) && command.codes.some(({ text }) => /file_path|\*\*\* /.test(text)));
}

function isNamedGuard({ command }: HookEntry): boolean {
  return Boolean(
    command?.launches.some(
      ({ word, script }) => !script?.code && /(?:protect|guard|block|deny)[^/]*$/i.test(word.source),
    ),
  );
}
