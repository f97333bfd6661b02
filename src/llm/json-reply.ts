import { type JsonObject, parseObject } from "../model/json.js";

/**
 * Thinking that comes before the answer: in tags, of which a chat template may have taken the first, or between the
 * lines that Ollama prints. Thinking that never ends leaves no answer.
 */
const THINKING =
  /^\s*(?:<think(?:ing)?>[\s\S]*?(?:<\/think(?:ing)?>|$)|Thinking\.\.\.[\s\S]*?(?:\.\.\.done thinking\.|$)|[^\s{`][\s\S]*?\n<\/think>)/;

/** The JSON objects that a model's reply offers after its thinking: all of it, each fenced block, or else the lines between its prose. */
export function objectsIn(reply: string): JsonObject[] {
  const answer = reply.replace(THINKING, "").trim();
  const whole = parseObject(answer) ?? parseObject(answer.replace(/^```\w*|```$/g, ""));
  if (whole) return [whole];
  const fenced = answer.split("```").filter((_, at) => at % 2 === 1);
  const blocks = fenced.length > 0 ? fenced : (/^\{[\s\S]*\}$/m.exec(answer) ?? []);
  return blocks.map((block) => parseObject(block.replace(/^\w*/, ""))).filter((object) => object !== undefined);
}
