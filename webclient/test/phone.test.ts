import { expect, test } from "vitest";
import { composer, inView, join, message, openTab, PHONE } from "./harness";
import { arguedRoom, press } from "./panels";
import { longMeeting } from "./scribe";

test("a phone keeps its place when turned, breaks lines, explains marks, counts what is unread, and gives the chat room", async () => {
  const { server, room, scribe } = await arguedRoom(longMeeting(140));
  const page = await join(room.links.edit, "Ana", PHONE);
  const search = page.getByRole("searchbox", { name: "Search the chat" });
  await search.fill("(7) auditors");
  await page.getByText("1 of 1").waitFor();
  await message(page, "recovery (7)").getByText("Saved on the server; read by the agent").waitFor();
  for (const viewport of [
    { width: 844, height: 390 },
    { width: 320, height: 568 },
  ]) {
    await page.setViewportSize(viewport);
    await page.getByRole("tab", { name: "Chat" }).waitFor({ state: viewport.width > 768 ? "detached" : "visible" });
    expect(await search.inputValue()).toBe("(7) auditors");
    await expect.poll(() => inView(message(page, "recovery (7)"))).toBe(true);
  }
  expect((await page.getByRole("log").boundingBox())!.height).toBeGreaterThan(280);

  await composer(page).fill("OneTwo");
  for (let n = 0; n < 3; n++) await composer(page).press("ArrowLeft");
  await page.getByRole("button", { name: "New line" }).tap();
  await page.keyboard.type("and ");
  await press(page, "Send");
  await expect.poll(async () => (await server.texts(room)).at(-1)).toBe("One\nand Two");

  await openTab(page, "Inbox");
  scribe.argue([{ id: "more", by: "Pia", type: "Claim", name: "One more thing" }]);
  await page.getByRole("tab", { name: "Chat 1" }).click();
  await page.getByRole("tab", { name: "Chat", exact: true }).waitFor();
  await expect.poll(() => inView(message(page, "One more thing"))).toBe(true);
});
