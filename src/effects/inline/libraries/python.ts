import { HOLE, wild } from "../../partial-text.js";
import * as common from "../calls.js";
import { type Handler, libraryOf, type Row, touches, transfers } from "../calls.js";
import { serializes } from "../requests.js";
import { isTrue, itemsOf, library, textOf } from "../value.js";
import { DJANGO_ROWS } from "./django.js";

const subprocess: Handler = (call) => {
  const command = call.arg(0, "args");
  if (!isTrue(call.option("shell"))) return common.runsProgram(call, itemsOf(command));
  return common.runsShell(call);
};

const expandsVariables: Handler = ({ args, machine }) =>
  textOf(args[0]).replace(/\$\{?(\w+)\}?/g, (_, name: string) => machine.environment(name) ?? HOLE);

const splitsWords: Handler = ({ args }) =>
  (textOf(args[0]).match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/s, "$2"));

const MOST_ZIPPED = 10_000;

/** As long as the longest list, since one that is unknown or a listing may be longer than it looks. */
const zips: Handler = ({ args }) => {
  const length = args.reduce((longest, each) => Math.max(longest, itemsOf(each).length), 0);
  if (length * args.length > MOST_ZIPPED) return undefined;
  return Array.from({ length }, (_, at) => args.map((each) => (Array.isArray(each) ? each[at] : undefined)));
};

const ROWS: readonly Row[] = [
  ["", "open io.open codecs.open os.open gzip.open bz2.open lzma.open aiofiles.open h5py.File", common.opens],
  ["", "tarfile.open zipfile.ZipFile", common.opensArchive],
  ["", "git.Repo", () => library("git.Repo")],
  ["logging.", "basicConfig", (call) => common.touchPaths(call, "write", call.option("filename") ?? [])],
  ["", "exec eval", common.evaluates],
  ["", "__import__ importlib.import_module", ({ args }) => library(textOf(args[0]))],
  ["", "getattr", ({ args, machine }) => machine.member(args[0], textOf(args[1]))],
  ["pathlib.Path.", "unlink rmdir", touches("delete")],
  ["pathlib.Path.", "write_text write_bytes touch mkdir", touches("write")],
  ["pathlib.Path.", "read_text read_bytes", touches("read")],
  ["os.", "remove unlink rmdir removedirs", touches("delete")],
  ["os.", "mkdir makedirs chmod chown truncate utime mkfifo", touches("write")],
  ["os.", "rename renames replace", transfers("move")],
  ["os.", "symlink link", common.links],
  ["os.", "chdir", common.changesFolder],
  ["os.", "system popen", common.runsShell],
  ["os.", "execv execvp execve execvpe", (call) => common.runsProgram(call, itemsOf(call.args[1]))],
  ["os.", "execl execlp", (call) => common.runsProgram(call, call.args.slice(1))],
  ["shutil.", "rmtree", touches("delete", true)],
  ["shutil.", "copy copy2 copyfile", transfers("copy")],
  ["shutil.", "copytree", transfers("copy", true)],
  ["shutil.", "move", transfers("move")],
  ["shutil.", "chown", touches("write")],
  [
    "shutil.",
    "make_archive",
    (call) => touches("write")(call) ?? common.touchPaths(call, "read", call.arg(2, "root_dir") ?? ".", true),
  ],
  ["shutil.", "unpack_archive", (call) => common.touchPaths(call, "write", call.arg(1, "extract_dir") ?? ".")],
  ["subprocess.", "run call check_call check_output Popen", subprocess],
  ["", "subprocess.getoutput subprocess.getstatusoutput asyncio.create_subprocess_shell", common.runsShell],
  ["asyncio.", "create_subprocess_exec", (call) => common.runsProgram(call, call.args)],
  [
    "fileinput.",
    "input FileInput",
    (call) => common.touchPaths(call, isTrue(call.option("inplace")) ? "write" : "read", call.arg(0, "files")),
  ],
  [
    "dotenv.",
    "load_dotenv dotenv_values get_key",
    (call) => common.touchPaths(call, "read", common.subject(call) ?? ".env"),
  ],
  ["dotenv.", "set_key unset_key", touches("write")],
  ["pandas.", "read_csv read_json read_table read_fwf", touches("read")],
  ["urllib.request.", "urlretrieve", common.links],
  ["", "str list sorted tuple set reversed iter os.fspath shlex.quote sqlalchemy.text textwrap.dedent", common.same],
  ["", "map", ({ args, machine }) => itemsOf(args[1]).map((item) => machine.invoke(args[0], [item]))],
  ["", "enumerate", ({ args }) => itemsOf(args[0]).map((item) => [undefined, item])],
  ["", "zip", zips],
  ["", "Path pathlib.Path pathlib.PurePath pathlib.PosixPath os.path.join", common.resolves],
  ["", "Path.home pathlib.Path.home", common.home],
  ["", "Path.cwd pathlib.Path.cwd os.getcwd", common.here],
  ["os.", "getenv environ.get", common.environment],
  ["os.", "listdir", common.names],
  ["os.", "scandir", common.entries],
  ["os.", "walk", ({ args }) => [[args[0], [HOLE], [wild("**/*")]]]],
  ["os.path.", "expanduser abspath realpath normpath", common.same],
  ["os.path.", "expandvars", expandsVariables],
  ["os.path.", "dirname", common.parent],
  ["os.path.", "basename", common.base],
  ["shlex.", "split", splitsWords],
  ["json.", "dumps", serializes],
  ["glob.", "glob iglob", common.globs],
  ["tempfile.", "mkdtemp mktemp TemporaryDirectory", common.temporary],
  ["tempfile.", "gettempdir", () => "/tmp"],
  ["", "sqlite3.connect duckdb.connect sqlalchemy.create_engine sqlmodel.create_engine", common.connects],
  ...DJANGO_ROWS,
];

export const python = () => libraryOf(ROWS);
