import { expect, test } from "vitest";
import { fewInLine, fewOf, shortened } from "../../src/model/shorten.js";

test("a text is cut between characters", () => {
  expect(["abc", "abcd", "ab😀"].map((text) => shortened(text, 3))).toEqual(["abc", "abc…", "ab…"]);
});

test("a list counts what it leaves out", () => {
  expect([fewOf(["a", "b"], 2), fewOf(["a", "b", "c"], 1)]).toEqual([
    ["a", "b"],
    ["a", "and 2 more"],
  ]);
  expect([fewInLine(["a", "b"], 2), fewInLine(["a", "b", "c"], 2)]).toEqual(["a, b", "a, b and 1 more"]);
});
