import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { chat, confirm, join, LAN_HOST, message, openLine, reached, say, startServer, violations } from "./harness";

async function fromMessageMenu(page: Page, text: string, item: string): Promise<void> {
  await message(page, text).hover();
  await message(page, text).getByRole("button", { name: "More actions" }).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

test("on plain HTTP, an author signs, and edits and withdraws while offline", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const line = await openLine(server);
  const ana = await join(line.to(room.links.edit).replace("127.0.0.1", LAN_HOST), "Ana");
  const ben = await join(room.links.edit, "Ben");
  await say(ana, "Use MySQL");
  await say(ana, "Ship on Friday");
  await reached(ana, "Friday", "saved");
  await message(ben, "MySQL").getByRole("img", { name: "Verified" }).waitFor();

  line.cut();
  await fromMessageMenu(ana, "MySQL", "Edit");
  await ana.getByRole("textbox", { name: "New text" }).fill("Use Postgres");
  expect(await violations(ana)).toEqual([]);
  await confirm(ana, "Save");
  await fromMessageMenu(ana, "Friday", "Withdraw");
  line.mend();
  await expect.poll(() => chat(ben)).toEqual(["Use Postgres (edited)", "Ship on Friday (withdrawn)"]);
  await fromMessageMenu(ana, "Friday", "Restore");
  await expect.poll(() => chat(ben)).not.toContain("Ship on Friday (withdrawn)");
});
