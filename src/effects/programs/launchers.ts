import { isOneOf, Options } from "../options.js";
import { wordsIn } from "../plain-words.js";
import { UNKNOWN } from "../unknown.js";
import type { Invocation, Programs } from "../walk/invocation.js";
import { concatenated, linesOf, type Stream, unknownStream } from "../walk/walk.js";
import { runPackage, subcommand, type Wrapper, wrapper } from "./unwrap.js";

const UV_RUN: Wrapper = {
  valued: "--with --from --python -p --project --package --extra --group --index --with-requirements",
  envFile: "--env-file",
  folder: "--directory",
};

/** The everyday programs that run another program. */
export const launcherPrograms: Programs = {
  "sudo doas pkexec": wrapper({
    valued: "-u -g -h -p -C -R -T -U -r -t --user --group --host --prompt",
    folder: "-D --chdir",
    idle: "-l --list -v",
  }),
  env: wrapper({ valued: "-u --unset -P", folder: "-C --chdir", script: "-S --split-string", isTransparent: true }),
  "timeout gtimeout": wrapper({ valued: "-k -s --kill-after --signal", skips: 1, isTransparent: true }),
  uvx: (call) => runPackage(call, call.args, UV_RUN),
  "uv poetry pipenv pdm hatch rye pipx pixi": subcommand("run", UV_RUN),
  "xargs gxargs": xargs,
  rtk,
};

/** It shortens the output of the program that it is given, and has names of its own for some. */
function rtk(call: Invocation): Stream | undefined {
  const [verb = "", ...args] = call.options("", true).operands;
  if (isOneOf(verb, "read smart json log")) {
    call.read(new Options(args, "-l --level -m --max-lines --tail-lines -d --depth --model").operands);
    return undefined;
  }
  if (isOneOf(verb, "gain discover init config rewrite deps")) return undefined;
  if (verb === "grep") return call.start(["rg", ...args]);
  if (!isOneOf(verb, "proxy run err test summary")) return call.start([verb, ...args]);
  const words = isOneOf(args[0], "-- -c --command") ? args.slice(1) : args;
  return words.length === 1 ? call.script("posix", words.join("")) : call.start(words);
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
  const words = isByLine ? linesOf(input) : wordsIn(input);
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
