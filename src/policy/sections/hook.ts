import * as v from "valibot";

export const hookEntry = () => v.strictObject({});

export type HookEntry = v.InferOutput<ReturnType<typeof hookEntry>>;
