import { type Mark, UNKNOWN } from "../code.js";
import type { Trail } from "../trail.js";
import { outsideMember } from "./library.js";
import { anyOf, NOT_KNOWN, optionsOf, stringOf, type Value } from "./values.js";

/** Only a payload has these, so they show one that came by a way which cannot be followed. */
const TELLING_FIELDS = /^(?:tool_(?:input|name|response|output|result)|toolInput|stop_hook_active)$/;
/** Of strings, lists and dictionaries: no fields of the payload. */
const BUILT_IN_MEMBERS = /^(?:length|then|catch)$/;

/** `object[key]`, which is noted if it is a field of the payload. A key that is one of several is an attempt at each. */
export function readMember(object: Value, key: Value, mark: Mark, trail: Trail): Value {
  const under = (name: string) => anyOf(optionsOf(object).map((each) => memberOf(each, name, mark, trail)));
  const read = () => anyOf(optionsOf(key).map(stringOf).map(under));
  return key.kind === "any" ? trail.asAlternatives(read) : read();
}

function memberOf(object: Value, key: string, mark: Mark, trail: Trail): Value | undefined {
  const read = (path: readonly string[]): Value => {
    trail.fields.push({ path, mark });
    return { kind: "payload", path };
  };
  if (object.kind === "stdin") return object;
  if (key.includes(UNKNOWN)) return NOT_KNOWN;
  if (object.kind === "table") return object.fields.get(key);
  if (object.kind === "payload") return BUILT_IN_MEMBERS.test(key) ? NOT_KNOWN : read([...object.path, key]);
  if (TELLING_FIELDS.test(key) && object.kind !== "plain" && !trail.readsStdin) return read([key]);
  return object.kind === "outside" ? outsideMember(object.name, key, mark, trail) : NOT_KNOWN;
}
