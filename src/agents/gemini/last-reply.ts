import { asString, type JsonObject, parseObject } from "../../model/json.js";
import { lastLinesOf } from "../../system/store/tail.js";

const TAIL_BYTES = 1024 * 1024;

/** `prompt_response` joins all that the model has said since the prompt. The transcript tells where its last reply starts. */
export function lastReplyIn({ prompt_response: response, transcript_path: file }: JsonObject): string {
  const whole = asString(response) ?? "";
  const lines = typeof file === "string" ? lastLinesOf(file, TAIL_BYTES) : [];
  const record = lines.findLast((line) => line.includes('"type":"gemini"'));
  const last = asString(parseObject(record ?? "")?.content)?.trim();
  return last && whole.trimEnd().endsWith(last) ? last : whole;
}
