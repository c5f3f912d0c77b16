import { expect, test } from "vitest";
import { asWritten, isMarkdown, splitAddresses, splitMatches } from "./text";

test("web addresses become links, without the punctuation around them", () => {
  expect(splitAddresses("See (https://example.org/a_(b)?c=1), or www.example.org.")).toEqual([
    { text: "See (" },
    { text: "https://example.org/a_(b)?c=1", href: "https://example.org/a_(b)?c=1" },
    { text: "), or " },
    { text: "www.example.org", href: "https://www.example.org" },
    { text: "." },
  ]);
});

test.each(["javascript:alert(1)//https://", "file:///etc/passwd www.", "edit main.rs", "data:text/html,http://"])(
  "%s is no link",
  (text) => expect(splitAddresses(text)).toEqual([{ text }]),
);

test("a search marks the text as it was written, whatever its case and accents", () => {
  expect(splitMatches("İ 😀 Decisión, DECISION", "decision")).toEqual(["İ 😀 ", "Decisión", ", ", "DECISION", ""]);
});

test("a search marks each of its words, with either kind of apostrophe", () => {
  expect(splitMatches("C++ isn’t (very) fast", "fast isn't c++")).toEqual([
    "",
    "C++",
    " ",
    "isn’t",
    " (very) ",
    "fast",
    "",
  ]);
});

test.each([
  ["We run pgbouncer", "We run `pgbouncer`"],
  ["very well", "**very** well"],
  ["  and ", "and"],
  ["Ana 10:41", undefined],
  ["", undefined],
])("the selection %j was written as %j", (selected, written) => {
  expect(asWritten(selected, "We run `pgbouncer`, and it works **very** well")).toBe(written);
});

test("only a text with some markup, and not too much, is parsed as markdown", () => {
  expect(["a `b`", "_a_", "Options:\n1. a\n2. b"].map(isMarkdown)).toEqual([true, true, true]);
  expect(["2 * 3", "snake_case", "*a".repeat(8000), "- ".repeat(50)].filter(isMarkdown)).toEqual([]);
});
