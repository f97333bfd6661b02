import type * as Resident from "../runtime/resident/main.js";
import { keepHeapSmall } from "../system/small-heap.js";
import { withOwnCache } from "./own-cache.js";

export function runResident(args: readonly string[]): Promise<number> {
  keepHeapSmall();
  return withOwnCache((chunks) => (chunks.requireModule("./resident.cjs") as typeof Resident).main(args));
}
