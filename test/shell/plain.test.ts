import fc from "fast-check";
import { parse } from "unbash";
import { expect, test } from "vitest";
import { parseBash } from "../../src/shell/bash.js";
import { parsePlain } from "../../src/shell/plain.js";
import { convertArgument, convertWord } from "../../src/shell/words.js";
import { CASE_FILES, casesIn } from "../support/guard-cases.js";

/** Where unquoted text is cut into parts makes no difference to what it means. */
function merged(tree: unknown): unknown {
  return JSON.parse(JSON.stringify(tree), (key, value) => {
    if (key !== "parts") return value;
    const parts = [];
    for (const part of value) {
      const isRun = [part, parts.at(-1)].every((each) => each?.kind === "text" && !each.quoted);
      if (isRun) parts.at(-1).text += part.text;
      else parts.push(part);
    }
    return parts;
  });
}

/** Gives whether the script is plain. */
function compare(source: string): boolean {
  const body = parsePlain(source);
  if (body) expect(merged({ body, errors: [] }), source).toEqual(merged(parseBash(source)));
  return body !== undefined;
}

test("the two parsers agree on the guard's cases, most of which are plain", () => {
  const commands = CASE_FILES.flatMap(casesIn).flatMap(({ tool, input }) => (tool === "Bash" ? input.command : []));
  expect(commands.filter(compare).length).toBeGreaterThan(commands.length / 2);
});

function randomScripts(): string[] {
  const common = [
    "a",
    "rm",
    "x/y",
    " ",
    " ",
    " ",
    " ",
    "'q r'",
    '"q"',
    '"',
    "'",
    "$v",
    " && ",
    " | ",
    ";",
    "\n",
    " > ",
  ];
  const rare = [
    ..."12-=*?~@+,:.%^$#!&|<>(){}[]`\\\t\r\0\u00a0中",
    ">>",
    " 2>",
    ">&",
    "||",
    "if",
    "time",
    "export",
    "\\\n",
  ];
  const piece = fc.oneof({ arbitrary: fc.constantFrom(...common), weight: 3 }, fc.constantFrom(...rare));
  return fc.sample(fc.array(piece, { maxLength: 10 }), { seed: 1, numRuns: 30_000 }).map((pieces) => pieces.join(""));
}

const SCRIPTS = randomScripts();

test("the two parsers agree on random scripts", () => {
  expect(SCRIPTS.filter(compare).length).toBeGreaterThan(5000);
});

test("they also agree between the double quotes of a long script", () => {
  const long = SCRIPTS.slice(0, 5000).map((script) => `a "${script}" ${"b".repeat(600)}`);
  expect(long.filter(compare).length).toBeGreaterThan(1000);
});

test("a word that is spared its second reading has the same parts", () => {
  const nested = { script: () => undefined, scriptsUnder: () => [], deeper: (convert) => convert() };
  const words = SCRIPTS.flatMap((script) => parse(`a ${script}`).commands[0].command.args ?? []).filter(
    ({ type }) => type === "Word",
  );
  const differing = words.filter(
    (word) => JSON.stringify(convertArgument(word, nested)) !== JSON.stringify(convertWord(word, nested)),
  );
  expect([words.length > 10_000, differing.map(({ text }) => text)]).toEqual([true, []]);
});
