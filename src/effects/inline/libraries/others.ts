import {
  changesFolder,
  environment,
  globs,
  here,
  joins,
  libraryOf,
  links,
  opens,
  runsProgram,
  runsShell,
  same,
  touches,
  touchesAll,
  touchPaths,
  transfers,
} from "../calls.js";

const RESPELLINGS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  r: { "<-": "=", TRUE: "True", FALSE: "False" },
  lua: { "..": "+", "--": "#" },
};

/** Spells a language's own operators and constants, outside its strings, as the grammar that reads it does. */
export function respelled(language: string, source: string): string {
  const spellings = RESPELLINGS[language];
  if (!spellings) return source;
  return source.replace(/"[^"\n]*"?|'[^'\n]*'?|<-|\.\.|--|\b(?:TRUE|FALSE)\b/g, (text) => spellings[text] ?? text);
}

export const php = () =>
  libraryOf([
    ["", "file_get_contents readfile file parse_ini_file", touches("read")],
    ["", "file_put_contents touch mkdir chmod chown", touches("write")],
    ["", "unlink rmdir", touches("delete")],
    ["", "fopen", opens],
    ["", "copy", transfers("copy")],
    ["", "rename", transfers("move")],
    ["", "symlink link", links],
    ["", "chdir", changesFolder],
    ["", "system exec shell_exec passthru popen", runsShell],
    ["", "glob", globs],
    ["", "getenv", environment],
    ["", "getcwd", here],
    ["", "realpath escapeshellarg", same],
  ]);

export const r = () =>
  libraryOf([
    ["", "readLines read.csv read.table read.delim readRDS readChar source", touches("read")],
    [
      "",
      "writeLines write write.csv write.table write_csv saveRDS",
      (call) => touchPaths(call, "write", call.arg(1, "file", "con") ?? []),
    ],
    ["", "cat save", (call) => touchPaths(call, "write", call.option("file") ?? [])],
    ["", "file.create dir.create sink png pdf ggsave", touches("write")],
    ["", "unlink", touches("delete")],
    ["", "file.remove", touchesAll("delete")],
    ["", "file.copy", transfers("copy")],
    ["", "file.rename", transfers("move")],
    ["", "setwd", changesFolder],
    ["", "system shell", runsShell],
    ["", "system2", (call) => runsProgram(call, [call.args[0], call.arg(1, "args") ?? []].flat())],
    ["", "c", ({ args }) => args.flat()],
    ["", "file.path", joins],
    ["", "Sys.glob", globs],
    ["", "Sys.getenv", environment],
    ["", "path.expand normalizePath", same],
  ]);

export const lua = () =>
  libraryOf([
    ["", "io.open", opens],
    ["", "io.lines io.input dofile", touches("read")],
    ["", "io.output", touches("write")],
    ["", "os.remove", touches("delete")],
    ["", "os.rename", transfers("move")],
    ["", "os.execute io.popen", runsShell],
    ["", "os.getenv", environment],
  ]);

export const julia = () =>
  libraryOf([
    ["", "open", opens],
    ["", "read readlines readline eachline", touches("read")],
    ["", "write touch mkdir mkpath chmod", touches("write")],
    ["", "rm", touches("delete")],
    ["", "cp", transfers("copy", true)],
    ["", "mv", transfers("move")],
    ["", "cd", changesFolder],
    ["", "joinpath", joins],
    ["", "homedir", () => "~"],
    ["", "expanduser abspath", same],
  ]);
