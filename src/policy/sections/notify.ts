import * as v from "valibot";

export const notifySection = () => v.strictObject({});

export type NotifySection = v.InferOutput<ReturnType<typeof notifySection>>;
