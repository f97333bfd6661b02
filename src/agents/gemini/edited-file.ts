import fs from "node:fs";
import path from "node:path";
import { UserError } from "../../model/errors.js";
import { entriesIn } from "../../system/store/read.js";

/** Gemini CLI looks in 50 folders, but does not count those that git ignores. */
const MOST_FOLDERS = 2000;

/** Given a relative path at which nothing is, `replace` edits the file nearby whose path ends that way. */
export function editedFile(file: string, cwd: string): string {
  if (path.isAbsolute(file) || fs.existsSync(path.join(cwd, file))) return file;
  const ending = file.replaceAll("\\", "/");
  const found = filesNamed(path.basename(file), cwd).filter((each) => each.replaceAll("\\", "/").endsWith(ending));
  if (found.length > 1)
    throw new UserError(`${file} could be ${found[0]} or ${found[1]}, so the call must give the file's whole path`);
  return found[0] ?? file;
}

function filesNamed(name: string, root: string): string[] {
  const [files, folders] = [[] as string[], [root]];
  for (const folder of folders) {
    for (const entry of entriesIn(folder)) {
      if (entry.isFile() && entry.name === name) files.push(path.join(folder, name));
      const isSearched = entry.isDirectory() && entry.name !== ".git" && entry.name !== "node_modules";
      if (isSearched && folders.length < MOST_FOLDERS) folders.push(path.join(folder, entry.name));
    }
  }
  return files;
}
