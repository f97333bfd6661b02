import type { JsonObject } from "./json.js";

/** The arguments that a rewrite takes out. An agent that merges the rewrite into the call would keep them. */
export function droppedArguments(input: JsonObject, updatedInput: JsonObject | undefined): string[] {
  return updatedInput ? Object.keys(input).filter((name) => !Object.hasOwn(updatedInput, name)) : [];
}
