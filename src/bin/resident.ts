import path from "node:path";
import type * as Resident from "../runtime/resident/main.js";

/** V8 would let the young generation grow to 48 MB, although a call leaves almost nothing alive. */
const SMALL_HEAP = "--semi-space-growth-factor=1";

export function runResidentBundle(args: readonly string[]): Promise<number> {
  process.getBuiltinModule("node:v8").setFlagsFromString(process.env.XFLAGS ?? SMALL_HEAP);
  return (require(path.join(__dirname, "resident.cjs")) as typeof Resident).main(args);
}
