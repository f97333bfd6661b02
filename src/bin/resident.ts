import path from "node:path";
import type * as Resident from "../runtime/resident/main.js";
import { keepHeapSmall } from "../system/small-heap.js";

export function runResident(args: readonly string[]): Promise<number> {
  keepHeapSmall();
  return (require(path.join(__dirname, "resident.cjs")) as typeof Resident).main(args);
}
