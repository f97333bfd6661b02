import fs from "node:fs";
import path from "node:path";

/** The text of every file under `folder`, in order, by its path from there with `/` between the names. */
export function readTree(folder: string): Record<string, string> {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return Object.fromEntries(
    names
      .map((name) => name.replaceAll(path.sep, "/"))
      .sort()
      .filter((name) => fs.lstatSync(path.join(folder, name)).isFile())
      .map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8")]),
  );
}
