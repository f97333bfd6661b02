// Whether one note takes another back, judged by wording alone. In doubt it does not, and both stand with their ages.
import { baseOf } from "./search/stem.js";

/** How a user starts a rule that is meant to last. */
export const LASTING =
  /^(?:(?:please|also|and|actually|ok|no),? )?(?:remember(?: that| this(?=:)|:|,)|from now on|going forward|we(?:'ve| have)? (?:decided|agreed))|^请?记住|^从现在起|^从今以后|^以后(?=都|一律|不要|别)|^我们(?:已经?)?(?:决定|约定)/i;

const CLAUSE_BREAK = /[,;:，；：。、]|\.(?:\s|$)|\b(?:but|and)\b|而是|(?=\b(?:instead of|rather than)\b)|(?=而不是)/;
const NEGATION =
  /\b(?:never|not|no longer|no more|no|cannot|avoid|stop(?= (?!(?:the|an?|all|any) )(?:\w+[ -])?\w+ing)|instead of|rather than|\w+n't)\b|而不是|不要再?|不再|不[能许准得可用]|禁止|避免|(?<![区分特识类级个])别再?|勿/;
const CONDITION =
  /^\s*(?:(?:in|on|at|for|when|if|unless|while|during|before|after|with|without|except|only)\b|在|如果|除)/;
const DIRECTION = /\b(?:from|to|into|onto|over|before|after)\b|[从到向往]|之[前后]/i;
const FILLER =
  /^(?:an?|the|to|that|we|you|i|please|always|again|now|anymore|instead|do|does|is|are|be|should|must|will|can|may|used?|using)$/;
/** The segmenter joins some of these into one word, as 要用. */
const CHINESE_FILLER = /^(?:[要都请用改的了再]|使用|一律|总是|始终|必须|可以|应该|一定|我们)+$/;
/** Two notes are variants when this share of the longer is the same text, before and after one difference. */
const SAME_IN_VARIANTS = 0.7;
/** Any sentence may end in the words of a shorter note. */
const SHORTEST_ECHO = 8;

interface Stance {
  /** Each word, and whether the note is for it. */
  readonly words: ReadonlyMap<string, boolean>;
  /** The words of the clauses that say when it holds. */
  readonly conditions: ReadonlySet<string>;
}

/** The same rule with the opposite sense, or "B, not A" where the older note only asked for A. */
export function takesBack(newer: string, older: string): boolean {
  const [now, before] = [stanceOf(newer), stanceOf(older)];
  const turned = [...before.words].filter(([word, isFor]) => now.words.get(word) === !isFor);
  if (turned.length === 0 || (DIRECTION.test(older) && isReordered(turned, now, before))) return false;
  const added = [...now.words.keys()].filter((word) => !before.words.has(word));
  const dropped = [...before.words.keys()].filter((word) => !now.words.has(word));
  if (added.length + dropped.length === 0) return true;
  const namesSuccessor = added.length === 1 && added.every((word) => now.words.get(word) && !now.conditions.has(word));
  const keepsTheRest = dropped.every((word) => !before.words.get(word)) && dropped.length <= 1;
  return namesSuccessor && keepsTheRest && turned.some(([, wasFor]) => wasFor);
}

/** "Never merge A into B" and "merge B into A" may both hold. */
function isReordered(turned: readonly (readonly [string, boolean])[], now: Stance, before: Stance): boolean {
  return [true, false].some((sense) => {
    const words = turned.flatMap(([word, wasFor]) => (wasFor === sense && !before.conditions.has(word) ? word : []));
    return words.join() !== [...now.words.keys()].filter((word) => words.includes(word)).join();
  });
}

/** Whether a sentence ends in the rule's words, as an agent's "Understood: …" does. */
export function echoes(sentence: string, rule: string): boolean {
  const words = plainOf(rule);
  return words.length >= SHORTEST_ECHO && plainOf(sentence).endsWith(words);
}

/** The same words in the same order, whatever the cue, the case and the punctuation. */
export function saysTheSame(first: string, second: string): boolean {
  return plainOf(first) === plainOf(second);
}

function plainOf(text: string): string {
  return gistOf(text).replace(/^[\s,:，：]+|[\s.!。！]+$/g, "");
}

/** As "indent with tabs" and "indent with spaces". That may be a change of mind, or two facts. */
export function areVariants(first: string, second: string): boolean {
  const shortest = Math.min(first.length, second.length);
  let [start, end] = [0, 0];
  while (start < shortest && first[start] === second[start]) start++;
  while (start + end < shortest && first.at(-1 - end) === second.at(-1 - end)) end++;
  return first !== second && start + end >= SAME_IN_VARIANTS * Math.max(first.length, second.length);
}

function gistOf(text: string): string {
  return text.replaceAll("’", "'").replace(LASTING, "").toLowerCase();
}

function stanceOf(text: string): Stance {
  const words = new Map<string, boolean>();
  const conditions = new Set<string>();
  for (const clause of gistOf(text).split(CLAUSE_BREAK)) {
    // What follows a negation is refused, and what follows a second one is wanted again.
    for (const [negations, part] of clause.split(NEGATION).entries()) {
      for (const word of wordsIn(part)) {
        words.set(word, negations % 2 === 0);
        if (CONDITION.test(clause)) conditions.add(word);
      }
    }
  }
  return { words, conditions };
}

let segmenter: Intl.Segmenter | undefined;

function wordsIn(text: string): string[] {
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  return [...segmenter.segment(text)]
    .filter(({ segment, isWordLike }) => isWordLike && !FILLER.test(segment) && !CHINESE_FILLER.test(segment))
    .map(({ segment }) => baseOf(segment));
}
