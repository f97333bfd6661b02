import { LASTING } from "../stance.js";
import type { WorkStep } from "./journal.js";
import { ruleWordsIn, sentencesIn } from "./own-words.js";

/** Only the start of a long text is read for cues. */
const LONGEST_TEXT = 20_000;
const LONGEST_SENTENCE = 400;
const MOST_OF_A_KIND = 8;

const LIST_ITEM = /^(?:[-*+•]|\d{1,3}[.)、])\s*/;
const DECISION =
  /\b(?:decided|decision:|chose|opted|settled on|(?:went|going|go) with|(?:we|I)(?:'ll| will) use|let's use)|决定|选择了|选用|采用|改用/i;
const OPEN =
  /\b(?:todo:|to do:|still (?:needs?|ha(?:ve|s) to|to (?:do|be)|fail|missing|open|broken)|not yet|(?:haven't|hasn't|have not|has not|not) .{0,60}yet|remaining:|remains? to|left to do|next steps?\b|next,? I|unfinished|blocked (?:on|by)|(?:couldn't|could not|unable to) (?:finish|fix|complete))|待办|尚未|还没|还需|仍需|未完成|下一步|接下来/i;
const OPEN_HEADING =
  /^(?:to-? ?do|next|remaining|open (?:items|questions)|still to do|what's left|follow-?ups?|剩余|遗留)/i;
const NOTHING_OPEN =
  /\b(?:all done|everything is (?:done|finished|complete)|nothing (?:is |else )?(?:left|remain)|no (?:remaining|open|further|next) )|全部完成|都已完成|没有(?:遗留|待办)/i;

/** The decisions and open items in what the agent said, found by their wording. */
export function stepsIn(message: string): WorkStep[] {
  const found = { decision: [] as string[], open: [] as string[] };
  let isOpenList = false;
  for (const line of proseLines(message)) {
    const item = line.replace(LIST_ITEM, "");
    const isItem = item !== line && !line.startsWith("**");
    const heading = isItem ? undefined : headingIn(line);
    if (!isItem) isOpenList = heading !== undefined && (OPEN_HEADING.test(heading) || OPEN.test(heading));
    if (heading !== undefined || /^\[x\]/i.test(item)) continue;
    if (isOpenList || item.startsWith("[ ]")) found.open.push(item.replace("[ ]", "").trim());
    else {
      for (const sentence of sentencesOf(item)) {
        if (DECISION.test(sentence)) found.decision.push(sentence);
        else if (OPEN.test(sentence) && !NOTHING_OPEN.test(sentence)) found.open.push(sentence);
      }
    }
  }
  return (["decision", "open"] as const).flatMap((kind) =>
    found[kind].slice(0, MOST_OF_A_KIND).map((text) => ({ kind, text })),
  );
}

/** The sentences in which the user lays something down beyond this conversation. */
export function lastingIn(request: string): string[] {
  const isRule = (sentence: string) => LASTING.test(sentence) && !/[:：]$/.test(sentence);
  return proseLines(ruleWordsIn(withCueOnEachItem(proseLines(request)).join("\n"), isRule))
    .flatMap(sentencesOf)
    .slice(0, MOST_OF_A_KIND);
}

/** "Remember that:" above a list makes a rule of each item. */
function withCueOnEachItem(lines: readonly string[]): string[] {
  let cue: string | undefined;
  return lines.flatMap((line, at) => {
    if (cue && LIST_ITEM.test(line)) return `${cue} ${line.replace(LIST_ITEM, "")}`;
    cue = LASTING.test(line) && /[:：]$/.test(line) && LIST_ITEM.test(lines[at + 1] ?? "") ? line : undefined;
    return cue ? [] : line;
  });
}

export function saysAllIsDone(message: string): boolean {
  return NOTHING_OPEN.test(message);
}

function proseLines(text: string): string[] {
  return text
    .slice(0, LONGEST_TEXT)
    .replace(/```[\s\S]*?(?:```|$)/g, "")
    .replaceAll("’", "'")
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith(">"));
}

function headingIn(line: string): string | undefined {
  return /^#|[:：]\**$|^\*\*[^*]+\*\*$/.test(line) ? line.replace(/[#*]/g, "").trim() : undefined;
}

/** Questions decide nothing, and are left out. */
function sentencesOf(line: string): string[] {
  return sentencesIn(line).filter((sentence) => sentence.length <= LONGEST_SENTENCE && !/[?？]$/.test(sentence));
}
