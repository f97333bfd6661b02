import type { KeyPath } from "../../documents/key-path.js";
import { isObject } from "../../model/json.js";
import { lineCounter } from "../../model/lines.js";
import { parentOf, resolved } from "../paths.js";
import { UNKNOWN } from "../unknown.js";
import { doubtfulIf, type Inside, type ScriptFile } from "./inside.js";
import { settingsAmong } from "./lines.js";

const NAMES = ["Taskfile", "taskfile", "Taskfile.dist", "taskfile.dist"].flatMap((name) => [
  `${name}.yml`,
  `${name}.yaml`,
]);
const IDLE = "-n --dry -l --list -a --list-all --summary --status -i --init";

type Values = ReadonlyMap<string, string>;

const fieldsOf = (value: unknown): Readonly<Record<string, unknown>> => (isObject(value) ? value : {});
const itemsOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

/** Follows the tasks that Task is given, with their dependencies and the Taskfiles that theirs includes. */
export function followTask(inside: Inside): void {
  const { call } = inside;
  const options = call.options("-d --dir -t --taskfile -o --output -C --concurrency");
  if (options.has(IDLE)) return;
  call.enter(options.value("-d --dir"));
  const named = options.value("-t --taskfile");
  const file = named ? inside.open(named) : inside.nearest(NAMES);
  if (!file) return;
  const words = options.operands.slice(0, options.separator);
  const folder = parentOf(file.path);
  const given = new Map([
    ...Object.entries({ ROOT_DIR: folder, CLI_ARGS: options.operands.slice(words.length).join(" ") }),
    ...settingsAmong(words),
  ]);
  const names = words.filter((word) => !word.includes("="));
  for (const name of names.length > 0 ? names : ["default"]) run(inside, file, name, given, folder);
}

function run(inside: Inside, file: ScriptFile, wanted: string, given: Values, folder: string): void {
  const document = inside.yaml(file);
  const { tasks, vars, includes } = fieldsOf(document?.data);
  const found = Object.entries(fieldsOf(tasks)).find(
    ([name, task]) => name === wanted || itemsOf(fieldsOf(task).aliases).includes(wanted),
  );
  if (!found) {
    const [namespace = "", rest = "default"] = wanted.split(/:(.*)/s);
    const entry = fieldsOf(includes)[namespace];
    const { taskfile = entry, dir } = fieldsOf(entry);
    const path = typeof taskfile === "string" ? resolved(parentOf(file.path), taskfile) : undefined;
    const other = path && (inside.open(path) ?? inside.first(NAMES, path));
    const cwd = typeof dir === "string" ? resolved(parentOf(file.path), dir) : folder;
    if (other) inside.enter(file.path, wanted, () => run(inside, other, rest, given, cwd));
    return;
  }
  const [name, task] = found;
  const fields = fieldsOf(task);
  const values = withVariables(
    new Map([...withVariables(given, vars), ...given, ["TASKFILE_DIR", parentOf(file.path)]]),
    fields.vars,
  );
  const cwd = typeof fields.dir === "string" ? resolved(folder, filled(fields.dir, values)) : folder;

  /** A text is a command, except among dependencies. */
  function follow(step: unknown, keys: KeyPath, isDependency = false): void {
    const {
      cmd,
      task: other,
      defer,
      vars: handed,
    } = fieldsOf(typeof step === "string" ? { [isDependency ? "task" : "cmd"]: step } : step);
    if (defer) follow(defer, keys);
    if (typeof other === "string")
      run(
        inside,
        file,
        filled(other, values).replace(/^:/, ""),
        new Map([...given, ...withVariables(values, handed)]),
        folder,
      );
    if (typeof cmd !== "string") return;
    const offset = document?.find(["tasks", name, ...keys])?.value.start;
    const scope = inside.taskScope(cwd);
    scope.stopsOnError = true;
    inside.shell(filled(cmd, values), { file: file.path, line: offset && lineCounter(file.text)(offset) }, scope);
  }

  const followAll = () => {
    for (const step of itemsOf(fields.deps)) follow(step, [], true);
    if (typeof task === "string" || fields.cmd) follow(task, []);
    for (const [at, step] of itemsOf(task).entries()) follow(step, [at]);
    for (const [at, step] of itemsOf(fields.cmds).entries()) follow(step, ["cmds", at]);
  };
  inside.enter(file.path, name, followAll, doubtfulIf("status" in fields || "if" in fields));
}

function withVariables(outer: Values, declared: unknown): Values {
  const values = new Map(outer);
  for (const [name, value] of Object.entries(fieldsOf(declared)))
    values.set(name, typeof value === "object" ? UNKNOWN : filled(String(value), values));
  return values;
}

/** Fills in `{{.NAME}}` and `{{.NAME | default "text"}}`. A template with branches is unknown as a whole. */
function filled(template: string, values: Values): string {
  if (/\{\{-?\s*(?:if|range|with)\b/.test(template)) return UNKNOWN;
  return template.replace(/\{\{(.*?)\}\}/gs, (_, expression: string) => {
    const [, name = "", fallback] = /^\s*\.(\w+)\s*(?:\|\s*default\s+"([^"]*)"\s*)?$/.exec(expression) ?? [];
    return values.get(name) ?? fallback ?? UNKNOWN;
  });
}
