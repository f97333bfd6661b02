import fs from "node:fs";
import { codeOf } from "../model/errors.js";
import { pause } from "../system/process/pause.js";

// process.stdin and process.stdout would each add a fifth to Node's start-up, so the descriptors are used directly.

const CHUNK_SIZE = 64 * 1024;

/** Reads standard input to its end, or until it is longer than `limit`. */
export function readInput(limit: number): Buffer {
  const chunks: Buffer[] = [];
  for (let size = 0; size <= limit; ) {
    const chunk = Buffer.allocUnsafe(CHUNK_SIZE);
    const count = whenReady(() => fs.readSync(0, chunk));
    if (count === 0) break;
    chunks.push(chunk.subarray(0, count));
    size += count;
  }
  return Buffer.concat(chunks);
}

export function writeAll(descriptor: 1 | 2, text: string): void {
  if (!text) return;
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) done += whenReady(() => fs.writeSync(descriptor, bytes, done));
}

function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      // Windows reports a closed pipe as an error.
      if (codeOf(error) === "EOF") return 0;
      if (codeOf(error) !== "EAGAIN") throw error;
      pause(1);
    }
  }
}
