import { expect, test } from "vitest";
import { sentenceCase } from "./sentenceCase";

test.for([
  ["we should stay", "We should stay"],
  ["it's late, so no", "It's late, so no"],
  ["¿él viene?", "¿Él viene?"],
] as const)("%s gets a capital", ([text, shown]) => expect(sentenceCase(text)).toBe(shown));

test.for(["iOS is slow", "k8s is hard", "main.go is long", "get_user fails", "https://a.test is down", "数据库"])(
  "%s stays as it is",
  (text) => expect(sentenceCase(text)).toBe(text),
);
