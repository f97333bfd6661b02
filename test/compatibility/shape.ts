/**
 * The keys and types that occur in `samples`, one line for each. `[]` is a list's item, and `?` marks a key that some
 * samples lack.
 */
export function shapeOf(samples: readonly unknown[], at = "$"): string[] {
  const items = samples.filter(Array.isArray).flat();
  const objects = samples.filter((sample) => typeOf(sample) === "object") as Record<string, unknown>[];
  const keys = [...new Set(objects.flatMap(Object.keys))].sort();
  const inner = at.replace(/\?$/, "");
  return [
    `${at}: ${[...new Set(samples.map(typeOf))].sort().join(" | ")}`,
    ...(items.length > 0 ? shapeOf(items, `${inner}[]`) : []),
    ...keys.flatMap((key) => {
      const values = objects.filter((object) => key in object).map((object) => object[key]);
      return shapeOf(values, `${inner}.${key}${values.length < objects.length ? "?" : ""}`);
    }),
  ];
}

function typeOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}
