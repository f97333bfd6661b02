/** For long work that leaves almost nothing alive, during which V8 would let the heap grow by 50 MB. */
export function keepHeapSmall(): void {
  process.getBuiltinModule("node:v8").setFlagsFromString("--semi-space-growth-factor=1 --heap-growing-percent=20");
}
