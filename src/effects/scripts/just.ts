import { parentOf, resolved } from "../paths.js";
import { UNKNOWN } from "../unknown.js";
import { languageOf } from "./files.js";
import type { Inside, ScriptFile } from "./inside.js";
import { joinedLines, type Line, settingsAmong } from "./lines.js";

const NAMES = ["justfile", "Justfile", "JUSTFILE", ".justfile"];
const IDLE =
  "-n --dry-run -l --list -s --show --summary --dump --evaluate --fmt --variables --choose -e --edit --init --groups";
const STRING = `"[^"]*"|'[^']*'`;
const HEADER = new RegExp(`^@?([\\w-]+)((?:${STRING}|[^:"'])*):(?!=)([^#]*)`);
const PARAMETER = new RegExp(`([*+]?)\\$?([\\w-]+)(?:=(${STRING}|\\(.*?\\)|\\S+))?`, "g");

type Values = ReadonlyMap<string, string>;

interface Recipe {
  readonly file: string;
  readonly parameters: readonly { readonly name: string; readonly takesRest: boolean; readonly fallback?: string }[];
  /** Each is a name with its arguments' expressions. */
  readonly dependencies: readonly (readonly string[])[];
  readonly attributes: string;
  readonly body: Line[];
}

interface Justfile {
  readonly recipes: Map<string, Recipe>;
  readonly aliases: Map<string, string>;
  readonly values: Map<string, string>;
}

/** Follows the recipes that `just` is given, with their dependencies. */
export function followJust(inside: Inside): void {
  const { call } = inside;
  const options = call.options("-f --justfile -d --working-directory --shell --color --dotenv-path", true);
  const named = options.value("-f --justfile");
  const file = options.has(IDLE) ? undefined : named ? inside.open(named) : inside.nearest(NAMES);
  if (!file) return;
  const folder = resolved(call.cwd, options.value("-d --working-directory") ?? parentOf(file.path));
  const words = [...options.operands];
  const firstRecipe = words.findIndex((word) => !word.includes("="));
  const given = settingsAmong(words.splice(0, firstRecipe < 0 ? words.length : firstRecipe));
  const justfile: Justfile = { recipes: new Map(), aliases: new Map(), values: new Map(given) };
  read(inside, file, justfile, given, new Set());
  const recipeNamed = (name: string) => justfile.recipes.get(justfile.aliases.get(name) ?? name);

  function run(name: string, args: readonly string[]): void {
    const recipe = recipeNamed(name);
    if (!recipe) return;
    const values = new Map(justfile.values);
    for (const [at, { name, takesRest, fallback }] of recipe.parameters.entries()) {
      const value = takesRest ? args.slice(at).join(" ") : args[at];
      values.set(name, value || (fallback ? evaluate(fallback, values) : ""));
    }
    inside.enter(recipe.file, name, () => {
      for (const [other = "", ...rest] of recipe.dependencies)
        run(
          other,
          rest.map((each) => evaluate(each, values)),
        );
      const own = /working-directory[(:]\s*["'](.*?)["']/.exec(recipe.attributes)?.[1] ?? ".";
      followBody(inside, recipe, values, recipe.attributes.includes("no-cd") ? call.cwd : resolved(folder, own), args);
    });
  }

  if (words.length === 0) run([...justfile.recipes.keys()][0] ?? "", []);
  for (let name = words.shift(); name !== undefined; name = words.shift()) {
    const parameters = recipeNamed(name)?.parameters ?? [];
    run(name, words.splice(0, parameters.at(-1)?.takesRest ? words.length : parameters.length));
  }
}

function followBody(
  inside: Inside,
  { file, body }: Recipe,
  values: Values,
  cwd: string,
  args: readonly string[],
): void {
  const filled = (text: string) =>
    text.replace(/\{\{(.*?)\}\}/g, (_, expression: string) => evaluate(expression, values));
  const scope = () => inside.taskScope(cwd);
  const [first] = body;
  if (!first?.text.trim().startsWith("#!")) {
    for (const { text, line } of body)
      inside.shell(filled(text).replace(/^[\s@-]+/, ""), { file, line }, scope(), args);
    return;
  }
  // A recipe with a shebang is one script.
  const source = body.map(({ text }) => filled(text).slice(first.text.indexOf("#"))).join("\n");
  const language = languageOf(file, source);
  if (language === "posix") inside.shell(source, { file, line: first.line }, scope(), args);
  else if (language) inside.call.script(language, source, args, scope());
}

function read(inside: Inside, { path, text }: ScriptFile, justfile: Justfile, given: Values, seen: Set<string>): void {
  let [body, attributes]: [Line[] | undefined, string] = [undefined, ""];
  seen.add(path);
  for (const line of joinedLines(text)) {
    if (!/^\S/.test(line.text)) {
      if (line.text.trim()) body?.push(line);
      continue;
    }
    body = undefined;
    const [, isAlias, variable, expression = ""] = /^(?:(alias)\s+|export\s+)?([\w-]+)\s*:=(.*)/.exec(line.text) ?? [];
    const imported = /^import\??\s+["'](.*)["']/.exec(line.text)?.[1];
    const other = imported ? inside.open(imported, parentOf(path)) : undefined;
    const [, name, parameters = "", dependencies = ""] = HEADER.exec(line.text) ?? [];
    if (variable && isAlias) justfile.aliases.set(variable, expression.trim());
    else if (variable) justfile.values.set(variable, given.get(variable) ?? evaluate(expression, justfile.values));
    else if (other && !seen.has(other.path)) read(inside, other, justfile, given, seen);
    else if (line.text[0] === "[") attributes += line.text;
    else if (name) {
      body = [];
      justfile.recipes.set(name, {
        file: path,
        parameters: [...parameters.matchAll(PARAMETER)].map(([, many, name = "", fallback]) => ({
          name,
          takesRest: Boolean(many),
          fallback,
        })),
        dependencies: (dependencies.match(/\(.*?\)|[\w-]+/g) ?? []).map(
          (each) => each.match(new RegExp(`${STRING}|[\\w-]+`, "g")) ?? [],
        ),
        attributes,
        body,
      });
      attributes = "";
    }
  }
}

/** Texts and variables, joined by `+` or `/`. Anything else is unknown. */
function evaluate(expression: string, values: Values): string {
  const tokens =
    expression.match(new RegExp(`${STRING}|#.*|[\\w-]+|\\S`, "g"))?.filter((token) => token[0] !== "#") ?? [];
  if (tokens.some((token, at) => /^[+/]$/.test(token) !== (at % 2 === 1))) return UNKNOWN;
  const textOf = (token: string) => (/^["']/.test(token) ? token.slice(1, -1) : (values.get(token) ?? UNKNOWN));
  return tokens.map((token, at) => (at % 2 ? token.replace("+", "") : textOf(token))).join("");
}
