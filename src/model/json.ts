import { attempt } from "./errors.js";

/** A JSON object whose fields have not been checked yet. */
export type JsonObject = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function objectOr(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** The object that `text` holds, or undefined if it holds anything else. */
export function parseObject(text: string): JsonObject | undefined {
  const value: unknown = attempt(() => JSON.parse(text));
  return isObject(value) ? value : undefined;
}

/** `data` in the same shape, with each of its texts changed. `change` also gets the key and the object that hold a text. */
export function mapTexts<Data>(data: Data, change: (text: string, key: string, holder: JsonObject) => string): Data {
  const map = (value: unknown, key: string, holder: JsonObject): unknown => {
    if (typeof value === "string") return change(value, key, holder);
    if (Array.isArray(value)) return value.map((item) => map(item, key, holder));
    if (!isObject(value) || Object.prototype.toString.call(value) !== "[object Object]") return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, map(item, name, value)]));
  };
  return map(data, "", {}) as Data;
}
