import type { Feature, Situation } from "../builtins/feature.js";
import { guard } from "../builtins/guard/feature.js";
import { notify } from "../builtins/notify/feature.js";
import { rehearsalFolder, rootsOf } from "../store/roots.js";

/** What a feature works with. Undefined for one that sits out an event that `hookline test` plays. */
export function situationFor(feature: Feature, situation: Situation): Situation | undefined {
  const { env, roots } = situation;
  if (!rehearsalFolder(env)) return situation;
  // The guard stores nothing, and protects the account's real folders.
  if (feature === guard) return { ...situation, roots: rootsOf({ ...env, HOOKLINE_TEST: undefined }, roots.system) };
  return feature === notify || env.HOOKLINE_TEST_GUARD_ONLY ? undefined : situation;
}
