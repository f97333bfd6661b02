// Runs the built commands and `hookline hook`, one after another, as src/bin/hookline.ts would in a process each.
// Every run evaluates the program anew, so only compiled code is kept. warm.ts is the other end.
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const vm = require("node:vm");

const [dist, inputFile] = process.argv.slice(2);
const requireFromDist = createRequire(path.join(dist, "hookline.cjs"));
const compiled = new Map();
/** `hookline hook` exits at once. Here, what it left running has this long before it costs the process. */
const LINGER_MS = 50;

function freshRequire() {
  const modules = new Map();
  return function load(name) {
    if (!/^\.\/[^/]+$/.test(name)) return requireFromDist(name);
    if (!modules.has(name)) {
      const filename = path.join(dist, name);
      if (!compiled.has(name)) compiled.set(name, vm.runInThisContext(fs.readFileSync(filename, "utf8"), { filename }));
      const module = { exports: {} };
      modules.set(name, module);
      compiled.get(name)(module.exports, load, module, filename);
    }
    return modules.get(name).exports;
  };
}

function enter({ cwd, env }) {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  // A file is opened under the lowest free descriptor.
  fs.closeSync(0);
  if (fs.openSync(inputFile, "r") !== 0) throw new Error("Standard input could not be opened again.");
  const stdin = fs.createReadStream("", { fd: 0, autoClose: false });
  Object.defineProperty(process, "stdin", { value: stdin, configurable: true });
}

/** Gives what takes back the listeners that a run adds, and what signal-exit puts in place for the locks. */
function restorer() {
  const { emit, reallyExit } = process;
  const listenersOf = (emitter) =>
    emitter.eventNames().flatMap((name) => emitter.listeners(name).map((listener) => ({ emitter, name, listener })));
  const listeners = () => [process, process.stdout].flatMap(listenersOf);
  const original = new Set(listeners().map(({ listener }) => listener));
  return () => {
    for (const { emitter, name, listener } of listeners()) if (!original.has(listener)) emitter.off(name, listener);
    Object.assign(process, { emit, reallyExit, exitCode: undefined });
    const exitHooks = globalThis[Symbol.for("signal-exit emitter")];
    if (exitHooks) Object.assign(exitHooks, { count: 0, listeners: { exit: [], afterExit: [] } });
    process.chdir(dist);
  };
}

process.on("message", async (run) => {
  const restore = restorer();
  let lingering;
  // A run ends when a process would: with nothing left to wait for. If it exits or throws, this process ends for real.
  process.channel.unref();
  process.once("beforeExit", (code) => {
    clearTimeout(lingering);
    restore();
    process.channel.ref();
    process.send(code);
  });
  enter(run);
  const isHook = run.args[0] === "hook";
  const { main } = await freshRequire()(isHook ? "./per-call.cjs" : "./cli.cjs");
  process.exitCode = await main(run.args, path.join(run.env.XDG_CACHE_HOME, "policies"));
  if (isHook) lingering = setTimeout(process.exit, LINGER_MS).unref();
});
