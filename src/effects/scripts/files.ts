import { parseShell } from "../../shell/parse.js";
import type { Language } from "../action.js";
import { interpreterOf } from "../interpreters.js";
import { nameOf } from "../paths.js";
import { programName } from "../program-name.js";
import type { FileStart, Stream } from "../walk/walk.js";
import type { Inside } from "./inside.js";

const BY_INTERPRETER: Readonly<Record<string, Language>> = {
  sh: "posix",
  python: "python",
  node: "javascript",
  bun: "javascript",
  deno: "javascript",
  ruby: "ruby",
  perl: "perl",
  php: "php",
  powershell: "powershell",
};
const BY_ENDING: readonly (readonly [RegExp, Language])[] = [
  [/\.ps1$/i, "powershell"],
  [/\.(?:bat|cmd)$/i, "cmd"],
  [/\.py$/, "python"],
  [/\.[cm]?[jt]s$/, "javascript"],
  [/\.rb$/, "ruby"],
  // A shell runs any other text as its own.
  [/\.(?:ba|z)?sh$|^[^.]+$/, "posix"],
];
/** Their values would end up in a refusal's text. */
const HOLDS_VALUES = /(?:^|[._-])env(?:rc)?(?:[._-]|$)|secret|credential/i;

/** Follows a script on disk, with the arguments that it is given. */
export function followFile(inside: Inside, start: FileStart): Stream | undefined {
  const { scope, args, isSourced, isTest } = start;
  if (isSourced && HOLDS_VALUES.test(nameOf(start.file))) return undefined;
  const script = start.isInput ? inside.openLocal(start.file) : inside.open(start.file);
  if (script && start.use) {
    inside.enter(script.path, "", () => start.use?.(script.text));
    return undefined;
  }
  const language = script && (start.language ?? languageOf(script.path, script.text));
  if (!script || !language) return undefined;
  const { call } = inside;
  const outer = { args: scope.args, hasLeft: scope.hasLeft, source: scope.text("BASH_SOURCE") ?? "" };
  if (!isSourced || args.length > 0) scope.args = args;
  if (!isSourced) scope.set("0", start.file);
  if (!isSourced) scope.stopsOnError = /^#!.* -[a-z]*e/.test(script.text) || call.args[0]?.startsWith("-e") === true;
  scope.set("BASH_SOURCE", start.file);
  const follow = () => {
    if (language === "posix")
      return call.walk.into.node(parseShell(script.text, script.path).body, scope, call.walk, call.stdin);
    scope.file = script.path;
    return call.script(language, script.text, args, scope);
  };
  const output = inside.enter(script.path, "", follow, isTest ? { isTest, isDoubtful: true } : {});
  Object.assign(scope, { args: outer.args, hasLeft: outer.hasLeft });
  scope.set("BASH_SOURCE", outer.source);
  return output;
}

/** By its first line, or else its name. */
export function languageOf(file: string, text: string): Language | undefined {
  const words = /^#!(.*)/.exec(text)?.[1]?.trim().split(/\s+/);
  if (!words) return BY_ENDING.find(([ending]) => ending.test(nameOf(file)))?.[1];
  // As in `#!/usr/bin/env -S npx tsx` and `#!/usr/bin/env -S uv run --script`.
  const names = words.map(programName).map((name) => (name === "uv" ? "python" : name));
  return names.map((name) => BY_INTERPRETER[interpreterOf(name) ?? ""]).find(Boolean);
}
