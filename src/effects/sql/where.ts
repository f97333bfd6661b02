import type { Token } from "./tokens.js";

const CLAUSE_END = /^(?:RETURNING|ORDER|OPTION|SELECT|INSERT|UPDATE|DELETE|DROP|TRUNCATE|COMMIT|END|PRINT|EXEC)$/;
const ALWAYS_TRUE =
  /^(?:TRUE|NOT FALSE|[1-9]\d*|(\S+) = \1|1 (?:>|< >|! =) 0|0 (?:<|< >|! =) 1|\S+ LIKE '%'|ID IS NOT NULL|ID > (?:= )?0)$/;

/** Whether the DELETE whose words begin at `start` leaves any rows, and where it ends. */
export function deleteScope(tokens: readonly Token[], start: number): { limited: boolean; end: number } {
  let depth = 0;
  let limited = false;
  let condition: Token[] | undefined;
  let end = start;
  for (; end < tokens.length; end++) {
    const token = tokens[end] as Token;
    if (token.key === "(") depth++;
    if (token.key === ")") depth--;
    if (depth < 0 || (depth === 0 && CLAUSE_END.test(token.key) && !/^(?:ORDER|RETURNING)$/.test(token.key))) break;
    if (depth === 0 && /^(?:LIMIT|TOP|JOIN)$/.test(token.key)) limited = true;
    if (depth === 0 && token.key === "WHERE") condition = [];
    else condition?.push(token);
  }
  return { limited: limited || (condition !== undefined && !alwaysTrue(condition)), end };
}

function alwaysTrue(condition: readonly Token[]): boolean {
  const alternatives: string[][][] = [[[]]];
  let depth = 0;
  // With an AND in it, a condition's brackets decide its meaning, so a bracketed OR is not split.
  const hasAnd = condition.some((token) => token.key === "AND");
  for (const { key, text } of condition) {
    if (depth === 0 && CLAUSE_END.test(key)) break;
    if (key === "(" || key === ")") depth += key === "(" ? 1 : -1;
    else if (key === "OR" && (depth === 0 || !hasAnd)) alternatives.push([[]]);
    else if (key === "AND") alternatives.at(-1)?.push([]);
    else
      alternatives
        .at(-1)
        ?.at(-1)
        ?.push(key || `'${text}'`);
  }
  // A placeholder stands for a different value each time it occurs.
  return alternatives.some((all) => all.every((term) => !term.includes("?") && ALWAYS_TRUE.test(term.join(" "))));
}
