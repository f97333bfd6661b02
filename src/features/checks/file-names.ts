import path from "node:path";
import { fewInLine } from "../../model/shorten.js";

/** `file` as a path from `root` with `/` as its separator, or undefined if it lies elsewhere. */
export function pathFrom(root: string, file: string): string | undefined {
  const parts = path.relative(root, file).split(path.sep);
  return parts[0] === ".." || path.isAbsolute(parts.join(path.sep)) ? undefined : parts.join("/");
}

/** A few names for a message. Quoted, so that a name cannot pass for the message's own words. */
export function listFiles(files: readonly string[], most = 5): string {
  const quoted = files.map((file) => JSON.stringify(file));
  return fewInLine(quoted, most);
}
