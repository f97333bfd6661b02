import { asString, isObject, parseObject } from "../../../model/json.js";
import { lastLinesOf } from "../../../system/store/tail.js";

const TAIL_BYTES = 4 * 1024 * 1024;

export interface TranscriptMessage {
  readonly role: "user" | "assistant";
  readonly text: string;
}

/** The messages at the end of a transcript in JSON lines. No agent promises a shape: what is not known is skipped. */
export function lastMessages(file: string | undefined): TranscriptMessage[] {
  return file ? lastLinesOf(file, TAIL_BYTES).flatMap(messageIn) : [];
}

function messageIn(line: string): TranscriptMessage[] {
  const record = parseObject(line.trim());
  if (!record || record.isMeta || record.isSidechain || record.isCompactSummary) return [];
  const { role, content } = [record.message, record.payload].find(isObject) ?? record;
  if (role !== "user" && role !== "assistant") return [];
  const parts = [content].flat().flatMap((part) => asString(isObject(part) ? part.text : part) ?? []);
  const text = parts.join("\n").trim();
  return text ? [{ role, text }] : [];
}
