import { describe, expect, it } from "vitest";
import { commandsIn } from "../../src/shell/commands.js";
import { LimitError, SHELL_SIZE_LIMIT } from "../../src/shell/limits.js";
import { parseShell } from "../../src/shell/parse.js";
import { literalOf } from "../../src/shell/words.js";

const argvs = (source: string) => commandsIn(parseShell(source).body).map(({ words }) => words.map(literalOf));

describe("parseShell", () => {
  it("takes quotes and escapes off words", () => {
    expect(argvs(`r''m a\\ b "c d" $'e\\n' $f`)).toEqual([["rm", "a b", "c d", "e\n", undefined]]);
  });

  it.each([
    "a && x || b",
    "a | x",
    "echo $(x)",
    'echo "`x`"',
    "echo ${v:-$(x)}",
    "echo $((1 + $(x)))",
    "[[ -n $(x) ]]",
    "cat <(x)",
    "cat <<E\n$(x)\nE",
    "v=$(x)",
    "f() { x; }",
    "case a in b) x ;; esac",
    "if a; then b; elif c; then d; else x; fi",
    "for ((;;)); do x; done",
  ])("finds the command in %j", (source) => {
    expect(argvs(source)).toContainEqual(["x"]);
  });

  it("leaves a quoted here-document as text", () => {
    expect(argvs("cat <<'E'\n$(x)\nE")).toEqual([["cat"]]);
  });

  it("collects the errors of nested scripts", () => {
    expect(parseShell("echo $(if)").errors).toEqual([{ message: "expected 'then'", rest: "if" }]);
  });

  it.each([
    ["size", "a".repeat(SHELL_SIZE_LIMIT + 1)],
    ["substitutions", `${"a $(".repeat(5000)}${")".repeat(5000)}`],
    ["groups", `${"{ ".repeat(100)}a${"; }".repeat(100)}`],
    ["expansions", `a ${"${a:-".repeat(5000)}${"}".repeat(5000)}`],
  ])("refuses input past the limit: %s", (_, source) => {
    expect(() => parseShell(source)).toThrow(LimitError);
  });
});
