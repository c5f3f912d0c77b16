import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { ImmutableString } from "@automerge/automerge-repo";
import type { Locator, Page } from "playwright-core";
import { expect, inject, test } from "vitest";
import {
  composer,
  confirm,
  inView,
  join,
  message,
  newTab,
  openLine,
  openTab,
  PHONE,
  reached,
  say,
  startServer,
  violations,
} from "./harness";
import { arguedRoom, card, details, press } from "./panels";
import { DEBATE } from "./scribe";

const preview = (page: Page) => page.getByRole("region", { name: /Preview of the record|Vista previa/ });
const inbox = (page: Page) => page.getByRole("tabpanel", { name: "Inbox" });
const topDialog = (page: Page) => page.getByRole("dialog").last();

/** Types where the focus is, so that it saves no click that a person would need. */
async function type(page: Page, text: string, key = "Enter"): Promise<void> {
  await page.keyboard.insertText(text);
  await page.keyboard.press(key);
}

async function mark(page: Page, row: Locator, kind: string): Promise<void> {
  await row.hover();
  await press(row, "More actions");
  await page.getByRole("menuitem", { name: kind }).click();
  await row.getByText(kind, { exact: true }).waitFor();
}

test("four people, coming and going, get from a question to an ADR in under 15 clicks of the facilitator's", async () => {
  const server = await startServer();
  const ana = await newTab({ permissions: ["clipboard-read", "clipboard-write"] });
  let clicks = 0;
  await ana.exposeFunction("countClick", () => clicks++);
  await ana.addInitScript("addEventListener('pointerdown', () => countClick(), true)");
  const leave = (page: Page) => page.goto("about:blank");
  async function command(text: string): Promise<void> {
    await type(ana, text);
    await expect.poll(() => composer(ana).inputValue()).toBe("");
  }

  await ana.goto(`${server.url}/#key=${server.key}`);
  await ana.getByLabel("What are you deciding?").click();
  await type(ana, "Session storage");
  await ana.getByLabel("Your name").waitFor();
  await type(ana, "Ana");
  await composer(ana).waitFor();
  await command("/ask Where should sessions live?");
  await message(ana, "Where should").getByText("Question", { exact: true }).waitFor();
  await press(ana, "Invite");
  const field = ana.getByRole("textbox", { name: "Edit link" });
  await expect.poll(() => field.inputValue()).toContain("#token=");
  const link = await field.inputValue();
  await topDialog(ana).getByRole("button", { name: /Copy/ }).first().click();
  await ana.keyboard.press("Escape");
  const address = ana.url();
  const room = { id: new URL(link).pathname.slice("/r/".length) };
  const saved = (text: string) => expect.poll(() => server.record(room)).toContain(text);
  await saved("Where should sessions live? ✓");
  await leave(ana);

  const ben = await join(link, "Ben");
  await say(ben, "/option Keep sessions in Postgres");
  await say(ben, "/reason We already run it behind `pgbouncer`");
  await saved("`pgbouncer` ✓");
  await leave(ben);
  const line = await openLine(server);
  const caro = await join(line.to(link), "Caro", { ...PHONE, locale: "es-ES" });
  await say(caro, "/option Keep sessions in Redis");
  await saved("Redis ✓");
  await leave(caro);
  const dani = await join(link, "Dani");
  await say(dani, "One more system means one more pager");
  await reached(dani, "pager", "read");
  await leave(dani);

  await ana.goto(address);
  await ana.getByRole("group", { name: "While you were away" }).getByText("4 unread").waitFor();
  await mark(ana, message(ana, "pager"), "Objection");
  await composer(ana).click();
  await ana.keyboard.type("/");
  await ana.getByRole("option", { name: "/decide" }).waitFor();
  expect(await violations(ana)).toEqual([]);
  await type(ana, "d");
  await command("Store sessions in Postgres");
  await type(ana, "/action @da", "Tab");
  await command("2027-03-05 Write the migration");
  await command("@Caro, is this fine by you?");
  await openTab(ana, "Record");
  await press(preview(ana), "Context and consequences");
  await type(ana, "Cookies have outgrown 4 kB.", "Tab");
  await type(ana, "Each request reads one more row.", "Tab");
  await ana.keyboard.insertText("At 10,000 logins an hour.");
  await confirm(ana, "Save");
  await preview(ana).getByText("Cookies have outgrown").waitFor();
  await press(preview(ana), "Ask for sign-off");
  expect(await violations(ana)).toEqual([]);
  await confirm(ana, "Ask");
  await press(preview(ana), "Agree");
  await ana.getByRole("button", { name: /Waiting for Ben, Caro, and Dani/ }).waitFor();
  await saved("Ana agrees");

  await dani.goto(server.url);
  await dani.getByRole("link", { name: /Awaiting sign-off.*1 to sign off · 1 action.*3 unread/ }).waitFor();
  await dani.getByRole("link", { name: /Session storage/ }).click();
  await dani.getByRole("group", { name: "While you were away" }).getByText("Store sessions in Postgres").waitFor();
  await expect.poll(() => dani.title()).toBe("(2) Session storage · Synapse");
  await openTab(dani, "Inbox");
  expect(await violations(dani)).toEqual([]);
  await press(inbox(dani), "Block");
  await type(dani, "Nobody has measured the writes", "Tab");
  await confirm(dani, "Block");

  await caro.goto(line.to(address));
  await openTab(caro, "Avisos");
  await caro.getByRole("heading", { name: "Ana te mencionó" }).waitFor();
  line.cut();
  await caro.getByRole("banner").getByText("Sin conexión").waitFor();
  await press(caro, "Discrepo, pero me comprometo");
  await openTab(caro, "Acta");
  await preview(caro).getByText("Caro disagrees, but commits").waitFor();
  await preview(caro).getByRole("button", { name: "Corregir: Keep sessions in Redis" }).first().tap();
  await caro.getByRole("menuitem", { name: "Reformular" }).waitFor();
  expect(await violations(caro)).toEqual([]);
  line.mend();
  await ben.goto(address);
  await ben.getByRole("button", { name: /Blocked by Dani/ }).click();
  await press(details(ben), "Agree");
  await ana.getByRole("button", { name: /Blocked by Dani$/ }).waitFor();
  await press(inbox(dani), "Abstain");
  await inbox(dani).getByRole("checkbox").click();
  await expect.poll(() => dani.title()).toBe("Session storage · Synapse");
  await saved("**Accepted**");

  await press(ana, "Close the room");
  await topDialog(ana).getByRole("heading", { name: "No decision waits for anyone" }).waitFor();
  await confirm(ana, "Close the room");
  await saved("Closed by");
  const folder = joinPath(server.folder, "decisions");
  execFileSync(inject("binary"), ["export", link, "-f", "madr", "-o", folder], { env: {} });
  const files = readdirSync(folder).filter((name) => /^\d/.test(name));
  expect(files).toHaveLength(1);
  const adr = readFileSync(joinPath(folder, files[0]!), "utf8");
  expect(adr).toMatch(/status: "?accepted/);
  for (const words of ["Cookies have outgrown", "one more row", "10,000 logins", "Redis", "pager", "pgbouncer", "Caro"])
    expect(adr).toContain(words);
  expect(adr).not.toContain("raised afterwards");
  expect(clicks).toBeLessThan(15);
});

test("the record is corrected on its own lines, and closing lists what is left", async () => {
  const { server, room, scribe } = await arguedRoom([]);
  const said = ["Someone should book the audit", "Maybe we keep the backups", "Is the audit in March"];
  const messages = scribe
    .argue([...DEBATE, ...said.map((name, at) => ({ id: `said${at}`, by: "Noor", type: "Claim" as const, name }))])
    .slice(DEBATE.length);
  const sources = (at: number) => [{ message: messages[at], quote: said[at] }];
  const look = {
    ...{ extractor: "test", kind: "model-look", clock: Date.now() + 1000, messages },
    actions: [{ id: "task", text: "Book the audit", sources: sources(0) }],
    suggestions: [
      { kind: "decision", text: "Keep the backups", confidence: 0.5, sources: sources(1) },
      { kind: "question", text: "The audit's month", confidence: 0.4, sources: sources(2) },
    ],
  };
  scribe.change((doc) => void doc.readings.push(new ImmutableString(JSON.stringify(look))));
  const page = await join(room.links.edit, "Ana");
  const record = () => expect.poll(() => server.record(room));
  const tools = (name: string) =>
    preview(page)
      .getByRole("button", { name: `Correct: ${name}` })
      .first();
  await openTab(page, "Record");
  await preview(page).getByRole("blockquote").getByText(said[1]!).first().waitFor();
  await tools("Postgres gives").hover();
  expect(await violations(page)).toEqual([]);

  await tools("Postgres gives").press("c");
  await record().toContain("real transactions ✓");
  await tools("Postgres gives").press("r");
  await topDialog(page).getByLabel("Wording").fill("Postgres has transactions");
  await page.keyboard.press("Enter");
  await tools("Postgres has").press("m");
  await topDialog(page).getByLabel("From now on").selectOption("SUPPORTS");
  await topDialog(page)
    .getByRole("radio", { name: /^Decision/ })
    .check();
  await confirm(page, "Move");
  const edges = async () =>
    (await server.exported(room)).edges.filter(({ from, type }) => from === "postgres" && type === "SUPPORTS");
  await expect.poll(edges).toMatchObject([{ to: "decision" }]);
  await press(tools("Postgres has").locator(".."), "Remove");
  await record().not.toContain("Postgres has transactions ✓");

  await press(page, "Close the room");
  await topDialog(page).getByRole("heading", { name: "2 suggestions to check" }).waitFor();
  expect(await violations(page)).toEqual([]);
  await topDialog(page).getByRole("heading", { name: "No objection stands" }).waitFor();
  await confirm(page, "Owner and date");
  await topDialog(page).getByLabel("Owner", { exact: true }).selectOption("Omar");
  await topDialog(page).getByLabel("Due date").fill("2027-03-05");
  await confirm(page, "Save");
  await page.getByRole("heading", { name: "No action lacks an owner" }).waitFor();
  await record().toMatch(/Omar: Book the audit.*2027-03-05/);
  await confirm(page, "Cancel");

  // The focus moves on to the next suggestion by itself.
  await preview(page).getByRole("group", { name: "Keep the backups" }).getByRole("button").first().focus();
  await page.keyboard.press("y");
  await preview(page).getByRole("group", { name: "The audit's month" }).locator(":focus").waitFor();
  await page.keyboard.press("n");
  await record().not.toContain("The audit's month");
  await record().toMatch(/### \d\. Keep the backups ✓/);
  await preview(page)
    .getByRole("heading", { name: /Keep the backups/ })
    .waitFor();

  await openTab(page, "Graph");
  await press(page, "Reviews");
  for (const line of [
    /Ana marked Keep the backups as decision/,
    /declined a suggestion from the message of turn/,
    /assigned Book the audit to Omar/,
  ])
    await topDialog(page).getByText(line).waitFor();
});

test("the chat shows code, lists and emphasis but no HTML or image, and a selected part can be marked", async () => {
  const { server, room } = await arguedRoom();
  const page = await join(room.links.edit, "Ana");
  await card(page, "decision").waitFor();
  const kept = "__init__.py <b>b</b> ![a](/icon.svg) [c](javascript:alert(1))";
  await say(page, `Hmm. We need **two** \`replicas\` first. ${kept}\n- one\n- two\n\`\`\`\nSELECT *\n  FROM t\n\`\`\``);
  const row = message(page, "Hmm");
  await row.locator("strong").waitFor();
  expect(await row.locator("li, code").allTextContents()).toEqual(["replicas", "one", "two", "SELECT *\n  FROM t\n"]);
  expect(await row.textContent()).toContain(kept);
  expect(await row.locator("b, img, a").count()).toBe(0);

  await row
    .locator("p[dir=auto]")
    .evaluate(({ childNodes }) => getSelection()!.setBaseAndExtent(childNodes[0]!, 5, childNodes[4]!, 6));
  await row.hover();
  await press(row, "More actions");
  expect(await violations(page)).toEqual([]);
  await page.getByRole("menuitem", { name: "Objection" }).click();
  await expect
    .poll(async () => (await server.exported(room)).nodes.map(({ name }) => name))
    .toContain("We need **two** `replicas` first");

  await row.getByText("Objection", { exact: true }).waitFor();
  await press(row, "More actions");
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await topDialog(page).getByRole("textbox").fill("Hmm, never mind");
  await confirm(page, "Save");
  await message(page, "never mind").waitFor();
  expect(await row.getByText("Objection", { exact: true }).count()).toBe(0);
});

test("someone who is away is notified of a mention, and comes back to the first unread message", async () => {
  const { room, scribe } = await arguedRoom();
  const ben = await newTab();
  await ben.addInitScript(`document.hasFocus = () => false; window.notified = [];
    window.Notification = class { static permission = "granted"; constructor(title, { body }) { notified.push(body) } }`);
  await ben.goto(room.links.edit);
  await ben.getByLabel("Your name").fill("Ben");
  await press(ben, "Join");
  await say(ben, "Back later");
  const ana = await join(room.links.edit, "Ana");
  await message(ana, "Back later").waitFor();
  await say(ana, "Over to you, @Ben");
  await expect.poll(() => ben.evaluate("notified")).toEqual(["Ana mentioned you: Over to you, @Ben"]);
  await openTab(ben, "Inbox");
  await press(inbox(ben), "Mark as read");
  await expect.poll(() => ben.title()).toBe("Which database? · Synapse");

  const address = ben.url();
  await ben.goto("about:blank");
  scribe.argue(
    Array.from({ length: 60 }, (_, at) => ({
      id: `p${at}`,
      by: "Noor",
      type: at === 3 ? "Decision" : "Claim",
      name: `Point ${at}.`,
    })),
  );
  await message(ana, "Point 59.").waitFor();
  await ben.goto(address);
  const divider = ben.getByRole("group", { name: "While you were away" });
  await expect.poll(() => inView(divider.filter({ hasText: /60 unread.*Decision proposed: Point 3\./ }))).toBe(true);
  await press(ben, "Go to the latest");
  await expect.poll(() => inView(message(ben, "Point 59."))).toBe(true);
  await ben.reload();
  await message(ben, "Point 59.").waitFor();
  await ben.goto(new URL(address).origin);
  expect(await ben.getByRole("link", { name: /Under discussion/ }).textContent()).not.toContain("unread");
});
