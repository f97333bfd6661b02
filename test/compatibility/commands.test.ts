import type { Argument, Command, Option } from "commander";
import { test } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { pin, section } from "./pin.js";

function usageOf(argument: Argument): string {
  const name = `${argument.name()}${argument.variadic ? "..." : ""}`;
  return argument.required ? `<${name}>` : `[${name}]`;
}

function describeOption({ flags, mandatory, argChoices, defaultValue }: Option): string {
  const traits = [
    mandatory && "required",
    argChoices?.join(" | "),
    defaultValue !== undefined && `default: ${defaultValue}`,
  ].filter(Boolean);
  return traits.length > 0 ? `${flags} (${traits.join("; ")})` : flags;
}

function describeCommand(command: Command, parents: readonly string[] = []): string[] {
  const names = [...parents, [command.name(), ...command.aliases()].join("|")];
  const usage = [...names, ...command.registeredArguments.map(usageOf)].join(" ");
  const subcommands = command.commands.toSorted((a, b) => (a.name() < b.name() ? -1 : 1));
  return [
    ...section(usage, command.options.map(describeOption).sort()),
    ...subcommands.flatMap((subcommand) => describeCommand(subcommand, names)),
  ];
}

test("every command, with its arguments and flags", () => pin("commands", describeCommand(createProgram())));
