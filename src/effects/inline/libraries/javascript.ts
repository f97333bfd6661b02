import { HOLE, parentOf } from "../../partial-text.js";
import * as common from "../calls.js";
import { type Handler, libraryOf, type Row, touches, transfers } from "../calls.js";
import { serializes } from "../requests.js";
import { fieldsOf, isTrue, optionalText, textOf } from "../value.js";

const requires: Handler = (call) => {
  const name = textOf(call.args[0]);
  return /^[./].*\.json$/.test(name) ? common.touchPaths(call, "read", name) : common.moduleNamed(name);
};

const spawns: Handler = (call) => {
  const argv = [call.args[0], ...(Array.isArray(call.args[1]) ? call.args[1] : [])].flat();
  return isTrue(call.option("shell")) ? common.runsShell({ ...call, arg: () => argv }) : common.runsProgram(call, argv);
};

/** A second argument is the file beside which the first is found. */
const locates: Handler = ({ args }) => {
  const [file, base] = args.map((arg) => optionalText(arg)?.replace(/^file:\/\//, ""));
  return file !== undefined && base?.startsWith("/") ? common.joinPaths([parentOf(base), file]) : file;
};

const empties: Handler = (call) => common.touchPaths(call, "delete", common.entries(call), true);

/** Names are given without `Sync`. */
export const javascript = () =>
  libraryOf([
    ["", "require import", requires],
    ["", "eval", common.evaluates],
    ["JSON.", "stringify", serializes],
    ...["keys", "values", "entries"].map((view): Row => ["Object.", view, ({ args }) => fieldsOf(args[0], view)]),
    ["", "String util.promisify Array.from Promise.all", common.same],
    ["fs.", "readFile createReadStream readJson readJSON", touches("read")],
    ["fs.", "writeFile appendFile createWriteStream truncate mkdir chmod chown utimes", touches("write")],
    ["fs.", "outputFile writeJson outputJson ensureDir ensureFile mkdirp", touches("write")],
    ["fs.", "rm rmdir unlink", touches("delete")],
    ["", "fs.remove rimraf rimraf.sync rimraf.rimraf", touches("delete", true)],
    ["fs.", "emptyDir", empties],
    ["fs.", "open", common.opens],
    ["fs.", "copyFile cp", transfers("copy")],
    ["fs.", "copy", transfers("copy", true)],
    ["fs.", "rename move", transfers("move")],
    ["fs.", "symlink link", common.links],
    ["fs.", "readdir", common.names],
    ["fs.", "realpath", common.same],
    ["fs.", "mkdtemp", ({ args }) => textOf(args[0]) + HOLE],
    ["", "fs.glob glob.glob glob.sync", common.globs],
    ["child_process.", "exec", common.runsShell],
    ["child_process.", "spawn execFile", spawns],
    ["", "execa.execa Bun.spawn", spawns],
    ["", "$ Bun.$ bun.$ zx.$ shelljs.exec", common.runsShell],
    ["path.", "join", common.joins],
    ["path.", "resolve", common.resolves],
    ["path.", "normalize", common.same],
    ["path.", "dirname", common.parent],
    ["path.", "basename", common.base],
    ["os.", "homedir", common.home],
    ["os.", "tmpdir", () => "/tmp"],
    ["", "process.cwd Deno.cwd", common.here],
    ["", "process.chdir Deno.chdir", common.changesFolder],
    [
      "",
      "dotenv.config process.loadEnvFile",
      (call) => common.touchPaths(call, "read", optionalText(common.subject(call)) ?? ".env"),
    ],
    ["", "Deno.readTextFile Deno.readFile", touches("read")],
    ["", "Bun.file", common.same],
    ["", "URL url.URL url.fileURLToPath url.pathToFileURL", locates],
    ["", "Deno.writeTextFile Deno.writeFile Deno.mkdir Bun.write", touches("write")],
    ["Deno.", "remove", touches("delete")],
    ["Deno.", "env.get", common.environment],
    ["", "better-sqlite3 sqlite.Database sqlite3.Database sequelize sequelize.Sequelize", common.connects],
  ]);
