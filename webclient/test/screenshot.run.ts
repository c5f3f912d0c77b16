import type { Page } from "playwright-core";
import { test } from "vitest";
import { composer, join, startServer } from "./harness";
import { timeMessage } from "./harness/debate";

const TURNS = [
  ["Ingrid", "Should the order service stay on Postgres or move to DynamoDB?"],
  ["Wale", "We should move to DynamoDB, because we only ever fetch an order by id."],
  ["Chen", "I disagree, finance joins orders against five other tables every day."],
  ["Rosa", "I think we should stay on Postgres and add a connection pooler."],
  ["Chen", "Agreed. We measured 12,000 writes a second on Postgres with the pooler."],
  ["Ingrid", "We decided to stay on Postgres with a pooler."],
  ["Rosa", "Who will run the load test?"],
] as const;

test("the README's screenshot: a debate, as the built-in extractor reads it", async () => {
  const server = await startServer();
  const room = await server.createRoom("Postgres or DynamoDB for orders?");
  const screen = await join(room.links.owner, "Ingrid", {
    viewport: { width: 1360, height: 760 },
    deviceScaleFactor: 1.5,
  });
  const pages = new Map<string, Page>([["Ingrid", screen]]);
  for (const [name, text] of TURNS) {
    if (!pages.has(name)) pages.set(name, await join(room.links.edit, name));
    await timeMessage(pages.get(name)!, [screen], text);
  }
  await screen.getByRole("button", { name: "Tidy up" }).click();
  await screen.getByRole("button", { name: "Fit to screen" }).click();
  await screen.mouse.move(700, 20);
  await screen.getByText("Cards rearranged").waitFor({ state: "hidden" });
  await pages
    .get("Chen")!
    .locator('[data-item][data-type="Decision"]')
    .hover({ position: { x: 185, y: 48 } });
  await composer(pages.get("Wale")!).fill("I can do that");
  await screen.getByText("Wale is typing").waitFor();
  await screen.screenshot({ path: "../docs/screenshot.png" });
});
