import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import {
  chat,
  connection,
  enter,
  installed,
  join,
  newTab,
  openLine,
  openTab,
  reached,
  say,
  startServer,
} from "./harness";

async function outline(page: Page): Promise<string[]> {
  await openTab(page, "Outline");
  return page.getByRole("treeitem").allTextContents();
}

test("three people argue, one from offline, a fourth comes late, and the record outlives a restart", async () => {
  const server = await startServer();
  const ana = await newTab();
  await ana.goto(`${server.url}/#key=${server.key}`);
  await ana.getByLabel("What are you deciding?").fill("Which database?");
  await ana.getByRole("button", { name: "Create room" }).click();
  await ana.getByLabel("Your name").fill("Ana");
  await ana.getByRole("button", { name: "Join" }).click();
  await ana.getByRole("button", { name: "Invite" }).click();
  const field = ana.getByRole("textbox", { name: "Edit link" });
  await expect.poll(() => field.inputValue()).toContain("#token=");
  const link = await field.inputValue();
  await ana.keyboard.press("Escape");
  const room = { id: new URL(link).pathname.slice("/r/".length) };

  const line = await openLine(server);
  const ben = await join(link, "Ben");
  const caro = await enter(await newTab({ serviceWorkers: "allow" }), line.to(link), "Caro");
  const said: string[] = [];
  async function turn(page: Page, text: string, stage: "read" | "unsent" = "read"): Promise<void> {
    await say(page, text);
    await reached(page, text, stage);
    said.push(text);
  }

  await turn(ana, "Which database should we use for billing?");
  await turn(ben, "We should use Postgres because it has real transactions.");
  await turn(caro, "I disagree, Postgres is too expensive to operate.");
  for (const page of [ana, ben, caro]) {
    await page.getByRole("tabpanel", { name: "Graph" }).getByText("expensive").first().waitFor();
  }

  await installed(caro);
  line.cut();
  await connection(caro, "Offline");
  await turn(caro, "Our last invoice shows that hosting cost 900 euros a month.", "unsent");
  await caro.reload();
  await reached(caro, "900 euros", "unsent");
  await turn(ana, "We decided to ship the billing service in March.");
  await turn(caro, "Who will be on call at weekends?", "unsent");
  line.mend();
  for (const page of [ana, ben, caro]) {
    await reached(page, "on call", "read");
    await expect.poll(() => chat(page)).toEqual(said);
  }

  await server.stop();
  await connection(ben, "Offline");
  await server.start();
  const dani = await join(link, "Dani");
  await expect.poll(() => chat(dani)).toEqual(said);
  await turn(ben, "Thanks, everyone.");
  const { version } = await server.exported(room);
  for (const page of [ana, ben, caro, dani]) await page.getByText(`Graph v${version}`).waitFor();
  await expect.poll(async () => (await outline(ana)).length).toBeGreaterThan(4);
  for (const page of [ben, caro, dani]) await expect.poll(() => outline(page)).toEqual(await outline(ana));

  await openTab(ana, "Record");
  await ana.getByRole("button", { name: "Close the room" }).click();
  await ana.getByRole("dialog").getByRole("button", { name: "Close the room" }).click();
  await dani.getByRole("button", { name: "See the record" }).click();
  async function downloaded(): Promise<string> {
    const download = dani.waitForEvent("download");
    await dani.getByRole("button", { name: "Download", exact: true }).click();
    return readFileSync(await (await download).path(), "utf8");
  }
  await expect.poll(async () => (await downloaded()) === (await server.record(room))).toBe(true);
  const record = await downloaded();
  expect(record).toMatch(/## Decisions[^]*March[^]*## Unresolved disputes[^]*## Open questions[^]*on call[^]*## Main/);
  expect(record).toContain("too expensive");
  expect(server.crashes).toBe(0);
});
