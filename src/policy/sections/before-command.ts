import * as v from "valibot";

export const beforeCommandEntry = () => v.strictObject({});

export type BeforeCommandEntry = v.InferOutput<ReturnType<typeof beforeCommandEntry>>;
