import { isOneOf, Options } from "../options.js";
import { childOf, joined, nameOf, parentOf, resolved } from "../paths.js";
import { subcommandOf } from "../subcommands.js";
import { isKnown, UNKNOWN } from "../unknown.js";
import { expandPattern } from "../walk/expand.js";
import type { Invocation, Programs } from "../walk/invocation.js";
import { linesOf, type Stream } from "../walk/walk.js";
import { runAlias } from "./aliases.js";
import { filesInDiff } from "./editors.js";
import { listingByGit } from "./git-listings.js";
import { spelledOut } from "./git-spelling.js";
import { gitGrepOutput } from "./search.js";
import { transfer } from "./transfer.js";

/** The flags with a value, for each subcommand whose operands matter. */
const VALUED: Readonly<Record<string, string>> = {
  checkout: "-b -B --orphan --conflict",
  switch: "-c -C --create --force-create --orphan",
  restore: "-s --source --pathspec-from-file",
  submodule: "-b --branch --name --depth",
  clean: "-e --exclude",
  push: "-o --push-option --repo --receive-pack",
  commit: "-m -F -C -c -t -u? -S? --message --file --author --date --fixup --trailer",
  clone: "-b --branch --depth -o --origin -c --config --reference --filter",
  worktree: "-b -B --reason",
  grep: "-e -f -A -B -C -m",
  log: "-S -G -n -L --grep --author --since --until",
  diff: "-S -G --output",
  archive: "-o --output --format --prefix",
  "format-patch": "-o --output-directory",
  apply: "-p --directory --exclude --include",
  stash: "-m --message",
  revert: "-m --mainline -X --strategy",
  tag: "-m -F -u",
  difftool: "-x -t",
  rebase: "-x --exec --onto -s -X",
  config: "-f --file",
  "for-each-ref": "--format --sort --count",
};

export function gitOptions(name: string, args: readonly string[]): Options {
  return new Options(spelledOut(name, args), Object.hasOwn(VALUED, name) ? VALUED[name] : "");
}

export const gitPrograms: Programs = {
  git: (call) => {
    const { name, args, leading } = subcommandOf("git", call.args);
    for (const folder of leading.values("-C --work-tree")) call.enter(folder);
    const { aliases } = call.walk;
    const options = gitOptions(name, args);
    const settings = [
      ...leading.values("-c").map((each) => each.split(/=(.*)/s)),
      name === "config" ? options.operands : [],
      ...settingsInVariables(call, leading),
    ];
    for (const [key = "", text] of settings)
      if (text && key.startsWith("alias.")) aliases.set(`git ${key.slice("alias.".length)}`, text);
    if (aliases.has(`git ${name}`))
      return runAlias(call, `git ${name}`, (text) => (text.startsWith("!") ? text.slice(1) : `git ${text}`), args);
    if (options.has("--help --dry-run")) return undefined;
    readFiles(call, name, options);
    changeFiles(call, name, options);
    overwriteFromHistory(call, name, options);
    runCommands(call, name, args, options);
    return outputOf(call, name, args, options);
  },
};

/** From `--config-env KEY=VARIABLE`, and from `GIT_CONFIG_KEY_0` and its kin. */
function settingsInVariables({ scope }: Invocation, leading: Options): (string | undefined)[][] {
  const named = leading.values("--config-env").map((each) => each.split("="));
  const settings = named.map(([key, variable = ""]) => [key, scope.text(variable)]);
  for (let at = 0; scope.text(`GIT_CONFIG_KEY_${at}`); at++)
    settings.push([scope.text(`GIT_CONFIG_KEY_${at}`), scope.text(`GIT_CONFIG_VALUE_${at}`)]);
  return settings;
}

function readFiles(call: Invocation, name: string, options: Options): void {
  const isSummary = options.has("--stat --name-only --name-status --numstat --shortstat --quiet -s -e");
  // `HEAD:.env` names the file as it was.
  const paths = options.operands
    .filter((operand) => !/^:[!^(]/.test(operand))
    .map((operand) => operand.replace(/^[^:]*:/, ""));
  const isFile = (file: string) =>
    file.startsWith(".") || call.walk.disk.typeOf(joined(call.cwd, file)) || /\.[a-z]+$/.test(file);
  const shows = isOneOf(name, "show diff blame cat-file hash-object") || (name === "log" && options.has("-p --patch"));
  if (shows && !isSummary) call.read(paths.filter(isFile), { manner: "search" });
  if (name === "grep") call.read(paths.slice(options.has("-e -f") ? 0 : 1), { manner: "search" });
  if (name === "add" && !options.has("-n")) call.read(paths, { manner: "copy" });
  if (name === "config") {
    const isSetting = options.operands.length > 1 || options.has("--unset --unset-all --remove-section");
    call.touch(
      isSetting && !options.has("--get --get-all --get-regexp") && options.operands[0] !== "get" ? "write" : "read",
      options.value("-f --file"),
    );
  }
  if (name === "commit") call.read(options.value("-F --file"));
}

function changeFiles(call: Invocation, name: string, options: Options): void {
  const { operands } = options;
  const matching = (specs: readonly string[]) =>
    specs.flatMap((spec) =>
      /^:[!^(]/.test(spec) ? [] : expandPattern(spec === ":/" ? topOf(call) : spec, call, call.walk),
    );
  if (name === "rm" && !options.has("--cached -n")) call.remove(matching(operands), { recursive: options.has("-r") });
  if (name === "mv" && !options.has("-n")) transfer(call, "move", operands.slice(0, -1), operands.at(-1));
  if (name === "restore" || name === "checkout") {
    call.write(matching(restoredBy(call, name, options)), { recursive: true, manner: "restore" });
  }
  if (name === "stash" && operands[0] === "push")
    call.write(matching(operands.slice(1)), { recursive: true, manner: "some" });
  if (name === "clean" && !options.has("-n")) call.write(operands, { recursive: true, manner: "some" });
  if (name === "clone" && operands[0]) {
    call.write(operands[1] ?? nameOf(operands[0]).replace(/\.git$/, ""), { recursive: true, manner: "some" });
  }
  if (name === "init") call.write(childOf(operands[0] ?? ".", ".git"), { manner: "folder" });
  if (name === "worktree" && operands[0] === "add") call.write(operands[1], { manner: "folder" });
  if (name === "bundle" && operands[0] === "create") call.write(operands[1]);
  if (name === "submodule" && operands[0] === "add") call.write(operands[2], { recursive: true, manner: "some" });
  if (name === "merge-file" && !options.has("-p --stdout")) call.write(operands[0]);
  if (isOneOf(name, "archive format-patch diff")) call.write(options.values("-o --output --output-directory"));
  if (name === "apply" && !options.has("--check --stat --numstat --cached")) {
    const diffs = (operands.length > 0 ? operands : ["-"]).map((file) => call.open(file)());
    const files = diffs.flatMap((diff) => filesInDiff(diff, Number(options.value("-p") ?? 1)));
    call.write(files.map((file) => childOf(options.value("--directory") ?? ".", file)));
  }
}

/** `git diff | git apply -R` and `git show HEAD:a > a` are `git restore` by other means. */
function overwriteFromHistory(call: Invocation, name: string, options: Options): void {
  const restored = { recursive: true, manner: "restore" } as const;
  if (name === "show" || name === "cat-file") {
    const file = options.operands.at(-1)?.split(":")[1];
    const opened = call.walk.touches.findLast(({ run }) => run !== call.run);
    if (file && opened?.kind === "write" && !opened.run && opened.path === resolved(call.cwd, file))
      call.write(file, restored);
  }
  if (name !== "apply" || !options.has("-R --reverse") || options.has("--check --stat --cached")) return;
  const source = call.previous;
  if (source?.program !== "git" || source.args[0] !== "diff" || options.operands.some((each) => each !== "-")) return;
  const paths = gitOptions("diff", source.args.slice(1)).operands.filter((operand) => operand !== "HEAD");
  if (paths.every((file) => call.walk.disk.typeOf(resolved(call.cwd, file))))
    call.write(paths.length > 0 ? paths : ".", restored);
}

/** The paths whose working copies `git restore` or `git checkout` would overwrite. */
function restoredBy(call: Invocation, name: string, options: Options): readonly string[] {
  const { separator } = options;
  const listed = options.values("--pathspec-from-file").flatMap((list) => linesOf(call.open(list)()));
  const operands = [...options.operands, ...listed];
  if (options.has("-p --patch -b -B --orphan")) return [];
  if (name === "restore") return options.has("-S --staged") && !options.has("-W --worktree") ? [] : operands;
  if (separator !== undefined) return operands.slice(separator);
  const [first = ""] = operands;
  const exists = isKnown(first) && !call.host && call.walk.disk.typeOf(call.walk.disk.entry(joined(call.cwd, first)));
  const isPath = exists || /^\.|\/$|\*|^:\/$|\.[a-z]{1,4}$/.test(first) || options.has("--ours --theirs");
  return operands.slice(isPath ? 0 : 1);
}

function runCommands(call: Invocation, name: string, args: readonly string[], options: Options): void {
  if (isOneOf(name, "rebase difftool")) for (const script of options.values("-x --exec")) call.script("posix", script);
  if (name === "update-ref" && options.has("--stdin")) {
    for (const [verb, ref = UNKNOWN] of linesOf(call.stdin()).map((line) => line.split(" ")))
      if (verb === "delete") call.start(["git", "update-ref", "-d", ref]);
  }
  if (name === "bisect" && args[0] === "run") call.start(args.slice(1));
  if (name !== "submodule" || !args.includes("foreach")) return;
  const { operands } = new Options(args.slice(args.indexOf("foreach") + 1), "", true);
  if (operands.length > 1) call.start(operands);
  else call.script("posix", operands.join(""));
}

function outputOf(call: Invocation, name: string, args: readonly string[], options: Options): Stream | undefined {
  if (name === "rev-parse" && options.has("--show-toplevel")) return () => `${topOf(call)}\n`;
  if (name === "rev-parse" && options.has("--git-dir --git-common-dir --absolute-git-dir"))
    return () => `${topOf(call)}/.git\n`;
  if (name === "for-each-ref" && options.has("--format"))
    return () => `${(options.value("--format") ?? "").replace(/%\([^()]*\)/g, UNKNOWN)}\n`;
  if (name === "grep" && !options.has("-l --name-only --files-with-matches")) return gitGrepOutput(call, options);
  return name === "grep" || name === "ls-files" || options.has("--name-only")
    ? listingByGit(call, name, args, options)
    : undefined;
}

function topOf({ cwd, host, walk }: Invocation): string {
  for (let folder = cwd; !host && folder !== parentOf(folder); folder = parentOf(folder)) {
    if (walk.disk.typeOf(childOf(folder, ".git"))) return folder;
  }
  return host ? UNKNOWN : cwd;
}
