import * as v from "valibot";

export const modelSection = () => v.strictObject({});

export type ModelSection = v.InferOutput<ReturnType<typeof modelSection>>;
