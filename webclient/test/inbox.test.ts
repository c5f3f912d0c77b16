import { expect, test } from "vitest";
import { doubleClick, join, openTab, reached, say, violations } from "./harness";
import { arguedRoom, card, details, press } from "./panels";

test("a contradiction waits for its claim's author alone, with both quotes, until it is read", async () => {
  const { server, room, scribe } = await arguedRoom([]);
  const [ana, ben] = [await join(room.links.edit, "Ana"), await join(room.links.edit, "Ben")];
  const [claim, objection] = ["Friday is safe for the release", "Nobody is <i>on call</i> at the weekend"];
  await say(ana, claim);
  await reached(ana, claim, "saved");
  const address = ana.url();
  await ana.goto("about:blank");

  await say(ben, objection);
  await reached(ben, objection, "saved");
  const [first, second] = (await server.exported(room)).messages;
  scribe.read(first!.id, { id: "friday", by: "Ana", type: "Claim", name: claim });
  scribe.read(second!.id, {
    id: "weekend",
    by: "Ben",
    type: "Claim",
    name: objection,
    edges: [["CONTRADICTS", "friday"]],
  });
  await card(ben, "weekend").waitFor();
  await openTab(ben, "Inbox");
  await ben.getByText("Nothing for you").waitFor();

  await ana.goto(address);
  await openTab(ana, "Inbox");
  const unread = ana.getByRole("region", { name: "Unread" });
  await unread.getByRole("heading", { name: "Ben contradicted your claim" }).waitFor();
  await ana.reload();
  await openTab(ana, "Inbox");
  await expect.poll(() => unread.getByRole("blockquote").allTextContents()).toEqual([claim, objection]);
  expect(await violations(ana)).toEqual([]);

  await press(unread, "Show the claim");
  await details(ana).getByRole("heading", { name: claim }).waitFor();
  await card(ana, "friday").and(ana.locator("[data-marked]")).waitFor();
  await openTab(ana, "Inbox");
  await ana.getByRole("region", { name: "Read", exact: true }).getByText(objection).waitFor();
  expect(await unread.count()).toBe(0);

  scribe.argue(
    ["Omar", "Pia"].map((by) => ({
      id: by,
      by,
      type: "Claim",
      name: `Not for ${by}`,
      edges: [["CONTRADICTS", "friday"]],
    })),
  );
  await expect.poll(() => unread.getByRole("article").count()).toBe(2);
  await doubleClick(unread.getByRole("button", { name: "Mark as read" }).first());
  await say(ana, "Noted");
  await reached(ana, "Noted", "saved");
  expect(await unread.getByRole("heading", { level: 3 }).allInnerTexts()).toEqual(["Omar contradicted your claim"]);
});
