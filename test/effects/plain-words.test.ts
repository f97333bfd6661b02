import { expect, test } from "vitest";
import { wordsIn } from "../../src/effects/plain-words.js";

test("every blank parts words, with or without a quote in the text", () => {
  const blanks = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).filter((each) =>
    /\s/.test(each),
  );
  expect(blanks).toContain("\u2003");
  for (const blank of blanks) {
    expect([wordsIn(`git${blank}push`), wordsIn(`git${blank}"push"`)]).toEqual(Array(2).fill(["git", "push"]));
  }
});
