import { expect, test } from "vitest";
import { canJoin } from "./schema";
import { openView, statement } from "./testRoom";
import { EDGE_TYPES, NODE_TYPES } from "./types";

test("screens offer just the edges that the core takes, and a refusal has its code", async () => {
  const view = await openView();
  const types = NODE_TYPES.filter((type) => type !== "Person");
  for (const id of types.flatMap((type) => [`from ${type}`, `to ${type}`])) {
    const type = types.find((type) => id.endsWith(type)) ?? "Claim";
    await view.add(statement({ author: "ana", clock: 1, text: id }, { id, type }));
  }
  for (const type of EDGE_TYPES.filter((type) => type !== "PROPOSED_BY")) {
    for (const [from, to] of types.flatMap((from) => types.map((to) => [from, to] as const))) {
      const composed = view.composeReview("ana", {
        action: "link",
        edge: { type, from: `from ${from}`, to: `to ${to}` },
      });
      if (canJoin(type, from, to)) await expect(composed).resolves.toMatchObject({ section: "reviews" });
      else await expect(composed).rejects.toMatchObject({ code: "wrongType" });
    }
  }
});

test("an author's entries are found by their author, and not by their words", async () => {
  const view = await openView();
  const own = await view.composeMessage("ana", "hello");
  const other = { section: "messages", text: '{"text":"hi","quoting":{"author":"ana"},"author":"ben"}' } as const;
  expect(await view.writtenBy("ana", [other, { section: own.section, text: own.text }])).toEqual([own]);
});
