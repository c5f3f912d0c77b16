import { ImmutableString } from "@automerge/automerge-repo";
import { expect, test } from "vitest";
import { join, message, openTab, reached, say } from "./harness";
import { arguedRoom, card, details, press } from "./panels";

const UNREADABLE = ["", "not json", "null", "[]", "7", "{}", '{"text":5,"author":{}}', '{"text":"cut', "\u0000"];
const NAMES = ["__proto__", "constructor", "", '"] , *', "x".repeat(5000)];
const TIMES = [-1, 0, 1.5, 8.7e15, 2 ** 62, 1e300, "soon", null];

const entry = (value: unknown): ImmutableString =>
  new ImmutableString(typeof value === "string" ? value : JSON.stringify(value));

test("odd and unreadable entries from a stock client leave every panel working, live and after a reload", async () => {
  const { server, room, scribe } = await arguedRoom();
  const page = await join(room.links.edit, "Ana");
  await card(page, "decision").waitFor();

  scribe.argue(
    NAMES.filter(Boolean).flatMap((id, n) => [
      { id, by: `odd${n}`, type: "Claim", name: `${id} ${"\u0301".repeat(200)}`, edges: [["CONTRADICTS", id]] },
      { id: `${id}2`, by: `odd${n}`, type: "Decision", name: "ا\u202e😀".repeat(99), edges: [["RESOLVES", id]] },
    ]),
  );
  scribe.change((doc) => {
    const clock = Date.now();
    for (const list of [doc.messages, doc.readings, doc.reviews]) list.push(...UNREADABLE.map(entry));
    doc.room = entry({ title: 7, language: "no such language", createdAt: 1e300 });
    doc.members.constructor = entry("not json") as never;
    doc.members.hasOwnProperty = entry({ name: " " }) as never;
    for (const sentAt of TIMES) {
      doc.messages.push(entry({ author: "hasOwnProperty", clock, sentAt, text: `At ${sentAt}`, replyTo: "nothing" }));
      doc.reviews.push(entry({ author: "x", clock, sentAt, action: "object", item: "decision", reason: "No" }));
    }
    for (const name of NAMES) {
      doc.messages.push(entry({ author: name, clock, sentAt: clock, text: name, replyTo: name }));
      doc.readings.push(entry({ extractor: name, kind: name, clock, messages: [name], nodes: [null, { id: name }] }));
      for (const action of [name, "retype", "rename", "merge", "undo", "supersede"]) {
        const fields = { item: "backups", type: name, name, into: name, by: name, review: name };
        doc.reviews.push(entry({ author: name, clock, sentAt: clock, action, ...fields }));
      }
    }
    doc.messages.push(entry({ author: "x", clock, sentAt: clock, text: "line\n".repeat(3000) }));
    doc.messages.push(entry({ author: "x", clock: clock + 1000, sentAt: clock, text: "The last word", extra: [1] }));
  });

  for (const visit of ["live", "reloaded"]) {
    if (visit === "reloaded") await page.reload();
    await message(page, "The last word").waitFor();
    await page.getByRole("searchbox", { name: "Search the chat" }).fill("At 8700");
    await message(page, "At 8700").waitFor();
    await press(page, "Fit to screen");
    await card(page, "decision").dispatchEvent("click");
    await details(page).getByText("Objection from").first().waitFor();
    await press(page, "Reviews");
    await page.getByRole("dialog").getByText("objected to").first().waitFor();
    await page.keyboard.press("Escape");
    for (const tab of ["Outline", "Record"]) {
      await openTab(page, tab);
      await page.getByRole("tabpanel", { name: tab }).getByText("move billing").first().waitFor();
    }
    await say(page, `Still here, ${visit}`);
    await reached(page, `Still here, ${visit}`, "saved");
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
  }
  expect(await server.texts(room)).toEqual(expect.arrayContaining(["The last word", "Still here, reloaded"]));
});
