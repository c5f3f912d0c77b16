import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { ImmutableString } from "@automerge/automerge-repo";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import type { NewRoom } from "../src/api";
import {
  confirm,
  enter,
  fromMenu,
  fromMessageMenu,
  installed,
  join,
  message,
  newTab,
  openLine,
  PHONE,
  reached,
  say,
  type Server,
  startServer,
  stored,
  violations,
} from "./harness";
import { openScribe, type Point } from "./scribe";

const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

const press = (page: Page, name: string): Promise<void> => page.getByRole("button", { name, exact: true }).click();
const clipboard = (page: Page): Promise<string> => page.evaluate(() => navigator.clipboard.readText());
const storage = (page: Page): Promise<string> => page.evaluate(() => JSON.stringify(localStorage));

async function fromSettings(page: Page, item: string): Promise<void> {
  await press(page, "Settings");
  await page.getByRole("menuitem", { name: item }).click();
}

async function expectAccessible(page: Page): Promise<void> {
  expect(await violations(page)).toEqual([]);
  const overflow = (main: Element): number => main.parentElement!.scrollWidth - innerWidth;
  expect(await page.locator("main").evaluate(overflow)).toBeLessThanOrEqual(0);
}

/** The address of a receiver that takes every announcement. */
async function startReceiver(): Promise<string> {
  const receiver = createServer((_, response) => response.end());
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void receiver.close());
  return `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
}

/** `cite` has the decision `item` cite the decision `by` of another room. */
async function arguedRoom(
  server: Server,
  title: string,
  points: Point[],
  cite?: { item: string; room: string; by: string },
): Promise<NewRoom> {
  const room = await server.createRoom(title);
  const scribe = await openScribe(server, room);
  scribe.argue(points);
  const review = {
    author: "Ana",
    clock: Date.now() + 1000,
    sentAt: Date.now(),
    action: "cite",
    type: "cites",
    ...cite,
  };
  if (cite) scribe.change((doc) => void doc.reviews.push(new ImmutableString(JSON.stringify(review))));
  await expect.poll(() => server.texts(room)).toHaveLength(points.length);
  return room;
}

const SESSIONS: Point[] = [
  { id: "question", by: "Ana", type: "Question", name: "¿Dónde guardamos las sesiones?" },
  { id: "option", by: "Ben", type: "Claim", name: "Redis is faster", edges: [["ANSWERS", "question"]] },
  { id: "keep", by: "Ana", type: "Decision", name: "Keep them in <b>Postgres</b>", edges: [["RESOLVES", "question"]] },
  { id: "chat", by: "Ben", type: "Claim", name: "My cat is on the keyboard" },
];

test("a team link is made, creates a listed room, follows its holder, survives bad links and is revoked", async () => {
  const server = await startServer("--no-agent", "--webhook", await startReceiver());
  const operator = await newTab(CLIPBOARD);
  await operator.goto(`${server.url}/#key=${server.key}`);
  await operator.getByRole("link", { name: "Manage team links" }).click();
  await operator.getByLabel("Who is it for?").fill("Platform");
  await press(operator, "Make a link");
  await press(operator, "Copy");
  const link = await clipboard(operator);
  await expectAccessible(operator);

  const ana = await newTab(CLIPBOARD);
  await ana.goto(link.slice(0, -3));
  await ana.getByRole("alert").getByText("revoked, or is incomplete").waitFor();
  await expectAccessible(ana);
  await ana.evaluate((text) => navigator.clipboard.writeText(text), link);
  await ana.keyboard.press("ControlOrMeta+V");
  await ana.getByText("This browser has your team link").waitFor();
  for (const bad of [link.slice(0, -3), `${server.url}/#team=${server.key}`]) {
    await ana.goto("about:blank");
    await ana.goto(bad);
    await ana.getByText("has kept the one that it had").waitFor();
    expect(ana.url()).toBe(`${server.url}/`);
  }
  expect(await storage(ana)).not.toContain(server.key);

  await ana.getByLabel("What are you deciding?").fill("Lunch");
  await ana.getByText("The server also announces").waitFor();
  expect(await ana.getByLabel("List in the decision log").isChecked()).toBe(false);
  await ana.getByLabel("List in the decision log").check();
  await press(ana, "Create room");
  await ana.getByLabel("Your name").fill("Ana");
  await press(ana, "Join");
  await press(ana, "Invite");
  await expect.poll(() => ana.getByLabel("Edit link", { exact: true }).inputValue()).toContain("#token=");
  const ben = await join(await ana.getByLabel("Edit link", { exact: true }).inputValue(), "Ben", PHONE);
  await ana.keyboard.press("Escape");

  const badge = ben.getByRole("button", { name: "Listed in the team’s decision log" });
  await badge.click();
  await ben.getByText("Only the room’s owner can change this").waitFor();
  await expectAccessible(ben);
  await confirm(ben, "Dismiss");
  await ben.getByRole("button", { name: "People:" }).click();
  await ben.getByText("Listed and announced").waitFor();
  await ben.keyboard.press("Escape");
  await fromMenu(ana, "Listing");
  await confirm(ana, "Unlist the room");
  await ana.getByText("no longer listed").waitFor();
  await ben.evaluate(() => dispatchEvent(new Event("focus")));
  await ben.getByText("no longer listed").waitFor();
  expect(await badge.count()).toBe(0);

  await fromMenu(ana, "Continue on another device");
  await press(ana, "Show my link");
  const phone = await newTab(PHONE);
  await phone.goto(await ana.getByLabel("Personal link", { exact: true }).inputValue());
  await confirm(phone, "Continue");
  await expect.poll(() => storage(phone)).toContain(link.split("#team=")[1]);
  await fromSettings(phone, "Forget the team link");
  await confirm(phone, "Forget");
  await phone.getByLabel("Team link or server key").waitFor();
  await phone.reload();
  await phone.waitForResponse(/person\/rooms/);
  expect(await storage(phone)).not.toContain(link.split("#team=")[1]);

  await ana.goto(`${server.url}/log`);
  await ana.getByText("No decisions in the log yet").waitFor();
  await press(operator, "Revoke the link for Platform");
  await confirm(operator, "Revoke");
  await expect.poll(() => operator.getByText("Platform").count()).toBe(0);
  await ana.evaluate(() => dispatchEvent(new Event("focus")));
  await ana.getByText("You need a team link to read the log").waitFor();
  await ana.getByRole("alert").getByText("revoked").waitFor();
});

test("the log searches, filters and pages, and a permanent address shows a decision only to who may see it", async () => {
  const server = await startServer("--no-agent");
  const many = Array.from({ length: 31 }, (_, n): Point => ({
    id: `d${n}`,
    by: "Caro",
    type: "Decision",
    name: `Rule ${n}`,
  }));
  const secret = await arguedRoom(server, "Salaries", [
    { id: "pay", by: "Ana", type: "Decision", name: "Pay in Postgres stock" },
  ]);
  const room = await arguedRoom(server, "Sessions", SESSIONS, { item: "keep", room: secret.id, by: "pay" });
  const rules = await arguedRoom(server, "House rules", many, { item: "d7", room: room.id, by: "keep" });
  for (const listed of [rules, room]) await server.setListed(listed, true);
  const { link } = await server.createTeamLink();
  const line = await openLine(server);
  const page = await newTab({ ...CLIPBOARD, serviceWorkers: "allow" });
  const lines = page.getByRole("main").getByRole("listitem");

  await page.goto(line.to(link));
  await page.getByRole("link", { name: "Decision log" }).click();
  await page.getByText("32 decisions").waitFor();
  await press(page, "Show more");
  await expect.poll(() => lines.count()).toBe(32);
  await expectAccessible(page);
  await page.getByRole("searchbox").fill("sesiones donde");
  await page.getByLabel("Person").fill("ana");
  await page.getByLabel("Status").selectOption("Accepted");
  await page.getByText("Nothing in the log matches").waitFor();
  await page.getByLabel("Status").selectOption("Proposed");
  await page.waitForURL(/status=proposed/);
  await installed(page);
  await page.reload();
  await expect.poll(() => lines.allTextContents()).toEqual([expect.stringContaining("Keep them in <b>Postgres</b>")]);
  expect(await page.getByRole("searchbox").inputValue()).toBe("sesiones donde");
  expect(await page.getByRole("link", { name: "Sessions" }).count()).toBe(0);

  await page.getByRole("link", { name: "Keep them in" }).click();
  await page.getByRole("article").getByText("Redis is faster").first().waitFor();
  await expect
    .poll(() => page.getByRole("region", { name: "In other rooms" }).getByRole("listitem").allTextContents())
    .toEqual(["CitesA decision that this link can’t show", "Cited byRule 7ProposedHouse rules"]);
  expect(await page.getByRole("main").textContent()).not.toMatch(/My cat|stock|Salaries/);
  expect(await page.locator("main b").count()).toBe(0);
  await expectAccessible(page);
  await press(page, "Copy the address");
  const address = await clipboard(page);
  expect(address).toBe(line.to(`${server.url}/d/${room.id}/keep`));
  line.cut();
  await page.reload();
  await page.getByText("The server can’t be reached").waitFor();
  line.mend();
  await press(page, "Try again");
  await page.getByRole("heading", { level: 1, name: "Keep them in" }).waitFor();

  // An unlisted decision and one that does not exist look alike.
  const refusals = new Set<string | null>();
  for (const id of ["pay", "nothing"]) {
    await page.goto(line.to(`${server.url}/d/${secret.id}/${id}`));
    await page.getByText("can’t show this decision").waitFor();
    refusals.add(await page.getByRole("main").textContent());
  }
  expect(refusals.size).toBe(1);

  // A room's link is enough for its own decisions, and leads from there to the decision in the room.
  const guest = await newTab({ ...PHONE, colorScheme: "dark", locale: "es-ES" });
  await guest.goto(address);
  await guest.getByText("La dirección sola no da acceso").waitFor();
  await expectAccessible(guest);
  await enter(guest, line.to(room.links.view), "Dani");
  await guest.goto(address);
  await guest.getByRole("article").waitFor();
  await expectAccessible(guest);
  await press(guest, "Abrir la sala");
  await guest.getByRole("treeitem", { name: "Keep them in", selected: true }).waitFor();
});

test("home finds what this device's rooms decided, offline, and forgets what is redacted, deleted or left", async () => {
  const server = await startServer("--no-agent");
  const room = await arguedRoom(server, "Storage", SESSIONS);
  const doomed = await arguedRoom(server, "Doomed", [
    { id: "soup", by: "Ana", type: "Decision", name: "Soup for lunch" },
  ]);
  const line = await openLine(server);
  const ana = await join(line.to(doomed.links.edit), "Ana");
  // One can join before the room has arrived, and leaving then would keep no copy.
  await say(ana, "Hello");
  await reached(ana, "Hello", "saved");
  await ana.goto(line.to(room.links.edit));
  await press(ana, "Join");
  await say(ana, "/action @Ana Migrate the café’s carts");
  await say(ana, "/decide The password is swordfish");
  await reached(ana, "swordfish", "saved");
  // This tab has no service worker, as on plain HTTP.
  line.cut();
  await ana.getByRole("link", { name: "Synapse home" }).click();
  const onDevice = ana.getByRole("region", { name: "On this device" });
  const expectFound = async (query: string, ...texts: string[]): Promise<void> => {
    await ana.getByRole("searchbox").fill(query);
    await expect
      .poll(() => onDevice.getByRole("link").allTextContents())
      .toEqual(texts.map((text): unknown => expect.stringContaining(text)));
  };

  await expectFound("soup", "Doomed", "Soup for lunch");
  await expectFound("CARTS cafe's", "Storage", "Migrate the café’s carts");
  await expectFound("postgres, ¿donde? redis", "Storage", "Keep them in");
  await expectFound("swordfish", "Storage", "The password");
  await expectFound("cat keyboard");
  await expectFound("doom", "Doomed", "Soup for lunch");
  await expectAccessible(ana);

  // Both happen while Ana is away, and reach her without her opening either room.
  const owner = await join(room.links.owner, "Olga");
  await fromMessageMenu(owner, "swordfish", "Redact");
  await confirm(owner, "Redact");
  await message(owner, "This message was redacted.").waitFor();
  await server.call("DELETE", `rooms/${doomed.id}`);
  line.mend();
  await ana.reload();
  await expectFound("doom", "Deleted");
  await expect.poll(() => stored(ana)).not.toMatch(/swordfish|"text":"Soup for lunch","details"/);
  await expectFound("swordfish");

  await expectFound("carts", "Storage", "Migrate");
  await onDevice.getByRole("link", { name: "Migrate" }).click();
  await fromMenu(ana, "Leave room");
  await confirm(ana, "Leave room");
  await expectFound("carts");
  await expect.poll(() => stored(ana)).not.toContain("carts");
});
