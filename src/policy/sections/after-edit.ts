import * as v from "valibot";

export const afterEditEntry = () => v.strictObject({});

export type AfterEditEntry = v.InferOutput<ReturnType<typeof afterEditEntry>>;
