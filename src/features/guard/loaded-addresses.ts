// The database addresses that a migration tool finds in environment files.
import type { Query, Run } from "../../effects/index.js";
import { Options } from "../../effects/options.js";
import { resolved } from "../../effects/paths.js";
import { isKnown } from "../../effects/unknown.js";
import { assignmentsIn } from "../../secrets/settings.js";
import { envTextOf } from "./credentials/env-files.js";
import { isEnvFile } from "./secrets.js";

export interface LoadedAddress {
  readonly name: string;
  readonly value: string;
  readonly file: string;
}

/** As loaders have it, the first file that sets a variable wins, and within a file the last line. */
export function loadedAddresses({ run, unsetVariables = [] }: Query, runs: readonly Run[]): LoadedAddress[] {
  if (!run || run.host || unsetVariables.length === 0) return [];
  const settings = filesLoadedFor(run, runs).flatMap((file) =>
    assignmentsIn(envTextOf(file))
      .filter(({ isComment }) => !isComment)
      .map(({ name, value }) => ({ name, value, file }))
      .reverse(),
  );
  return unsetVariables.flatMap((wanted) => settings.find(({ name }) => name === wanted) ?? []);
}

/** Those that the tool or a wrapper around it is given come before those that it looks for. */
function filesLoadedFor(run: Run, runs: readonly Run[]): string[] {
  const isAround = ({ args }: Run) => run.args.every((arg, at) => arg === args.at(at - run.args.length));
  const given = runs
    .filter(isAround)
    .flatMap(({ args, cwd }) => args.map((arg) => resolved(cwd, arg.replace(/^--[\w-]+=/, ""))).filter(isEnvFile));
  const stage = new Options(run.args, "--env").value("--env");
  const usual = [...(stage ? [`.env.${stage}`] : []), ".env", ...(run.program === "prisma" ? ["prisma/.env"] : [])];
  return [...given, ...usual.map((file) => resolved(run.cwd, file))].filter(isKnown);
}
