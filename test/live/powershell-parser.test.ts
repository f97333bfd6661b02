import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { Budget } from "../../src/effects/budget.js";
import { parsePowerShell } from "../../src/effects/powershell/parse.js";
import { constant } from "../../src/effects/powershell/syntax.js";
import { POWERSHELL } from "../effects/windows-examples.js";
import { FIXTURES, scratchFolder } from "../support/sandbox.js";
import { folderOf, isAvailable } from "./programs.mjs";

// The samples arrive as data on standard input, and are only parsed.
const LIST_COMMANDS = `
$ErrorActionPreference = 'Stop'
$results = foreach ($sample in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
  $errors = $null
  $tree = [Management.Automation.Language.Parser]::ParseInput($sample, [ref]$null, [ref]$errors)
  $commands = foreach ($command in $tree.FindAll({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true)) {
    ,@(foreach ($element in $command.CommandElements) {
      switch ($element.GetType().Name) {
        CommandParameterAst { '-' + $element.ParameterName }
        StringConstantExpressionAst { $element.Value }
        ConstantExpressionAst { $element.Extent.Text }
        default { '<expression>' }
      }
    }) | ForEach-Object { $_ -join '¦' }
  }
  @{ errors = $errors.Count; commands = @($commands) }
}
ConvertTo-Json @($results) -Depth 4 -EscapeHandling EscapeNonAscii`;

const word = (node) => (node.kind === "parameter" ? `-${node.name}` : (constant(node) ?? "<expression>"));

function commandsIn(node) {
  if (typeof node !== "object" || node === null) return [];
  const inner = Object.values(node).flatMap(commandsIn);
  if (node.kind !== "command") return inner;
  return [[node.name, ...node.args.filter(({ kind }) => kind !== "redirect")].map(word).join("¦"), ...inner];
}

function samples() {
  const cases = readFileSync(path.join(FIXTURES, "guard-cases.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const single = [
    ...POWERSHELL.map(([source]) => source),
    ...cases.filter(({ tool }) => tool === "PowerShell").map(({ input }) => input.command),
  ];
  const settings = [
    (code) => code,
    (code) => `if ($a -gt 1) {\n${code}\n} else { ls }`,
    (code) => `$a = @(\n${code}\n).Count`,
    (code) => `1..3 | % { ${code}\n}`,
  ];
  return single.flatMap((code) => settings.map((place) => place(code)));
}

test.skipIf(!isAvailable("pwsh"))("finds the same commands and words as PowerShell's own parser", () => {
  const sources = samples();
  const output = execFileSync(
    path.join(folderOf("pwsh"), "bin/pwsh"),
    ["-NoProfile", "-NonInteractive", "-Command", LIST_COMMANDS],
    {
      input: JSON.stringify(sources),
      encoding: "utf8",
      env: {
        HOME: scratchFolder(),
        LANG: "C.UTF-8",
        PATH: "/usr/bin:/bin",
        DOTNET_ROOT: path.join(folderOf("pwsh"), "lib/dotnet"),
        POWERSHELL_TELEMETRY_OPTOUT: "1",
      },
    },
  );
  const theirs = JSON.parse(output).map(({ errors, commands }, index) => ({
    source: sources[index],
    errors,
    commands: commands.sort(),
  }));
  const ours = sources.map((source) => ({
    source,
    errors: 0,
    commands: commandsIn(parsePowerShell(source, new Budget(source.length))).sort(),
  }));
  expect(ours).toEqual(theirs);
});
