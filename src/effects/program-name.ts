/** `/usr/bin/git` and `Git.exe` are both `git`. */
export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1);
  return /\.(?:exe|cmd|bat|com)$/i.test(name) ? name.slice(0, -4).toLowerCase() : name;
}
