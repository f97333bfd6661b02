import type { Action } from "../action.js";
import { baseName, fileAction, HOLE, scriptAction, spawnAction, transferAction, wild } from "../partial-text.js";

const HOST_OPTION_WITH_VALUE =
  /^[-/](?:ex\w*|ep|w|wi\w*|wd|wo\w*|v|version|o|of|out\w*|if|inp\w*|config\w*|settings\w*)$/i;

export const isSwitch = (word: string): boolean =>
  /^(?:\/(?:-?[a-z?]|mir|purge|move?|xd|xf|mt|n[a-z]{1,2}|a[a-z-]{1,2})(?::[^/]*)?)+$/i.test(word);

export const hasSwitch = (words: readonly string[], name: string): boolean =>
  words.some((word) => isSwitch(word) && word.toLowerCase().split("/").includes(name));

function powershellHost(args: readonly string[], stdin: string | undefined): string | undefined {
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? "";
    const abbreviates = (name: string) =>
      /^(?:--?|\/)\w/.test(word) && name.startsWith(word.replace(/^\W+/, "").toLowerCase());
    if (abbreviates("encodedcommand") || abbreviates("ec"))
      return Buffer.from(args[index + 1] ?? "", "base64").toString("utf16le");
    if (abbreviates("command")) return args[index + 1] === "-" ? stdin : args.slice(index + 1).join(" ");
    if (abbreviates("file") || /^\S+\.ps1$/i.test(word)) return undefined;
    if (HOST_OPTION_WITH_VALUE.test(word)) index++;
    else if (!/^[-/]/.test(word)) return args.slice(index).join(" ");
  }
  return stdin;
}

function cmdHost(args: readonly string[], stdin: string | undefined): string | undefined {
  const start = args.findIndex((word) => /^\/\/?[ck]$/i.test(word));
  const words = args.slice(start + 1);
  if (start < 0) return stdin;
  return words.length === 1 ? words[0] : words.map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(" ");
}

function robocopy(args: readonly string[]): Action[] {
  if (hasSwitch(args, "l")) return [];
  const [from, to] = args.filter((word) => !isSwitch(word));
  const moves = hasSwitch(args, "mov") || hasSwitch(args, "move");
  const purges = hasSwitch(args, "mir") || hasSwitch(args, "purge");
  return [fileAction(moves ? "delete" : "read", from, true), fileAction(purges ? "delete" : "write", to, purges)];
}

/** Starting a program from a Windows shell, seen through `cmd /c`, `pwsh -Command` and Windows' own file tools. */
export function programActions(argv: readonly string[], cwd?: string, stdin?: string): Action[] {
  const [path = HOLE, ...args] = argv;
  const program = baseName(path.replaceAll("\\", "/")).replace(/\.(?:exe|com|cmd|bat)$/i, "");
  const name = program.toLowerCase();
  const language = name === "cmd" ? "cmd" : /^(?:pwsh|powershell)$/.test(name) ? "powershell" : undefined;
  const source = language && (language === "cmd" ? cmdHost : powershellHost)(args, stdin);
  if (language && source !== undefined) return [scriptAction(language, source, cwd)];
  const operands = args.filter((word) => !isSwitch(word));
  if (name === "robocopy") return robocopy(args);
  if (name === "icacls" && args.some((word) => /^\/(?:grant|deny|remove|reset|setowner|inheritance)/i.test(word)))
    return [fileAction("write", args[0])];
  if (name === "attrib" && args.some((word) => /^[-+]/.test(word)))
    return operands.filter((word) => !/^[-+]/.test(word)).map((file) => fileAction("write", wild(file)));
  if (name === "certutil" && /^[-/](?:en|de)code/i.test(args[0] ?? ""))
    return [transferAction("copy", args.at(-2), args.at(-1))];
  if (name === "xcopy")
    return [
      transferAction(
        "copy",
        wild(operands[0] ?? HOLE),
        operands[1] ?? ".",
        hasSwitch(args, "s") || hasSwitch(args, "e"),
      ),
    ];
  if (name === "findstr")
    return operands
      .slice(args.some((word) => /^\/c:/i.test(word)) ? 0 : 1)
      .map((file) => fileAction("read", wild(file)));
  // An argument that is plainly a Windows path is given with `/`, as the programs' own tables expect.
  const words = args.map((word) =>
    /^[\w.~:@/\uFDD0-]*(?:\\[\w.*@-]+)+\\?$/.test(word) ? word.replaceAll("\\", "/") : word,
  );
  return [spawnAction([program.includes("-") ? program : name, ...words], cwd, stdin)];
}
