// Few agents mark what was pasted into a prompt, so it is told by its shape.

const FENCED = /^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1.*|(?![\s\S]))/gm;
/** A line of a test run, a stack trace, a compiler, a log or a diff. */
const OUTPUT =
  /^\s*(?:(?:FAIL(?:ED)?|PASS(?:ED)?|ERROR|WARN(?:ING)?|INFO|DEBUG|npm (?:ERR!|error)|not ok|ok \d+|E {3}|Traceback \(|Test(?:s| Suites| Files):? +\d|(?:Expected|Received):|panic:|error(?:\[\w+\])?:|[\w.]*(?:Error|Exception):)(?!\p{L})|[✓✔✗✘×❯●⎯]|--- (?:FAIL|PASS)|={3,} \S|@@ |at .*:\d+|File ".*", line \d|\S+:\d+:\d+|\d+ *\||\[?\d{4}-\d\d-\d\d[T ]\d\d:)/u;
/** How a mail or a chat starts. */
const LETTER =
  /^(?:(?:hi|hello|hey|dear) [\p{L} ]{1,30},$|(?:from|subject|发件人|主题)[:：]|-+ ?(?:forwarded|original) message|on .* wrote:$|\[?\d\d?:\d\d[^\n:]{0,30}[:：]|(?:各位|大家|尊敬的).{0,12}[，：,:]$)/iu;
/** Words for a text that someone else wrote. */
const FOREIGN =
  "e?-?mail|message|letter|text|ticket|issue|thread|comment|post|article|page|transcript|chat|doc(?:ument)?";
const INTRODUCES_TEXT = new RegExp(
  `\\b(?:(?:this|that|following|here(?:'s| is) (?:the|an?)) (?:\\w+ )?(?:${FOREIGN})|says?|said|wrote|sent me|summari[sz]e|translate|proofread)\\b|邮件|消息|工单|原文|这段|总结|翻译|润色`,
  "i",
);
const POINTS_AT_TEXT =
  /\b(?:(?:this|that) (?:e?-?mail|letter|text|ticket|thread|article|transcript)|the above|summari[sz]e|translate|proofread)\b|这封|这段|以上|上面|总结|翻译|润色/i;
const QUOTATION = /"[^"]*"|“[^”]*”|「[^」]*」/g;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:[Ee]\.g|[Ii]\.e|vs|cf|incl|approx|etc(?=\. [a-z]))\.)\s+|(?<=[。！？])|\n/;

export function sentencesIn(text: string): string[] {
  return text.split(SENTENCE_END);
}

/** `text` without what programs printed. Code in a fence stays. */
export function withoutOutput(text: string): string {
  const lines = text
    .replace(FENCED, (block) => (block.split("\n").some((line) => OUTPUT.test(line)) ? "" : block))
    .split("\n");
  let isInOutput = false;
  return lines
    .filter((line) => {
      isInOutput = OUTPUT.test(line) || (isInOutput && /^(?:\s|[-+>] |$)/.test(line));
      return !isInOutput;
    })
    .join("\n");
}

/** What the user asks for: the prompt without fences, quotes and output, up to where another's text starts. */
export function requestWordsIn(prompt: string): string {
  const lines = withoutOutput(prompt.replace(FENCED, ""))
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith(">"));
  const isIntroduction = (line = "") => /[:：]$/.test(line) && INTRODUCES_TEXT.test(line);
  const pasteStart = lines.findIndex((line, at) => at > 0 && (LETTER.test(line) || isIntroduction(lines[at - 1])));
  return lines.slice(0, pasteStart < 0 ? undefined : pasteStart).join("\n");
}

/**
 * The part of a request from which a rule for every later conversation may be taken. It is stricter, since a missed
 * rule costs the user one command: nothing in quotation marks, after a colon, or beside talk of some other text.
 */
export function ruleWordsIn(request: string, isRule: (sentence: string) => boolean): string {
  const sentences = sentencesIn(request);
  if (LETTER.test(sentences[0] ?? "")) return "";
  const own: string[] = [];
  let openQuotes = false;
  for (const sentence of sentences) {
    const wasInQuotes: boolean = openQuotes;
    if (/["“”「」]/.test(sentence.replace(QUOTATION, ""))) openQuotes = !openQuotes;
    if (wasInQuotes) continue;
    if (isRule(sentence)) own.push(sentence);
    else if (/：|:(?:\s|$)/.test(sentence)) break;
    // What stands before "summarise the above" is that text.
    else if (POINTS_AT_TEXT.test(sentence)) return "";
  }
  return own.join("\n");
}
