import * as v from "valibot";

/** An optional key. The description is what editors show from the JSON Schema. */
export function optional<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.optional(required(schema, description));
}

export function required<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.pipe(schema, v.description<v.InferOutput<Schema>, string>(description));
}

/** Text that is not blank, without the blanks around it. */
export function text() {
  return v.pipe(v.string(), v.trim(), v.nonEmpty("expected some text, found none"));
}

/** A path or command, in which the no-break space of a text copied from a web page would pass for a plain one. */
export function exactText() {
  return v.pipe(
    text(),
    v.check((value) => !value.includes("\u00a0"), "found a no-break space (U+00A0); type a plain space in its place"),
  );
}

/** A path or glob, with either kind of separator. */
export function pathPattern() {
  return v.pipe(
    exactText(),
    v.transform((pattern) => pattern.replaceAll("\\", "/")),
    v.check(
      (pattern) => !/\p{Cc}/u.test(pattern),
      'expected a path, found a control character: between double quotes "\\n" and "\\t" are escapes, so write / instead of \\',
    ),
  );
}

export function seconds(most: number) {
  const message = `expected seconds, above 0 and at most ${most}`;
  return v.pipe(v.number(), v.gtValue(0, message), v.maxValue(most, message));
}
