// Other spellings of one command, which a rule on it also means.
import type { Run } from "./analysis.js";
import { byName, isOneOf } from "./options.js";
import { subcommandOf } from "./subcommands.js";

export type Command = Pick<Run, "program" | "args">;

/** Each lists a subcommand, and then its aliases. */
const ALIASES = byName<readonly string[]>({
  npm: ["install i add", "uninstall remove rm r un", "update up upgrade", "run run-script", "test t tst", "exec x"],
  pnpm: ["install i", "remove rm uninstall un", "update up upgrade", "run run-script", "test t tst"],
  bun: ["install i", "add a", "remove rm"],
});
/** npm runs only these scripts by their bare names. */
const NPM_SHORTHANDS = "test start stop restart";

export function usualSpelling({ program, args }: Command): Command {
  if (isOneOf(program, "docker-compose podman-compose"))
    return { program: program.replace("-compose", ""), args: ["compose", ...args] };
  if (!isOneOf(program, "npm pnpm yarn bun")) return { program, args };
  const { name, args: rest } = subcommandOf(program, args);
  if (!name) return { program, args };
  const leading = args.slice(0, -rest.length - 1);
  const [usual = name] =
    ALIASES.get(program)
      ?.find((list) => isOneOf(name, list))
      ?.split(" ") ?? [];
  const script = rest.find((arg) => arg[0] !== "-");
  const isImplied = usual === "run" && script !== undefined && (program !== "npm" || isOneOf(script, NPM_SHORTHANDS));
  return { program, args: [...leading, ...(isImplied ? [] : [usual]), ...rest] };
}
