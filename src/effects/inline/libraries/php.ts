import {
  changesFolder,
  environment,
  globs,
  here,
  libraryOf,
  links,
  opens,
  runsShell,
  same,
  touches,
  transfers,
} from "../calls.js";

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
