import { expect, test } from "vitest";
import type { OutlineItem } from "../core";
import { matching, rowsOf } from "./rows";

const item = (id: string, ...children: OutlineItem[]): OutlineItem => ({ id, role: "detail", children });
const outline = [item("q", item("a", item("why")), item("b")), item("aside")];

test("lines come in reading order, each with its place in the tree", () => {
  expect(
    rowsOf(outline, () => true).map((row) => [row.key, row.level, row.position, row.siblings, row.expanded]),
  ).toEqual([
    ["q", 1, 1, 2, true],
    ["a", 2, 1, 2, true],
    ["why", 3, 1, 1, undefined],
    ["b", 2, 2, 2, undefined],
    ["aside", 1, 2, 2, undefined],
  ]);
});

test("a collapsed line hides what is under it", () => {
  expect(rowsOf(outline, ({ id }) => id !== "a").map(({ key }) => key)).toEqual(["q", "a", "b", "aside"]);
});

test("a match is shown with the lines that lead to it, and with its reasons", () => {
  expect(
    matching(
      rowsOf(outline, () => true),
      ({ key }) => key === "a",
    ).map(({ key }) => key),
  ).toEqual(["q", "a", "why"]);
});

test("a chain deeper than the call stack is listed whole", () => {
  let chain = item("0");
  for (let n = 1; n < 50_000; n++) chain = item(String(n), chain);
  expect(rowsOf([chain], () => true).at(-1)?.level).toBe(50_000);
});
