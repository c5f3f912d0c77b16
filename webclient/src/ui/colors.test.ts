import { expect, test } from "vitest";
import { memberColor, spreadColors } from "./colors";

function colorsOf(authors: string[]): (string | undefined)[] {
  const moved = spreadColors(authors.map((author) => ({ author })));
  return authors.map((author) => {
    const [, own = "", fallback] = /^var\((.+?), (.+)\)$/.exec(memberColor(author)) ?? [];
    return moved[own] ?? fallback;
  });
}

test("the first eight speakers get a colour each, which later ones do not change", () => {
  const authors = ["a", "i", "q", "b", "j", "c", "k", "y"];
  expect(new Set(colorsOf(authors)).size).toBe(8);
  expect(colorsOf([...authors, "z", "A"]).slice(0, 8)).toEqual(colorsOf(authors));
});
