import { expect, test } from "vitest";
import { widthOf } from "../../src/cli/table.js";

test.each([
  ["cafe\u0301", 4],
  ["\u001b[1m设计\u001b[22m", 4],
  ["한글".normalize("NFD"), 4],
  ["✅", 2],
  ["👩🏽\u200d💻", 2],
])("%j takes %i columns", (text, columns) => {
  expect(widthOf(text)).toBe(columns);
});
