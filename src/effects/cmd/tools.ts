import type { Action } from "../action.js";
import { fileAction, HOLE, narrowed, scriptAction, transferAction, wild } from "../partial-text.js";
import { hasSwitch, operandsOf } from "./words.js";

const reads = (files: readonly string[]) => files.map((file) => fileAction("read", wild(file)));

/** What one of Windows' own file tools does, or undefined if the call is not known to touch a file. */
export function toolActions(name: string, args: readonly string[]): Action[] | undefined {
  const operands = operandsOf(args);
  const has = (pattern: RegExp) => args.some((word) => pattern.test(word));
  const deep = hasSwitch(args, "s") || hasSwitch(args, "e");
  switch (name) {
    case "robocopy":
      return hasSwitch(args, "l") ? [] : robocopy(args, deep);
    case "xcopy":
      return [transferAction("copy", wild(operands[0] ?? HOLE), operands[1] ?? ".", deep)];
    case "forfiles":
      return forfiles(args);
    case "findstr":
      return reads(
        operands
          .slice(has(/^\/c:/i) ? 0 : 1)
          .map((file) => (hasSwitch(args, "s") ? file.replace(/^(?=\*)/, "**/") : file)),
      );
    case "find":
      // The POSIX program of this name has options with a dash.
      return has(/^-/) || operands.length < 2 ? undefined : reads(operands.slice(1));
    case "fc":
      return reads(operands);
    case "icacls":
      return has(/^\/(?:grant|deny|remove|reset|setowner|inheritance)/i) ? [fileAction("write", args[0])] : undefined;
    case "attrib":
      return has(/^[-+]/)
        ? operands.filter((word) => !/^[-+]/.test(word)).map((file) => fileAction("write", wild(file)))
        : undefined;
    case "certutil":
      return has(/^[-/](?:en|de)code/i) ? [transferAction("copy", args.at(-2), args.at(-1))] : undefined;
    default:
      return undefined;
  }
}

function robocopy(args: readonly string[], deep: boolean): Action[] {
  const lists = args.findIndex((word) => /^\/x[df]$/i.test(word));
  const [from = HOLE, to = HOLE, ...rest] = operandsOf(args.slice(0, lists < 0 ? undefined : lists));
  const names = rest.filter((word) => !/^\/|^\*(?:\.\*)?$/.test(word));
  const source = hasSwitch(args, "mov") || hasSwitch(args, "move") ? "delete" : "read";
  const purges = hasSwitch(args, "mir") || hasSwitch(args, "purge");
  const target = fileAction(purges ? "delete" : "write", to, purges);
  if (names.length === 0) return [fileAction(source, from, true), target];
  return [...names.map((name) => fileAction(source, wild(`${from}/${deep ? "**/" : ""}${name}`))), target];
}

function forfiles(args: readonly string[]): Action[] {
  const option = (name: string) => args.find((_, at) => args[at - 1]?.toLowerCase() === name);
  const all = wild(`${option("/p") ?? "."}/${hasSwitch(args, "s") ? "**/" : ""}${option("/m") ?? "*"}`);
  const file = `"${option("/d") ? narrowed(all) : all}"`;
  const command = option("/c")?.replace(/^cmd \/c /i, "");
  return command
    ? [
        scriptAction(
          "cmd",
          command.replace(/"?@(?:path|file|relpath)"?/gi, () => file),
        ),
      ]
    : [];
}
