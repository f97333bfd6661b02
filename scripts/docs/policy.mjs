const INTRODUCTION = `# The policy file

With no \`hookline.toml\`, the guard's defaults apply. There are three layers:

- **Yours,** in \`~/.config/hookline/\`.
- **The project's:** each from the repository's root down, with what it [\`extends\`](teams.md). They need [trust](install.md#trust).
- **The administrator's,** in \`/etc/hookline/\` or, on Windows, \`%ProgramData%\\etc\\hookline\\\`. No layer can loosen its guard.

A project policy's paths and commands start in its folder, and the others' at the project: the nearest folder with a
\`hookline.toml\` or a \`.git\`. Lists add up. For any other key the later layer wins, and \`[model]\` is taken whole.

Editors can use the JSON Schema that \`init\` writes, which is also \`dist/hookline.schema.json\` in the package.

## Mistakes

Each is reported with its file and line. A file may be up to 1 MiB of UTF-8; a BOM and CRLF make no difference. A value in another encoding is a mistake, and so is a no-break space in a path or command; in a pattern, \`?\` matches one.

| Mistake | What happens |
| --- | --- |
| An unknown key | A warning names the nearest known key. The rest applies, except an \`allow\` rule that holds the key. It is not trusted together with a loosening |
| A wrong value outside \`[guard]\` | That section is left out, with a warning |
| A wrong value in \`[guard]\`, or text that is not TOML | The trusted copy applies. If there is none, every tool call under that file is refused until it is mended |
`;

/** The policy reference, from the JSON Schema. */
export function policyReference(schema) {
  const sections = Object.entries(schema.properties)
    .filter(([name]) => name !== "extends")
    .map(([name, section]) => {
      const header = section.type === "array" ? `[[${name}]]` : `[${name}]`;
      return `## \`${header}\`\n\n${section.description}\n\n${linesOf(section, "").join("\n")}\n`;
    });
  return [INTRODUCTION, ...sections].join("\n");
}

/** A key without a description of its own is covered by its table's. */
function linesOf(schema, prefix) {
  return keysOf(schema).flatMap(({ key, value, isRequired }) => {
    if (!value.description) return [];
    const marks = [kindOf(value), isRequired && "required"].filter((mark) => mark && mark !== "text");
    const line = `- \`${prefix}${key}\`${marks.length > 0 ? ` (${marks.join(", ")})` : ""}: ${value.description}`;
    return [line, ...linesOf(value, `${prefix}${key}.`)];
  });
}

/** The keys of a table, of a list's tables, or of all the forms that a table can take. */
function keysOf(schema) {
  const table = schema.items ?? schema;
  const forms = (table.anyOf ?? table.oneOf ?? [table]).filter((form) => form.properties);
  const names = new Set(forms.flatMap((form) => Object.keys(form.properties)));
  return [...names].map((key) => {
    const values = forms.flatMap((form) => form.properties[key] ?? []);
    return {
      key,
      value: values.length > 1 && "const" in values[0] ? { ...values[0], anyOf: values } : values[0],
      isRequired: forms.every((form) => form.required?.includes(key)),
    };
  });
}

function kindOf(schema) {
  const forms = schema.anyOf ?? schema.oneOf ?? schema.enum?.map((value) => ({ const: value }));
  if (forms) return [...new Set(forms.map(kindOf))].join(", ").replace(/, (?!.*, )/, " or ");
  if ("const" in schema) return `\`${JSON.stringify(schema.const)}\``;
  if (schema.type === "array") return kindOf(schema.items) === "table" ? "tables" : "list";
  return { string: "text", object: "table" }[schema.type] ?? schema.type;
}
