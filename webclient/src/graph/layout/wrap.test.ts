import { expect, test } from "vitest";
import { wrap } from "./wrap";

const letters = (text: string) => [...new Intl.Segmenter().segment(text)].length;

test("lines break between words, and joined they are the label", () => {
  expect(wrap("Ship on Friday, unless the tests fail", 15, letters)).toEqual([
    "Ship on Friday, ",
    "unless the ",
    "tests fail",
  ]);
});

test.each(["https://example.org/" + "a".repeat(80), "我们应该在星期五发布除非测试失败".repeat(3), "👩‍👩‍👧".repeat(25)])(
  "a word wider than the card is broken between whole characters: %s",
  (word) => {
    const lines = wrap(word, 10, letters);
    expect(lines.join("")).toBe(word);
    expect(Math.max(...lines.map(letters))).toBe(10);
    expect(lines.reduce((sum, line) => sum + letters(line), 0)).toBe(letters(word));
  },
);
