import { UserError } from "../../model/errors.js";
import type { JsonObject } from "../../model/json.js";

/** The first of `keys` that holds text. */
export function requireString(object: JsonObject, ...keys: string[]): string {
  const value = keys.map((key) => object[key]).find((each) => typeof each === "string");
  if (value === undefined) throw new UserError(`it has no text under "${keys[0]}"`);
  return value;
}

export function textsIn(value: unknown): string[] {
  return typeof value === "string" && value !== "" ? [value] : [];
}
