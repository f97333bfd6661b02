import path from "node:path";
import type * as Resident from "../runtime/resident/main.js";

const V8_FLAGS = [
  // A call leaves almost nothing alive, yet V8 would let the heap grow by 50 MB.
  "--semi-space-growth-factor=1 --heap-growing-percent=20",
  // The optimising compilers would hold 20 MB more, and spare the slow calls little. The baseline one costs 2 MB.
  "--no-opt --no-maglev --always-sparkplug",
  // Code is at full speed after the warm-up's two runs.
  "--no-lazy-feedback-allocation --no-regexp-tier-up",
  // Garbage is collected between calls, before a call runs out of room.
  "--minor-gc-task-trigger=50",
  // Node 22 and later start about 10 MB larger than Node 20.
  ...(Number.parseInt(process.versions.node, 10) >= 22 ? ["--optimize-for-size"] : []),
];

export function runResidentBundle(args: readonly string[]): Promise<number> {
  process.getBuiltinModule("node:v8").setFlagsFromString(V8_FLAGS.join(" "));
  return (require(path.join(__dirname, "resident.cjs")) as typeof Resident).main(args);
}
