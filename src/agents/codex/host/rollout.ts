import { setTimeout as pause } from "node:timers/promises";
import type { EventOf } from "../../../model/event.js";
import { objectOr, parseObject } from "../../../model/json.js";
import { lastLinesOf } from "../../../system/store/tail.js";

/** The record holds the command's output, and those of parallel commands may follow it. */
const TAIL_BYTES = 4 * 1024 * 1024;
/** Codex writes the record beside starting the hook, not before. */
const PAUSES_MS = [0, 20, 80, 200];

/** Codex tells a hook no exit code, but keeps it in its transcript. */
export async function exitCodeOf({ transcriptPath, call }: EventOf<"PostToolUse">): Promise<number | undefined> {
  if (!transcriptPath || !call.id) return undefined;
  const id = JSON.stringify(call.id);
  for (const milliseconds of PAUSES_MS) {
    await pause(milliseconds);
    const lines = lastLinesOf(transcriptPath, TAIL_BYTES);
    const items = lines
      .filter((line) => line.includes(id))
      .map((line) => objectOr(objectOr(parseObject(line)?.payload).item));
    const item = items.findLast((each) => each.id === call.id);
    if (typeof item?.exit_code === "number") return item.exit_code;
    // A patch that was given to the shell is recorded as a change of files, and raises the event only if it applies.
    if (item?.status === "completed") return 0;
  }
  return undefined;
}
