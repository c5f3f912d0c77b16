import { mkdirSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openLine, startServer } from "./harness";
import { openFirefox, openWebKit } from "./harness/engines";

const SCREENSHOTS = "build/engines";

test.for([
  { engine: "firefox", open: openFirefox },
  { engine: "webkit", open: openWebKit },
])("in $engine, one can join, chat, review, write offline, reload and read the record", async ({ engine, open }) => {
  const server = await startServer();
  const room = await server.createRoom();
  const line = await openLine(server);
  const browser = await open();
  const texts = (selector: string): Promise<unknown> =>
    browser.evaluate(`[...document.querySelectorAll("${selector}")].map((element) => element.textContent).join()`);
  const shows = (selector: string, text: string): Promise<void> => expect.poll(() => texts(selector)).toContain(text);

  await browser.goto(line.to(room.links.edit));
  await browser.type("input[name=name]", "Ana\n");
  await browser.type("textarea", "We decided to use Postgres.\n");
  await shows("[role=application]", "Postgres");
  await browser.click("#tab-outline");
  await browser.click("[role=treeitem]");
  await browser.click("[aria-label=Details] button:has(.lucide-check)");
  await shows("[aria-label=Details]", "Ana confirmed");

  line.cut();
  await shows("header", "Offline");
  await browser.type("textarea", "Who is on call?\n");
  await shows("article:has([data-state=unsent])", "Who is on call?");
  line.mend();
  await browser.goto(line.to(`${server.url}/r/${room.id}`));
  await shows("article:has([data-state=read])", "Who is on call?");
  expect(await server.texts(room)).toEqual(["We decided to use Postgres.", "Who is on call?"]);

  await shows("[role=application]", "on call");
  mkdirSync(SCREENSHOTS, { recursive: true });
  writeFileSync(`${SCREENSHOTS}/${engine}.png`, await browser.screenshot());
  await browser.click("#tab-record");
  await shows("#panel-record", "Postgres");
  expect(await texts("[role=alert]")).toBe("");
});
