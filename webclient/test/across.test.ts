import type { Locator, Page } from "playwright-core";
import { expect, test } from "vitest";
import type { NewRoom } from "../src/api";
import { confirm, enter, join, newTab, openTab, PHONE, type Server, startServer, violations } from "./harness";
import { details, press } from "./panels";
import { DEBATE, openScribe, type Point } from "./scribe";

const OLD = "We move billing to Postgres in March";
const NEW = "We move billing to CockroachDB in June";

const LATER: Point[] = [
  { id: "again", by: "Ana", type: "Question", name: "Which database should hold the billing data next year?" },
  { id: "successor", by: "Ana", type: "Decision", name: NEW },
];

async function listedRoom(server: Server, title: string, points: Point[]): Promise<NewRoom> {
  const room = await server.createRoom(title);
  await server.setListed(room, true);
  (await openScribe(server, room)).argue(points);
  return room;
}

/** Two listed rooms, each with a decision on the same subject. */
async function twoRooms() {
  const server = await startServer("--no-agent");
  const older = await listedRoom(server, "Billing database", DEBATE);
  const newer = await listedRoom(server, "Billing, a year on", LATER);
  const team = await server.createTeamLink();
  const status = async (): Promise<string | undefined> =>
    (await server.exported(older)).nodes.find(({ id }) => id === "decision")?.status;
  return { server, older, newer, team: team.link, status };
}

async function joinTeam(team: string, link: string, name: string): Promise<Page> {
  const page = await newTab({ permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto(team);
  await expect.poll(() => page.url()).not.toContain("#team=");
  return enter(page, link, name);
}

async function open(page: Page, name: string): Promise<void> {
  await page.getByRole("tab", { name: /Outline|Esquema/ }).click();
  await page.getByRole("tree").getByText(name).first().click();
  await details(page).getByRole("heading", { name }).waitFor();
}

async function startLink(page: Page, relation: string, text: string): Promise<void> {
  await press(details(page), "More reviews");
  await page.getByRole("menuitem", { name: "Cite or replace another room’s decision" }).click();
  await page.getByRole("dialog").getByLabel("This decision").selectOption(relation);
  await page.getByRole("dialog").getByRole("searchbox").fill(text);
}

const group = (page: Page, name: string): Locator => details(page).getByRole("group", { name, exact: true });

test("a claim to supersede changes nothing until an editor of the older room agrees, and names follow each reader's rights", async () => {
  const { server, older, newer, team, status } = await twoRooms();
  const ana = await joinTeam(team, newer.links.edit, "Ana");

  // The room offers the earlier decision, and a dismissal holds without being written into the room.
  const offer = ana.getByRole("note", { name: /Proposed before, in “Billing database”/ });
  expect(await offer.getByRole("link", { name: OLD }).getAttribute("href")).toBe(`/d/${older.id}/decision`);
  await press(offer, "Dismiss");
  await offer.waitFor({ state: "hidden" });

  await open(ana, NEW);
  await startLink(ana, "supersedes", "?");
  await ana.getByText("No decision in another room matches.").waitFor();
  await ana.getByRole("dialog").getByRole("searchbox").fill("postgres march");
  await ana.getByRole("radio", { name: OLD }).check();
  await ana.getByText("You cannot edit that room").waitFor();
  expect(await violations(ana)).toEqual([]);
  await confirm(ana, "Supersede");
  await group(ana, "Meant to replace").getByText("It stays in force until an editor").waitFor();
  await group(ana, "Meant to replace").getByRole("link", { name: OLD }).waitFor();
  await openTab(ana, "Record");
  await ana.getByRole("group", { name: "Meant to replace" }).getByRole("link", { name: OLD }).waitFor();
  expect(await violations(ana)).toEqual([]);

  // A guest of the newer room, with no team link, learns only the address. The room itself holds no more.
  const guest = await join(newer.links.view, "Gil", { ...PHONE, locale: "es-ES", colorScheme: "dark" });
  await open(guest, NEW);
  await group(guest, "Pretende sustituir a").getByText(`/d/${older.id}/decision`).waitFor();
  await group(guest, "Pretende sustituir a").getByRole("link", { name: "Una decisión de otra sala" }).waitFor();
  expect(await server.record(newer, "json")).not.toMatch(/March|Billing database/);

  const omar = await joinTeam(team, older.links.edit, "Omar");
  await press(omar.getByRole("note", { name: "Another room claims to supersede" }), OLD);
  await group(omar, "Claims to supersede this").getByText("That decision is only proposed.").waitFor();
  expect(await status()).toBe("proposed");
  await press(details(omar), "Agree, and supersede this");
  await expect.poll(status).toBe("superseded");
  await group(omar, "Superseded by").getByRole("link", { name: NEW }).waitFor();
  await press(details(omar), "Copy address");
  expect(await omar.evaluate(() => navigator.clipboard.readText())).toBe(`${server.url}/d/${older.id}/decision`);

  // Ana takes her claim back, which she cannot do in the older room. It says so there.
  await open(ana, NEW);
  await press(details(ana), "Undo");
  await group(ana, "Meant to replace").waitFor({ state: "hidden" });
  await omar.reload();
  await open(omar, OLD);
  await details(omar).getByText("That decision does not say that it replaces this one.").waitFor();
  await press(details(omar), "Put this back in force");
  await expect.poll(status).toBe("proposed");

  // A plain citation shows on both sides.
  await startLink(omar, "cites", "cockroach");
  await omar.getByRole("radio", { name: NEW }).check();
  await confirm(omar, "Cite");
  await group(omar, "Cites").getByRole("link", { name: NEW }).waitFor();
  await expect.poll(async () => (await server.call("GET", `decisions/${newer.id}`)).text()).toContain("cited-by");
  await ana.reload();
  await open(ana, NEW);
  await group(ana, "Cited by").getByRole("link", { name: OLD }).waitFor();
  expect(await offer.count()).toBe(0);
});

test("an editor of both rooms supersedes in one step, which waits for acceptance, outlasts an outage and can be undone", async () => {
  const { server, older, newer, status } = await twoRooms();
  const ana = await join(older.links.edit, "Ana");
  await enter(ana, newer.links.edit, "Ana");
  await open(ana, NEW);

  // A room's link that is pasted by mistake is refused, and its token goes nowhere.
  await startLink(ana, "supersedes", older.links.edit);
  await ana.getByText("That is not a decision’s address").waitFor();
  await ana.getByRole("dialog").getByRole("searchbox").fill(`${server.url}/d/${older.id}/decision`);
  await ana.getByRole("radio", { name: OLD, checked: true }).waitFor();
  await confirm(ana, "Supersede");
  await details(ana).getByText("It stays in force until this decision is accepted.").waitFor();
  expect(await status()).toBe("proposed");

  await server.stop();
  await press(details(ana), "Accept");
  await details(ana).getByText("as soon as it reaches that room").waitFor();
  await ana.goto("about:blank");
  await server.start();
  await ana.goto(newer.links.edit);
  await expect.poll(status).toBe("superseded");
  const record = await server.record(older);
  expect(record).toContain(`**Superseded** by [a decision in another room](/d/${newer.id}/successor)`);
  expect(await server.record(older, "json")).toMatch(/"supersededElsewhere": \{[^}]*"author": "key-/);

  await open(ana, NEW);
  await group(ana, "Replaces").getByText("Billing database · Superseded").waitFor();
  await press(details(ana), "Reject");
  await expect.poll(status).toBe("proposed");
  await press(details(ana), "Restore");
  await expect.poll(status).toBe("superseded");
  await press(details(ana).getByRole("listitem").filter({ hasText: "as the successor of" }), "Undo");
  await expect.poll(status).toBe("proposed");

  // A decision that is only proposed supersedes another if its editor insists.
  await press(details(ana).getByRole("listitem").filter({ hasText: "accepted this" }), "Undo");
  await startLink(ana, "supersedes", `/d/${older.id}/decision`);
  await ana.getByLabel("Supersede it without waiting").check();
  await confirm(ana, "Supersede");
  await expect.poll(status).toBe("superseded");
});
