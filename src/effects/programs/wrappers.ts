import { isOneOf, Options } from "../options.js";
import { subcommandOf } from "../subcommands.js";
import { UNKNOWN } from "../unknown.js";
import { type Invocation, type Program, type Programs, start } from "../walk/invocation.js";
import { concatenated, linesOf, type Stream, unknownStream } from "../walk/walk.js";
import { otherProgram } from "./other.js";

interface Wrapper {
  /** Its flags that take a value. */
  readonly valued?: string;
  /** How many operands of its own stand before the command. */
  readonly skips?: number;
  /** The flags that give the command's folder, and those that give the command as shell text. */
  readonly folder?: string;
  readonly script?: string;
  /** The flags that name a file which it writes, and one from which it fills the environment. */
  readonly output?: string;
  readonly envFile?: string;
  /** The flags with which it runs nothing. */
  readonly idle?: string;
  /** It adds nothing to what the command may do. */
  readonly isTransparent?: boolean;
}

const NPX: Wrapper = { valued: "-p --package -w --workspace --prefix --registry --cache", script: "-c --call" };
const UV_RUN: Wrapper = {
  valued: "--with --from --python -p --project --package --extra --group --index --with-requirements",
  envFile: "--env-file",
  folder: "--directory",
};
const CONDA_RUN: Wrapper = { valued: "-n --name -p --prefix", folder: "--cwd" };

/** Programs that run another program. */
export const wrapperPrograms = (): Programs => ({
  "sudo doas pkexec": wrapper({
    valued: "-u -g -h -p -C -R -T -U -r -t --user --group --host --prompt",
    folder: "-D --chdir",
    idle: "-l --list -v",
  }),
  env: wrapper({ valued: "-u --unset -P", folder: "-C --chdir", script: "-S --split-string", isTransparent: true }),
  "timeout gtimeout": wrapper({ valued: "-k -s --kill-after --signal", skips: 1, isTransparent: true }),
  "nice ionice": wrapper({ valued: "-n -c --adjustment --class", isTransparent: true }),
  "time gtime": wrapper({ valued: "-f --format", output: "-o --output", isTransparent: true }),
  "nohup setsid chronic unbuffer noglob nocorrect": wrapper({ isTransparent: true }),
  stdbuf: wrapper({ valued: "-i -o -e", isTransparent: true }),
  "busybox toybox shx cross-env fakeroot torsocks proxychains proxychains4 winpty rlwrap": wrapper({}),
  nsenter: wrapper({ valued: "-t -S -G --target" }),
  "unshare firejail setpriv prlimit eatmydata catchsegv valgrind arch corepack": wrapper({}),
  "retry chroot": wrapper({ skips: 1 }),
  screen: wrapper({ valued: "-S -c -t -X -p" }),
  sg: (call) => call.script("posix", call.args.at(-1) ?? ""),
  "at batch": (call) => call.script("posix", call.stdin()),
  entr: (call) => {
    const options = call.options("", true);
    return options.has("-s") ? call.script("posix", options.operands.join(" ")) : call.start(options.operands);
  },
  nix: (call) => {
    const at = call.args.findIndex((arg) => arg === "-c" || arg === "--command");
    return at < 0 ? undefined : call.start(call.args.slice(at + 1));
  },
  nvm: subcommand("exec", { skips: 1 }),
  "devbox volta": subcommand("run", { valued: "--node --npm" }),
  caffeinate: wrapper({ valued: "-t -w" }),
  "taskset chrt gosu su-exec setuidgid": wrapper({ skips: 1 }),
  "strace ltrace": wrapper({ valued: "-e -p -s -u -E", output: "-o" }),
  "xvfb-run systemd-run sshpass": wrapper({ valued: "-n -s -p -f -u --unit" }),
  "dotenv env-cmd dotenvx": dotenv,
  printenv: (call) => call.showEnvironment(),
  "microk8s k3s k0s minikube": (call) =>
    call.args[0] === "kubectl" ? call.start(call.args.filter((arg, at) => at !== 1 || arg !== "--")) : undefined,
  "su runuser": (call) => {
    const options = call.options("-c --command -s --shell -u -g");
    const script = options.value("-c --command");
    if (script === undefined && options.has("-u")) return call.start(call.options("-u -g", true).operands);
    return call.script("posix", script ?? call.stdin());
  },
  "flock script": (call) => {
    const script = call.options("-c --command -w -E").value("-c --command");
    const { operands } = call.options("-w -E --timeout", true);
    if (call.name === "script") call.write(call.options("-c --command -t?").operands[0]);
    const isOwnFlag = operands.length < 2 || operands[1]?.startsWith("-");
    return script !== undefined && isOwnFlag ? call.script("posix", script) : call.start(operands.slice(1));
  },
  watch: (call) => call.script("posix", call.options("-n --interval", true).operands.join(" ")),
  "concurrently hyperfine": (call) => {
    for (const script of call.options("-n --names -c -p -w -r --warmup --runs").operands) call.script("posix", script);
  },
  tmux: (call) => {
    const [verb = "", ...args] = call.options("-L -S -f", true).operands;
    const { operands } = new Options(args, "-t -s -n -c -x -y -e", true);
    const words = operands.filter((word) => !isOneOf(word, "Enter C-m"));
    if (/^(?:new|send|split)/.test(verb)) call.script("posix", words.join(" "));
  },
  "npx bunx pnpx": (call) => runPackage(call, call.args, NPX),
  uvx: (call) => runPackage(call, call.args, UV_RUN),
  "npm pnpm yarn bun": (call) => {
    const { name, args, leading } = subcommandOf(call.name, call.args);
    call.enter(leading.value("-C --dir --cwd --prefix"));
    if (name === "init") call.write("package.json");
    if (isOneOf(name, "install i ci add"))
      call.write(`${new Options(args, "--prefix").value("--prefix") ?? "."}/node_modules`, {
        recursive: true,
        manner: "some",
      });
    if (isOneOf(name, "exec x dlx")) return runPackage(call, args, NPX);
    if (call.name === "bun" && leading.has("-e --eval -p --print")) return call.script("javascript", name, args);
    // These three also run a package's program by its bare name.
    const isProgram = isOneOf(
      name,
      "rimraf prisma prettier eslint biome cdk sls serverless wrangler supabase hookline knex sequelize typeorm drizzle-kit vercel firebase",
    );
    return call.name !== "npm" && isProgram ? call.start([name, ...args]) : otherProgram(call);
  },
  "uv poetry pipenv pdm hatch rye pipx pixi": subcommand("run", UV_RUN),
  "conda mamba micromamba": subcommand("run", CONDA_RUN),
  "bundle rbenv pyenv asdf composer": subcommand("exec", {}),
  direnv: subcommand("exec", { skips: 1 }),
  "mise aws-vault op doppler infisical chamber railway": (call) => {
    const separator = call.args.indexOf("--");
    if (separator >= 0) return call.start(call.args.slice(separator + 1));
    return call.name === "railway" && call.args[0] === "run" ? call.start(call.args.slice(1)) : undefined;
  },
  "nix-shell": (call) => call.script("posix", call.options("--run --command").value("--run --command") ?? ""),
  "xargs gxargs": xargs,
  parallel: (call) => {
    const { operands } = call.options("-j -n -N -P -S --jobs", true);
    const separator = operands.indexOf(":::");
    const template = operands.slice(0, separator < 0 ? undefined : separator).join(" ");
    for (const item of separator < 0 ? linesOf(call.stdin()) : operands.slice(separator + 1)) {
      const quoted = template ? `'${item.replaceAll("'", "'\\''")}'` : item;
      call.script("posix", template.includes("{}") ? template.replaceAll("{}", () => quoted) : `${template} ${quoted}`);
    }
  },
});

function wrapper(row: Wrapper): Program {
  return (call) => unwrap(call, call.args, row);
}

function subcommand(verb: string, row: Wrapper): Program {
  return (call) => {
    const { name, args, leading } = subcommandOf(call.name, call.args);
    call.enter(leading.value("--directory -C"));
    if (name === "tool" && args[0] === verb) return runPackage(call, args.slice(1), row);
    return name === verb ? unwrap(call, args, row) : otherProgram(call);
  };
}

/** A package is named with its scope and version, and its program without. */
function runPackage(call: Invocation, args: readonly string[], row: Wrapper): Stream | undefined {
  return unwrap(call, args, row, (word) => word.replace(/(?<=.)@.*$/s, "").replace(/^aws-(?=cdk$)|-tools$/, ""));
}

function unwrap(call: Invocation, args: readonly string[], row: Wrapper, rename = (word: string) => word) {
  const options = new Options(args, [row.valued, row.folder, row.script, row.output, row.envFile].join(" "), true);
  if (row.idle && options.has(row.idle)) return undefined;
  call.enter(row.folder && options.value(row.folder));
  const script = row.script && options.value(row.script);
  if (script) return call.script("posix", [script, ...options.operands].join(" "));
  const scope = call.scope.fork(call.cwd);
  if (row.output) call.write(options.values(row.output));
  if (row.envFile) call.loadEnvironment(options.values(row.envFile), scope);
  const words = options.operands.slice(row.skips ?? 0);
  const first = words.findIndex((word) => !/^\w+=|^--?$/.test(word));
  const assigned = words.slice(0, first < 0 ? undefined : first).flatMap((word) => {
    const [name = "", value] = word.split(/=(.*)/s);
    if (value !== undefined) scope.set(name, value);
    return value === undefined ? [] : name;
  });
  if (first < 0 && call.name === "env") call.showEnvironment();
  if (first < 0) return call.name === "sudo" && options.has("-s -i") ? call.script("posix", call.stdin()) : undefined;
  call.run.isTransparent = row.isTransparent;
  return start([rename(words[first] ?? ""), ...words.slice(first + 1)], scope, call.walk, call.stdin, assigned);
}

/** The launchers of this name, for Node, Python and Ruby, also have commands that print and edit the file. */
function dotenv(call: Invocation): Stream | undefined {
  const [named, valued] = ["-e -f --file --env-file", "-c -v -p"];
  const leading = call.options(`${named} ${valued}`, true);
  const [verb, ...rest] = leading.operands;
  const isVerb = isOneOf(verb, "run get list set unset encrypt decrypt");
  const options = isVerb ? new Options(rest, named, verb === "run") : leading;
  const given = [...leading.values(named), ...options.values(named)];
  const files = given.length > 0 ? given : [".env"];
  if (isVerb && verb !== "run") call.touch(isOneOf(verb, "get list") ? "read" : "write", files);
  else if (leading.has("-p")) call.read(files);
  else return call.start(options.operands, call.loadEnvironment(files, call.scope.fork(call.cwd)));
  return undefined;
}

function xargs(call: Invocation): Stream {
  const options = call.options(
    "-I -J -i? -n -P -L -l? -s -d -E -a --max-args --max-procs --max-lines --delimiter --arg-file",
    true,
  );
  const argv = options.operands.length > 0 ? options.operands : ["echo"];
  const file = options.value("-a --arg-file");
  const input = file === undefined ? call.stdin() : call.open(file)();
  const marker = options.value("-I -J -i --replace") ?? (options.has("-i --replace") ? "{}" : undefined);
  const isByLine = marker !== undefined || options.has("-0 --null -d --delimiter");
  const words = isByLine ? linesOf(input) : (input.match(/(?:"[^"\n]*"|'[^'\n]*'|\S)+/g) ?? []).map(unquoted);
  const items = words.length > 0 ? words : [UNKNOWN];
  const run = (each: readonly string[]) => call.start(each, undefined, unknownStream);
  call.run.isTransparent = true;
  if (marker)
    return concatenated(
      items.map((item) => run(argv.map((word) => word.replaceAll(marker, () => item)))),
      call.walk,
    );
  const size = Math.max(1, Number(options.value("-n --max-args -L")) || items.length);
  const outputs: Stream[] = [];
  for (let at = 0; at < items.length; at += size) outputs.push(run([...argv, ...items.slice(at, at + size)]));
  return concatenated(outputs, call.walk);
}

function unquoted(word: string): string {
  return word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");
}
