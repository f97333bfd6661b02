import fs from "node:fs";
import { attempt } from "../../model/errors.js";
import { statOf } from "./read.js";

/** The lines in the last `bytes` of a file, of which the first may be cut. None if it cannot be read. */
export function lastLinesOf(file: string, bytes: number): string[] {
  return attempt(() => readTail(file, bytes).split("\n")) ?? [];
}

/** Empty for anything but a regular file. */
function readTail(file: string, bytes: number): string {
  const stats = statOf(file);
  if (!stats?.isFile()) return "";
  const tail = Buffer.alloc(Math.min(stats.size, bytes));
  const descriptor = fs.openSync(file, "r");
  try {
    return tail.toString("utf8", 0, fs.readSync(descriptor, tail, 0, tail.length, stats.size - tail.length));
  } finally {
    fs.closeSync(descriptor);
  }
}
