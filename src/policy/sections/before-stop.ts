import * as v from "valibot";

export const beforeStopEntry = () => v.strictObject({});

export type BeforeStopEntry = v.InferOutput<ReturnType<typeof beforeStopEntry>>;
