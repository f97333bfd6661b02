// The user's and the administrator's commands start in whichever project is open, and may not run a stranger's code.
import path from "node:path";
import { interpreterOf } from "../effects/interpreters.js";
import { isOneOf } from "../effects/options.js";
import { programName } from "../effects/program-name.js";
import { attempt } from "../model/errors.js";
import { asString, objectOr } from "../model/json.js";
import type { Policy } from "../policy/policy.js";
import { statOf } from "../system/store/read.js";
import type { HookFile } from "./hooks/hook-files.js";
import { scriptsAmong, wordsOf } from "./policy-commands.js";

/** Programs that run a project's code, wherever they are installed, and the files that make them do so. */
const RUNNERS: Readonly<Record<string, string>> = {
  "npm pnpm yarn bun eslint prettier jest vitest mocha turbo nx": "package.json node_modules",
  "npx pnpx bunx": "node_modules .npmrc",
  "make gmake": "Makefile makefile GNUmakefile",
  just: "justfile Justfile .justfile",
  task: "Taskfile.yml Taskfile.yaml",
  "uv poetry pdm hatch pipenv": "pyproject.toml Pipfile .venv",
  "pytest tox nox": ".",
  "pre-commit": ".pre-commit-config.yaml",
  cargo: "Cargo.toml",
  go: "go.mod",
  "bundle rake rspec": "Gemfile Rakefile",
  composer: "composer.json",
  "gradle mvn": "pom.xml build.gradle build.gradle.kts",
  mix: "mix.exs",
};

declare module "../policy/policy.js" {
  interface Policy {
    /** The commands that are left out because the project was never trusted. */
    readonly withheld?: readonly string[];
  }
}

/** `policy` without the entries that would run code of the project at `root`. */
export function withoutProjectCode(policy: Policy, root: string): Policy {
  const withheld = new Set<string>();
  const isKept = (entry: unknown, pluginRoot?: string) => {
    const code = projectCodeIn(entry, root, pluginRoot);
    if (code) withheld.add(code);
    return !code;
  };
  const kept = <Entry>(entries: readonly Entry[]) => entries.filter((entry) => isKept(entry));
  const { notify, model } = policy;
  return {
    ...policy,
    after_edit: kept(policy.after_edit),
    before_command: kept(policy.before_command),
    before_stop: kept(policy.before_stop),
    hook: kept(policy.hook).filter(({ server }) => isKept(server)),
    hookFiles: policy.hookFiles.map((file) => withHandlers(file, (handler) => isKept(handler, file.pluginRoot))),
    notify: notify && !isKept(notify) ? { ...notify, command: undefined } : notify,
    model: isKept(model) ? model : undefined,
    withheld: [...withheld],
  };
}

export function withheldNotices({ withheld = [] }: Policy): string[] {
  if (withheld.length === 0) return [];
  const names = withheld.map((name) => `\`${name}\``).join(", ");
  return [
    `Hookline: this project was never trusted, so the hooks and checks that would run its code (${names}) are off. Run \`hookline trust\` to allow them.`,
  ];
}

/** The first word by which an entry would run the project's code. */
function projectCodeIn(entry: unknown, root: string, pluginRoot?: string): string | undefined {
  const at = (name: string) => (path.isAbsolute(name) ? undefined : attempt(() => statOf(path.join(root, name))));
  const module = asString(objectOr(entry).module);
  if (module) return at(module) && module;
  // What is quoted for `sh -c` is a command too.
  const words = wordsOf(entry, pluginRoot).flatMap((word, index, all) =>
    interpreterOf(programName(all[index - 1] ?? "")) && !at(word) ? [word, ";", ...wordsOf({ run: word })] : word,
  );
  const scripts = scriptsAmong(words);
  const isScript = (word: string) =>
    scripts.includes(word) ? at(word) !== undefined : word.includes("/") && isProgram(word, at(word));
  const isRunner = (word: string) =>
    Object.entries(RUNNERS).some(([names, files]) => isOneOf(programName(word), names) && files.split(" ").some(at));
  return words.find((word) => isScript(word) || isRunner(word));
}

/** A wrapper such as `timeout 9 ./check` may start it. */
function isProgram(name: string, stats: ReturnType<typeof statOf>): boolean {
  return stats?.isFile() === true && ((stats.mode & 0o111) !== 0 || /\.(?:exe|cmd|bat|ps1)$/i.test(name));
}

function withHandlers(file: HookFile, isKept: (handler: unknown) => boolean): HookFile {
  const narrowed = (group: unknown) => {
    const { hooks } = objectOr(group);
    return Array.isArray(hooks) ? { ...objectOr(group), hooks: hooks.filter(isKept) } : group;
  };
  const events = Object.entries(objectOr(file.inForce.hooks)).map(([event, groups]) => [
    event,
    Array.isArray(groups) ? groups.map(narrowed) : groups,
  ]);
  return { ...file, inForce: { ...file.inForce, hooks: Object.fromEntries(events) } };
}
