import { type JsonObject, parseObject } from "../model/json.js";

/** The JSON objects that a model's reply offers: all of it, or else each fenced block. Leading `<think>` text is skipped. */
export function objectsIn(reply: string): JsonObject[] {
  const answer = reply.replace(/^\s*<think>[\s\S]*?<\/think>/, "").trim();
  const whole = parseObject(answer) ?? parseObject(answer.replace(/^```\w*|```$/g, ""));
  if (whole) return [whole];
  const fenced = answer.split("```").filter((_, at) => at % 2 === 1);
  return fenced.map((block) => parseObject(block.replace(/^\w*/, ""))).filter((object) => object !== undefined);
}
