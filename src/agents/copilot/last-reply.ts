// A stop does not bring the model's last words. They are in the session's log, which is written about 100 ms late.
import fs from "node:fs";
import path from "node:path";
import { type JsonObject, objectOr, parseObject } from "../../model/json.js";
import { pause } from "../../system/process/pause.js";
import { lastLinesOf } from "../../system/store/tail.js";

const TAIL_BYTES = 1024 * 1024;
const LOOK_EVERY_MS = 20;
const MOST_LOOKS = 100;

/** Nothing if the log does not catch up with the stop, since its last reply would be an earlier one. */
export function lastReplyIn({ transcript_path: file, timestamp }: JsonObject): unknown {
  if (typeof file !== "string" || !fs.existsSync(path.dirname(file))) return undefined;
  for (let look = 0; look < MOST_LOOKS; look++) {
    const lines = lastLinesOf(file, TAIL_BYTES);
    const lastOf = (type: string) => parseObject(lines.findLast((line) => line.startsWith(`{"type":"${type}"`)) ?? "");
    if (timeOf(lastOf("hook.start")?.timestamp) >= timeOf(timestamp))
      return objectOr(lastOf("assistant.message")?.data).content;
    pause(LOOK_EVERY_MS);
  }
  return undefined;
}

const timeOf = (stamp: unknown) => Date.parse(String(stamp));
