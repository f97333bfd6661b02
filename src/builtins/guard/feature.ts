import type { Feature } from "../feature.js";

export const guard: Feature = {
  name: "guard",
  events: () => ["PreToolUse"],
  load: () => ({ run: () => ({}) }),
};
