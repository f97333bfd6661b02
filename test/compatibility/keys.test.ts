import fs from "node:fs";
import path from "node:path";
import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import { test } from "vitest";
import { scenarioFileSchema } from "../../src/scenarios/scenario.js";
import { CHECKOUT } from "../support/sandbox.js";
import { pin } from "./pin.js";

/** A line for each form that each key can take. `[]` is a list's item, and `*` any key of a table. */
function keysIn(schema: JsonSchema, key = "", isRequired = false): string[] {
  const forms = (schema.anyOf ?? schema.oneOf) as JsonSchema[] | undefined;
  if (forms) return forms.flatMap((form) => keysIn(form, key, isRequired));
  const { properties = {}, required = [], items, additionalProperties: others } = schema;
  // The forms of a table are told apart by a key with one fixed value.
  const tag = Object.values(properties as Record<string, JsonSchema>).find((value) => "const" in value);
  const table = tag ? `${key}(${tag.const})` : key;
  return [
    ...(key ? [`${table}: ${kindOf(schema)}${isRequired ? ", required" : ""}`] : []),
    ...(items ? keysIn(items as JsonSchema, `${key}[]`) : []),
    ...(typeof others === "object" ? keysIn(others, `${key}.*`) : []),
    ...Object.entries(properties).flatMap(([name, value]) =>
      keysIn(value as JsonSchema, table ? `${table}.${name}` : name, required.includes(name)),
    ),
  ];
}

function kindOf(schema: JsonSchema): string {
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  const bounds = { from: schema.minimum, above: schema.exclusiveMinimum, to: schema.maximum };
  const range = Object.entries(bounds).filter(([, bound]) => bound !== undefined);
  return [schema.type ?? "any", ...range.flat()].join(" ");
}

function pinKeys(name: string, schema: JsonSchema): Promise<void> {
  const keyOf = (line: string) => line.slice(0, line.indexOf(":"));
  const lines = [...new Set(keysIn(schema))];
  return pin(
    name,
    lines.sort((a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b))),
  );
}

test("every policy key, with its kind", () =>
  pinKeys("policy-keys", JSON.parse(fs.readFileSync(path.join(CHECKOUT, "dist/hookline.schema.json"), "utf8"))));

test("every key of a scenario file, with its kind", () =>
  pinKeys("scenario-keys", toJsonSchema(scenarioFileSchema, { typeMode: "output", errorMode: "ignore" })));
