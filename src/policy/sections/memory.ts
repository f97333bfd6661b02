import * as v from "valibot";

export const memorySection = () => v.strictObject({});

export type MemorySection = v.InferOutput<ReturnType<typeof memorySection>>;
