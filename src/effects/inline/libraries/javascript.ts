import { HOLE } from "../../partial-text.js";
import {
  base,
  changesFolder,
  connects,
  entries,
  environment,
  evaluates,
  globs,
  type Handler,
  here,
  home,
  joins,
  libraryOf,
  links,
  moduleNamed,
  names,
  opens,
  parent,
  type Row,
  resolves,
  runsProgram,
  runsShell,
  same,
  subject,
  touches,
  touchPaths,
  transfers,
} from "../calls.js";
import { fieldsOf, isTrue, optionalText, textOf } from "../value.js";

const requires: Handler = (call) => {
  const name = textOf(call.args[0]);
  return /^[./].*\.json$/.test(name) ? touchPaths(call, "read", name) : moduleNamed(name);
};

const spawns: Handler = (call) => {
  const argv = [call.args[0], ...(Array.isArray(call.args[1]) ? call.args[1] : [])].flat();
  return isTrue(call.option("shell")) ? runsShell({ ...call, arg: () => argv }) : runsProgram(call, argv);
};

const empties: Handler = (call) => touchPaths(call, "delete", entries(call), true);

/** Names are given without `Sync`. */
export const javascript = () =>
  libraryOf([
    ["", "require import", requires],
    ["", "eval", evaluates],
    ...["keys", "values", "entries"].map((view): Row => ["Object.", view, ({ args }) => fieldsOf(args[0], view)]),
    ["", "String util.promisify Array.from Promise.all", same],
    ["fs.", "readFile createReadStream readJson readJSON", touches("read")],
    ["fs.", "writeFile appendFile createWriteStream truncate mkdir chmod chown utimes", touches("write")],
    ["fs.", "outputFile writeJson outputJson ensureDir ensureFile mkdirp", touches("write")],
    ["fs.", "rm rmdir unlink", touches("delete")],
    ["", "fs.remove rimraf rimraf.sync rimraf.rimraf", touches("delete", true)],
    ["fs.", "emptyDir", empties],
    ["fs.", "open", opens],
    ["fs.", "copyFile cp", transfers("copy")],
    ["fs.", "copy", transfers("copy", true)],
    ["fs.", "rename move", transfers("move")],
    ["fs.", "symlink link", links],
    ["fs.", "readdir", names],
    ["fs.", "realpath", same],
    ["fs.", "mkdtemp", ({ args }) => textOf(args[0]) + HOLE],
    ["", "fs.glob glob.glob glob.sync", globs],
    ["child_process.", "exec", runsShell],
    ["child_process.", "spawn execFile", spawns],
    ["", "execa.execa Bun.spawn", spawns],
    ["", "$ Bun.$ bun.$ zx.$ shelljs.exec", runsShell],
    ["path.", "join", joins],
    ["path.", "resolve", resolves],
    ["path.", "normalize", same],
    ["path.", "dirname", parent],
    ["path.", "basename", base],
    ["os.", "homedir", home],
    ["os.", "tmpdir", () => "/tmp"],
    ["", "process.cwd Deno.cwd", here],
    ["", "process.chdir Deno.chdir", changesFolder],
    [
      "",
      "dotenv.config process.loadEnvFile",
      (call) => touchPaths(call, "read", optionalText(subject(call)) ?? ".env"),
    ],
    ["", "Deno.readTextFile Deno.readFile", touches("read")],
    ["", "Bun.file", same],
    [
      "",
      "URL url.URL url.fileURLToPath url.pathToFileURL",
      ({ args }) => optionalText(args[0])?.replace(/^file:\/\//, ""),
    ],
    ["", "Deno.writeTextFile Deno.writeFile Deno.mkdir Bun.write", touches("write")],
    ["Deno.", "remove", touches("delete")],
    ["Deno.", "env.get", environment],
    ["", "better-sqlite3 sqlite.Database sqlite3.Database", connects],
  ]);
