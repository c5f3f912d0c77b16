import { expect, test } from "vitest";
import { commandIn, completionsOf } from "./completions";

const members = [{ name: "Íñigo Ruiz" }, { name: "Ben" }, { name: "Benita" }, { name: "Bea", joinedTo: "Ben" }].map(
  (member) => ({ id: member.name, person: "", ...member }),
);

test.each([
  ["/o", ["/option", "/object"]],
  ["/usr/bin", []],
  ["and /o", []],
  ["Ask @be", ["@Ben", "@Benita"]],
  ["Ask @ini", ["@Íñigo Ruiz"]],
  ["Ask (@ruiz", ["@Íñigo Ruiz"]],
  ["Thanks @Ben", []],
  ["Thanks @Ben ", []],
  ["ana@be", []],
])("%j is completed by %j", (text, words) => {
  expect(completionsOf(text, members).map(({ word }) => word)).toEqual(words);
});

test("only a whole first word is a command", () => {
  expect(["/Decide Ship it", "/decided", "we /decide"].map(commandIn)).toEqual(["decision", undefined, undefined]);
});
