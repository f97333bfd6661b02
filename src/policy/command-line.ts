import * as v from "valibot";
import { exactText } from "./fields.js";

/** What stands for names in a check's command: all the files, one file at a time, or their folders. */
export type Placeholder = "files" | "file" | "dirs";

/** A placeholder, bare or alone between quotes; or else an escape or a quoted string, which are stepped over. */
const TOKEN = /(["']?)(?<!\$)\{(files|file|dirs)\}\1|\\["'\\]|"(?:\\.|[^"\\])*"|'[^']*'/g;
const LOOKALIKE = /(?<!\$)\{ *(?:\w*files?|file_?(?:name|path)s?|paths?|dirs?) *\}/i;

export function placeholderIn(command: string): Placeholder | undefined {
  return placeholdersIn(command)[0];
}

/** `command` with the shell's own reference to the arguments where its placeholder stood. */
export function withArguments(command: string, reference: string): string {
  return command.replace(TOKEN, (token, _quote, name) => (name ? reference : token));
}

/** A command for the system's shell, which may hold one of `allowed`. */
export function commandLine(allowed: readonly Placeholder[]) {
  return v.pipe(
    exactText(),
    v.rawCheck<string>(({ dataset, addIssue }) => {
      const message = dataset.typed && mistakeIn(dataset.value, allowed);
      if (message) addIssue({ message });
    }),
  );
}

function placeholdersIn(command: string): Placeholder[] {
  return [...command.matchAll(TOKEN)].flatMap((match) => (match[2] as Placeholder | undefined) ?? []);
}

function mistakeIn(command: string, allowed: readonly Placeholder[]): string | undefined {
  if (!command.includes("{")) return undefined;
  const used = new Set(placeholdersIn(command));
  const stray = LOOKALIKE.exec(withArguments(command, ""))?.[0];
  if (allowed.length === 0) {
    return used.size > 0 ? `{${[...used][0]}} has no meaning here: this command is for the whole project` : undefined;
  }
  if (used.size > 1) return "expected one kind of placeholder in a command, found several";
  if (!stray) return undefined;
  return allowed.some((name) => stray === `{${name}}`)
    ? `${stray} is inside quoted text, where file names could be read as code; move it outside the quotes`
    : `${stray} is not a placeholder; expected ${allowed.map((name) => `{${name}}`).join(" or ")}`;
}
