import fs from "node:fs";
import path from "node:path";

// Some agents' file tools take more than plain paths. A policy must see the file that the tool will really open.

/** `@docs/a.md` means `docs/a.md`, unless something is really called `@docs`. */
export function withoutMention(file: string, cwd: string): string {
  const [first = ""] = file.split(/[\\/]/);
  return first.startsWith("@") && !fs.existsSync(path.join(cwd, first)) ? file.slice(1) : file;
}

export function fromFileUrl(file: string): string {
  return file.startsWith("file://") ? process.getBuiltinModule("node:url").fileURLToPath(file) : file;
}
