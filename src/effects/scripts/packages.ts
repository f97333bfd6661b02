import { lineCounter } from "../../model/lines.js";
import { quotedWord } from "../../shell/quote.js";
import { isOneOf, Options } from "../options.js";
import { parentOf } from "../paths.js";
import { fitsStars } from "../patterns/wildcard.js";
import { BARE_PROGRAMS } from "../programs/package-managers.js";
import { LEADING_FLAGS } from "../subcommands.js";
import { followFile } from "./files.js";
import type { Inside } from "./inside.js";
import { nearestPackage, type Package, selected, workspacesAround } from "./workspaces.js";

const RUN = "run run-script rum urn";
const INSTALL = "install i ci";
const INSTALL_SCRIPTS = ["install", "prepare"];
/** A manager's commands that run a package's steps around their own work. */
const LIFECYCLES = new Map([
  ["version", ["preversion", "version", "postversion"]],
  ["pack", ["prepack", "prepare", "postpack"]],
  ["publish", ["prepublishOnly", "prepack", "prepare", "postpack", "publish", "postpublish"]],
]);
const NPM_SHORTHANDS = new Map(
  Object.entries({ t: "test", tst: "test", test: "test", start: "start", stop: "stop", restart: "restart" }),
);
/** A manager's own commands come before a script of the same name. */
const OWN_COMMANDS =
  "add remove rm update up upgrade link unlink init create exec dlx x why list ls info outdated audit config";

/** `npm run NAME`, and the same by pnpm, Yarn, Bun, `node --run` and `npm-run-all`. */
export function followPackageScripts(inside: Inside): void {
  const { name: manager, args } = inside.call;
  inside.call.enter(new Options(args, "-C --dir --cwd --prefix", manager !== "npm").value("-C --dir --cwd --prefix"));
  const here = nearestPackage(inside);
  if (isOneOf(manager, "npm-run-all npm-run-all2 run-s run-p")) {
    const patterns = new Options(args).operands.map((operand) => operand.split(" ")[0] ?? "");
    const isNamed = (name: string) => patterns.some((pattern) => fitsScriptPattern(pattern, name));
    if (here) for (const name of Object.keys(here.scripts).filter(isNamed)) runWithSteps(inside, here, name, []);
    return;
  }
  if (manager === "node") {
    const options = new Options(args, "--run");
    if (here) runScript(inside, here, options.value("--run") ?? "", options.operands);
    return;
  }
  // npm reads its own flags anywhere before `--`. The others hand on all that follows the script's name.
  const valued = `${LEADING_FLAGS.get(manager)} --include --exclude --from -j`;
  let options = new Options(args, valued, manager !== "npm");
  const filters = options.values("-w --workspace -F --filter");
  let isForAll = options.has("-r --recursive --workspaces -ws --ws");
  const skip = (count: number) => {
    options = new Options(options.operands.slice(count), valued, true);
    filters.push(...options.values("-F --filter --include"));
    isForAll ||= options.has("-r --recursive --workspaces");
  };
  const [first, second = ""] = options.operands;
  const skipsSteps = options.has("--ignore-scripts");
  const isAtRoot = manager === "pnpm" && options.has("-w --workspace-root");
  if (manager === "yarn" && first === "workspace") filters.push(second);
  if (manager === "yarn" && first === "workspaces") isForAll = true;
  if (manager === "yarn" && isOneOf(first, "workspace workspaces")) skip(second === "run" ? 1 : 2);
  const isExplicit = isOneOf(options.operands[0], RUN);
  if (isExplicit && manager !== "npm") skip(1);
  const [word, ...rest] = options.operands.slice(isExplicit && manager === "npm" ? 1 : 0);
  const picksWorkspaces = !isAtRoot && (filters.length > 0 || isForAll);
  const packages = isAtRoot ? [workspacesAround(inside).root] : picksWorkspaces ? selected(inside, filters) : [here];
  const names = isExplicit ? [word ?? ""] : scriptsBehind(manager, word, rest);
  const handedOn = rest.filter((arg, at) => at > 0 || arg !== "--");
  for (const each of packages) {
    if (!each || (skipsSteps && names === INSTALL_SCRIPTS)) continue;
    if (each !== here) inside.call.worksIn(parentOf(each.file.path));
    if (!isExplicit && word && (picksWorkspaces || each !== here))
      inside.startIn(parentOf(each.file.path), commandBehind(manager, each, word, handedOn));
    if (!isExplicit && !skipsSteps) for (const step of stepsAround(word, rest)) runScript(inside, each, step, []);
    for (const name of names) (skipsSteps ? runScript : runWithSteps)(inside, each, name, handedOn);
  }
  if (manager === "bun" && word && !here?.scripts[word])
    followFile(inside, { kind: "file", file: word, args: rest, scope: inside.call.scope });
}

/** Turborepo and Lerna, which run a script in each workspace that has it. */
export function followWorkspaceRunner(inside: Inside): void {
  const options = inside.call.options("-F --filter --scope --concurrency --cache-dir --log-order --ui --output-logs");
  const words = options.operands.slice(0, options.separator);
  if (options.has("--dry --dry-run --graph") || (inside.call.name === "lerna" && words[0] !== "run")) return;
  const names = words.slice(isOneOf(words[0], "run watch") ? 1 : 0);
  for (const each of selected(inside, options.values("-F --filter --scope")))
    for (const name of names) runWithSteps(inside, each, name.replace(`${each.name}#`, ""), []);
}

/** The scripts that a manager's word stands for, where it is not `run`. */
function scriptsBehind(manager: string, word: string | undefined, rest: readonly string[]): readonly string[] {
  if (word === undefined) return manager === "yarn" ? INSTALL_SCRIPTS : [];
  if (isOneOf(word, INSTALL))
    return rest.every((arg) => arg[0] === "-" && arg !== "--ignore-scripts") ? INSTALL_SCRIPTS : [];
  if (LIFECYCLES.has(word)) return [];
  if (manager === "npm") return [NPM_SHORTHANDS.get(word) ?? []].flat();
  return isOneOf(word, OWN_COMMANDS) || (manager === "bun" && isOneOf(word, "test build")) ? [] : [word];
}

function stepsAround(word = "", rest: readonly string[]): readonly string[] {
  const isIdle = rest.includes("--ignore-scripts") || (word === "version" && rest.length === 0);
  return isIdle ? [] : (LIFECYCLES.get(word) ?? []);
}

/** The program and arguments that a manager's word starts, where it names no script. */
function commandBehind(manager: string, { scripts }: Package, word: string, rest: readonly string[]) {
  if (isOneOf(word, "exec x")) return rest;
  return manager !== "npm" && isOneOf(word, BARE_PROGRAMS) && !Object.hasOwn(scripts, word) ? [word, ...rest] : [];
}

function runWithSteps(inside: Inside, owner: Package, name: string, args: readonly string[]): void {
  if (!Object.hasOwn(owner.scripts, name) && !INSTALL_SCRIPTS.includes(name)) return;
  runScript(inside, owner, `pre${name}`, []);
  runScript(inside, owner, name, args);
  runScript(inside, owner, `post${name}`, []);
}

function runScript(inside: Inside, { file, scripts }: Package, name: string, args: readonly string[]): void {
  const text = Object.hasOwn(scripts, name) ? scripts[name] : undefined;
  if (typeof text !== "string") return;
  const offset = file.text.indexOf(`${JSON.stringify(name)}:`, file.text.indexOf('"scripts"'));
  const place = { file: file.path, line: offset < 0 ? undefined : lineCounter(file.text)(offset) };
  const scope = inside.call.scope.fork(parentOf(file.path));
  scope.stopsOnError = false;
  inside.enter(file.path, name, () => inside.shell([text, ...args.map(quotedWord)].join(" "), place, scope));
}

/** `*` stops at a colon, and `**` does not. */
function fitsScriptPattern(pattern: string, name: string): boolean {
  return fitsStars(pattern, name) && (pattern.includes("**") || pattern.split(":").length === name.split(":").length);
}
