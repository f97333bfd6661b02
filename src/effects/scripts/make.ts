import { fitsStars } from "../patterns/wildcard.js";
import { isKnown } from "../unknown.js";
import { doubtfulIf, type Inside } from "./inside.js";
import { settingsAmong } from "./lines.js";
import { MakeVariables } from "./make-variables.js";
import { Makefile, type Target } from "./makefile.js";

const NAMES = ["GNUmakefile", "makefile", "Makefile"];
const IDLE = "-n --just-print --dry-run --recon -q --question -t --touch -v --version -h";

/** Follows the recipes of `make`'s goals, each after those of its prerequisites. */
export function followMake(inside: Inside): void {
  const { call } = inside;
  const options = call.options("-C --directory -f --file --makefile -I -o -W -j? -l?");
  if (options.has(IDLE)) return;
  for (const folder of options.values("-C --directory")) call.enter(folder);
  const named = options.values("-f --file --makefile");
  const files = (named.length > 0 ? named.map((file) => inside.open(file)) : [inside.first(NAMES)]).filter(
    (file) => file !== undefined,
  );
  const fixed = settingsAmong(options.operands);
  // The number after `-j` is no goal.
  const goals = options.operands.filter((word) => !/=|^\d+$/.test(word));
  const variables = new MakeVariables(
    call.cwd,
    new Map([...fixed, ["MAKECMDGOALS", goals.join(" ")]]),
    (name) => call.scope.text(name),
    () => call.walk.step(),
  );
  const makefile = new Makefile(inside, variables);
  const [main] = files;
  if (!main) return;
  const done = new Set<string>();

  function build(name: string, inherited: ReadonlyMap<string, string>): void {
    const rule = done.has(name) || !isKnown(name) ? undefined : ruleFor(makefile, name);
    done.add(name);
    if (!rule || !main) return;
    const { prerequisites, recipe } = rule.target;
    const needed = prerequisites.map((each) => each.replace("%", rule.stem));
    const own = [...rule.target.variables].filter(([variable]) => !fixed.has(variable));
    const automatic = Object.entries({ "@": name, "<": needed[0] ?? "", "^": needed.join(" "), "*": rule.stem });
    const locals = new Map([...inherited, ...own, ...automatic]);
    const isPhony = makefile.targets.get(".PHONY")?.prerequisites.includes(name);
    const mayBeUpToDate = !isPhony && !options.has("-B --always-make") && inside.exists(name);
    const follow = () => {
      for (const each of needed) build(each, locals);
      const shared = makefile.targets.has(".ONESHELL") ? recipeScope() : undefined;
      for (const { text, file, line, isDoubtful } of recipe) {
        const run = () => {
          for (const command of variables.expand(text, locals).split("\n"))
            inside.shell(command.replace(/^[\s@+-]+/, ""), { file, line }, shared ?? recipeScope());
        };
        inside.enter(file, `${name}:${line}`, run, doubtfulIf(isDoubtful));
      }
    };
    inside.enter(main.path, name, follow, doubtfulIf(mayBeUpToDate));
  }

  function recipeScope() {
    const scope = inside.taskScope(call.cwd);
    for (const [name, value] of fixed) scope.set(name, value);
    return scope;
  }

  inside.enter(main.path, `make ${call.args.join(" ")}`, () => {
    for (const file of files) makefile.read(file);
    const chosen = variables.expand("$(.DEFAULT_GOAL)");
    const first = [...makefile.targets.keys()].find((name) => !/^\.[^/]*$|%/.test(name));
    for (const goal of goals.length > 0 ? goals : [(isKnown(chosen) && chosen) || first || ""]) build(goal, new Map());
  });
}

/** A target's own rule, or else the first pattern rule that fits it. */
function ruleFor({ targets }: Makefile, name: string): { target: Target; stem: string } | undefined {
  const target = targets.get(name);
  if (target) return { target, stem: "" };
  for (const [pattern, target] of targets) {
    const [start = "", end] = pattern.split("%");
    if (end !== undefined && pattern !== "%" && fitsStars(`${start}*${end}`, name))
      return { target, stem: name.slice(start.length, name.length - end.length) };
  }
  return undefined;
}
