import type { Action } from "../action.js";
import type { Folders } from "../folders.js";
import { baseName, fileAction, HOLE, parentOf, transferAction, wild } from "../partial-text.js";
import { hasSwitch, isDevice, operandsOf, slashed, wordsOf } from "./words.js";

const SILENT = /^(?:echo[.:(]?.*|dir|cls|title|pause|exit|goto|setlocal|endlocal|ver|color|chcp|shift)$/;

/** What one of cmd's own commands does with the rest of its line, or undefined if `name` is not one. */
export function builtinActions(name: string, line: string, folders: Folders): Action[] | undefined {
  const args = wordsOf(line, name === "copy" ? ",;+" : /^(?:cd|chdir|pushd)$/.test(name) ? "" : ",;");
  const operands = operandsOf(args).map(slashed);
  const files = operands.map((path) => wild(path.replace(/\*\.\*$/, "*")));
  const deep = hasSwitch(args, "s");
  switch (name) {
    case "del":
    case "erase":
      return files.map((path) =>
        fileAction(
          "delete",
          deep && /[*?]/.test(path) ? wild(`${parentOf(path)}/**/${baseName(path)}`) : path,
          deep && !/[*?]/.test(path),
        ),
      );
    case "rd":
    case "rmdir":
      return files.map((path) => fileAction("delete", path, deep));
    case "md":
    case "mkdir":
      return operands.map((path) => fileAction("write", path));
    case "mklink":
      return [fileAction("write", operands[0])];
    case "type":
    case "more":
      return files.filter((path) => !isDevice(path)).map((path) => fileAction("read", path));
    case "copy":
    case "move": {
      const sources = files.length > 1 ? files.slice(0, -1) : files;
      const to = operands.length > 1 ? operands.at(-1) : ".";
      if (isDevice(to)) return sources.map((from) => fileAction("read", from));
      return sources.map((from) =>
        isDevice(from) ? fileAction("write", to) : transferAction(name, from, to, name === "move"),
      );
    }
    case "ren":
    case "rename":
      return [transferAction("move", files[0], `${parentOf(operands[0] ?? HOLE)}/${operands[1] ?? HOLE}`, true)];
    case "cd":
    case "chdir":
      return operands.length > 0 ? [folders.enter(operands.join(" "))] : [];
    case "pushd":
      return [folders.push(operands.join(" ") || ".")];
    case "popd":
      return [folders.pop()];
    default:
      return SILENT.test(name) ? [] : undefined;
  }
}
