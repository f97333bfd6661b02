import fs from "node:fs";
import path from "node:path";
import { parse, TomlError } from "smol-toml";
import { formatPath } from "../documents/key-path.js";
import { describeTomlError, tomlLines } from "../documents/toml.js";
import { UserError } from "../model/errors.js";
import { fewOf } from "../model/shorten.js";
import { formatProblem } from "../policy/parse.js";
import { type Mistake, validate } from "../policy/validate.js";
import { POLICY_FILE } from "../system/store/project.js";
import { readText, statOf } from "../system/store/read.js";
import {
  ACTS,
  type Act,
  actsOf,
  describeAct,
  type Scenario,
  type ScenarioEntry,
  scenarioFileSchema,
} from "./scenario.js";
import { unseenIn } from "./unseen.js";

/** How the name of a file that is found without being named ends. */
export const SCENARIO_SUFFIX = ".scenarios.toml";

const SCENARIO_FILE = /(?:^|\.)scenarios?\.toml$/i;
const SIZE_LIMIT = 1024 * 1024;
const DEEPEST = 4;
const MOST_MISTAKES_TOLD = 20;
const NOT_SEARCHED = /^(?:\.git|node_modules|vendor|target|\.?venv|\.cache)$/;
const GOES_WITH: Readonly<Record<string, Act>> = { content: "write", old: "edit", new: "edit", args: "tool" };

/** The scenario files in a folder and the folders under it, leaving out dependencies and other projects. */
export function findScenarioFiles(folder: string, depth = DEEPEST): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (!entry.isDirectory()) return SCENARIO_FILE.test(entry.name) ? [file] : [];
    return depth > 0 && isOwnFolder(file) ? findScenarioFiles(file, depth - 1) : [];
  });
}

export function isOwnFolder(folder: string): boolean {
  const isProject = [POLICY_FILE, ".git"].some((name) => fs.existsSync(path.join(folder, name)));
  return !isProject && !NOT_SEARCHED.test(path.basename(folder));
}

/** Sorted by name. A folder that may not be read has none. */
export function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}

/** Reads files, and the scenario files in folders. Throws a `UserError` that lists the mistakes in all of them. */
export function readScenarios(paths: readonly string[], root: string): Scenario[] {
  const files = new Set(paths.flatMap((each) => (statOf(each)?.isDirectory() ? findScenarioFiles(each) : each)));
  const read = [...files].map((file) => {
    const text = readText(file, SIZE_LIMIT);
    if (text === undefined) throw new UserError(`there is no scenario file ${file}.`);
    return parseScenarios(text.replaceAll("\r\n", "\n"), file, root);
  });
  const mistakes = read.flatMap((each) => each.mistakes);
  if (mistakes.length === 0) return read.flatMap((each) => each.scenarios);
  const lines = fewOf(mistakes, MOST_MISTAKES_TOLD);
  throw new UserError(`nothing was played, because of mistakes in the scenarios:\n${lines.join("\n")}`);
}

function parseScenarios(text: string, file: string, root: string): { scenarios: Scenario[]; mistakes: string[] } {
  const word = (line: number, path: string, message: string) =>
    formatProblem({ severity: "fatal", file, line, path, message });
  let data: unknown;
  try {
    data = parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { scenarios: [], mistakes: [word(error.line, "", describeTomlError(error, text))] };
  }
  const lineOf = tomlLines(text);
  const { value, errors, unknownKeys } = validate(scenarioFileSchema, data);
  // An ignored key would leave a scenario that checks less than its author thinks.
  const unknown = unknownKeys.map((key) => ({ ...key, message: key.message.replace(", ignored", "") }));
  const entries = value?.scenario ?? [];
  const misfits = unknown.length > 0 ? [] : entries.flatMap((entry, at) => misfitsIn(entry, at, root));
  const mistakes = [...unknown, ...errors, ...misfits, ...unseenIn(entries, text)]
    .sort((a, b) => lineOf(a.path) - lineOf(b.path))
    .map(({ path, message }) => word(lineOf(path), formatPath(path), message));
  if (mistakes.length === 0 && entries.length === 0) mistakes.push(word(1, "", "expected a [[scenario]], found none"));
  const scenarios = entries.map((entry, at) => ({
    ...entry,
    name: entry.name ?? describeAct(entry),
    agents: entry.agents ?? value?.agents,
    file,
    line: lineOf(["scenario", at]),
  }));
  return { scenarios, mistakes };
}

/** Keys that are each well formed, but do not go together. */
function misfitsIn(entry: ScenarioEntry, index: number, root: string): Mistake[] {
  const at = (key: string, message: string) => ({ path: ["scenario", index, key], message });
  const [act, second] = actsOf(entry);
  if (!act) return [{ path: ["scenario", index], message: `expected one of ${ACTS.join(", ")}, found none` }];
  if (second) return [at(second, `this scenario already has \`${act}\`; start another [[scenario]]`)];

  const mistakes = Object.entries(GOES_WITH)
    .filter(([key, owner]) => key in entry && owner !== act)
    .map(([key, owner]) => at(key, `this key goes with \`${owner}\`, not with \`${act}\``));
  const possible = [
    "allowed",
    ...(act === "stop" ? ["continued"] : act === "prompt" ? ["denied"] : ["denied", "asked"]),
  ];
  if (!possible.includes(entry.expect))
    mistakes.push(at("expect", `a \`${act}\` is never ${entry.expect}; expected "${possible.join('" or "')}"`));
  if (entry.reason && entry.expect === "allowed")
    mistakes.push(at("reason", "what is allowed has no reason; text for the model is `context`"));
  if (entry.cwd && !statOf(path.resolve(root, entry.cwd))?.isDirectory())
    mistakes.push(at("cwd", `there is no folder ${path.resolve(root, entry.cwd)}`));
  return mistakes;
}
