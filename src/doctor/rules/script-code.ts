// What keeps a script from doing its work in any agent.
import path from "node:path";
import { canBlock, type Flaw } from "../code/code.js";
import { afterFailure } from "../hook-command.js";
import type { Remark, Rule } from "../rule.js";
import { isMoment, matchesTools } from "../sources/events.js";
import type { HookCommand } from "../subjects.js";
import { titleOf } from "../wording.js";

type Wording = Partial<Record<Flaw["kind"], readonly [cause: string, fix: string]>>;

const FATAL: Wording = {
  syntax: ["This does not parse", "Correct the syntax."],
  "missing-import": ["The file that this brings in does not exist", "Correct the path, or commit the file."],
  "require-in-module": [
    "Node takes this file for an ES module, which has no require",
    "Rename it to .cjs, or use import.",
  ],
  "import-in-commonjs": [
    "Node takes this file for CommonJS, which has no import",
    "Rename it to .mjs, or use require.",
  ],
};

/** Other runtimes take both module systems in one file. */
const OF_NODE_ALONE = ["require-in-module", "import-in-commonjs"];

const DEAF: Wording = {
  "stdin-twice": [
    "Standard input has been read to its end by now, so this gets nothing",
    "Read it once, into a variable.",
  ],
  "stdin-replaced": [
    "The here-document takes the place of standard input, so this code never sees the payload",
    "Pass the code with -c, or put it in a file.",
  ],
};

const LOST: Wording = {
  "exit-caught": ["An except clause around this catches the exit", "Write except Exception."],
  "exit-of-subshell": [
    "This ends only a subshell, as each part of a pipeline is, and the script goes on",
    "Put || exit after the pipeline or the brackets.",
  ],
  "code-returned": ["What this returns is not used as the exit code", "Pass it to sys.exit or process.exit."],
  "object-printed": ["This prints the object in a form that is not JSON", "Print json.dumps or JSON.stringify of it."],
};

const scriptCannotStart: Rule = {
  id: "script-cannot-start",
  severity: "error",
  summary: "A script does not parse, brings in a file that is missing, or is in the wrong module system.",
  command: (command, entry) =>
    command.launches.flatMap(({ script, runner, isDirect, word }): Remark[] => {
      const { code, firstLine = "" } = script ?? {};
      const effect = `so the hook fails, and ${titleOf(entry)} ${afterFailure(command, entry, true)}`;
      if (isDirect && code && !code.shell && !firstLine.startsWith("#!")) {
        const message = `The script does not start with #!, and a shell cannot read it, ${effect}.`;
        return [{ mark: { text: word.source }, message, fix: "Name its interpreter, here or on its first line." }];
      }
      const isNode = isDirect ? /\bnode\b/.test(firstLine) : runner === "node";
      const flaws = code?.flaws.filter(({ kind }) => isNode || !OF_NODE_ALONE.includes(kind)) ?? [];
      return remarksOn(flaws, FATAL, `, ${effect}`);
    }),
};

const scriptDoesNothing: Rule = {
  id: "script-does-nothing",
  severity: "error",
  summary: "A script only defines or exports functions, and nothing calls them.",
  command: ({ launches }, entry) =>
    launches
      .filter(({ script }) => script?.code?.flaws.some(({ kind }) => kind === "only-defines"))
      .map(({ word, script }) => ({
        mark: { text: word.source },
        message: `${titleOf(entry)} runs ${path.basename(script?.file ?? "")} as a program, and never calls what it defines or exports.`,
        fix: "Read the JSON on stdin at the top level, and call the function with it.",
      })),
};

const payloadNotReceived: Rule = {
  id: "payload-not-received",
  severity: "error",
  summary: "The hook looks for its input in an argument, or on a standard input that is used up.",
  command: (command, entry) => [
    ...remarksOn(
      command.codes.flatMap(({ flaws }) => flaws),
      DEAF,
      "",
    ),
    ...(matchesTools(entry) || isMoment(entry.event, "UserPromptSubmit") ? awaitedArguments(command) : []).map(
      (mark) => ({
        mark,
        message: `${titleOf(entry)} passes no argument, and the script never reads stdin, so it sees nothing of the event.`,
        fix: "Read the JSON on stdin.",
      }),
    ),
  ],
};

const answerLostInScript: Rule = {
  id: "answer-lost-in-script",
  severity: "error",
  summary: "An exit 2 is caught, returned or made in a subshell, or an answer is printed without being made JSON.",
  command: ({ heard }, entry) =>
    remarksOn(
      // A 2 that is returned may be any number, if the script has another way to refuse.
      heard.flatMap((code) => code.flaws.filter(({ kind }) => kind !== "code-returned" || !canBlock(code))),
      LOST,
      `, so ${titleOf(entry)} never gets this answer`,
    ),
};

export const SCRIPT_CODE_RULES = [scriptCannotStart, scriptDoesNothing, payloadNotReceived, answerLostInScript];

function remarksOn(flaws: readonly Flaw[], wording: Wording, effect: string): Remark[] {
  const remarks = flaws.flatMap(({ kind, mark }) => {
    const [cause, fix] = wording[kind] ?? [];
    return cause ? { mark, message: `${cause}${effect}.`, fix } : [];
  });
  return remarks.slice(0, 1);
}

function awaitedArguments({ launches, text }: HookCommand) {
  return launches.flatMap(({ hasArguments, script: { code } = {} }) =>
    hasArguments || code?.readsStdin || text.includes("xargs") ? [] : (code?.argument ?? []),
  );
}
