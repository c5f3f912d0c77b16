import { ImmutableString } from "@automerge/automerge-repo";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { connection, doubleClick, join, openLine, openTab, violations } from "./harness";
import { arguedRoom, card, details, press } from "./panels";
import { DEBATE } from "./scribe";

const dialog = (page: Page) => page.getByRole("dialog");

async function open(page: Page, name: string) {
  await page
    .getByRole("treeitem", { name })
    .first()
    .click({ position: { x: 120, y: 20 } });
  await details(page).getByRole("heading", { name }).waitFor();
}

async function more(page: Page, name: string) {
  await press(details(page), "More reviews");
  await page.getByRole("menuitem", { name }).click();
}

async function submit(page: Page, name: string) {
  await press(dialog(page), name);
  await dialog(page).waitFor({ state: "detached" });
}

test("every review works offline, and two people's reviews converge", async () => {
  const { server, room } = await arguedRoom();
  const line = await openLine(server);
  const [ana, ben] = [await join(line.to(room.links.edit), "Ana"), await join(room.links.edit, "Ben")];
  for (const page of [ana, ben]) {
    await card(page, "decision").waitFor();
    await openTab(page, "Outline");
  }
  line.cut();
  await connection(ana, "Offline");

  await open(ana, "Postgres gives");
  await doubleClick(details(ana).getByRole("button", { name: "Confirm" }));
  await doubleClick(details(ana).getByRole("button", { name: "Reword" }));
  await dialog(ana).getByLabel("Wording").fill("Postgres has");
  // Safari marks the Enter that ends an input method's composition only by this key code.
  await dialog(ana).getByLabel("Wording").dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await dialog(ana).getByLabel("Wording").fill("Postgres has <b>real</b> transactions");
  await submit(ana, "Reword");
  await open(ana, "Auditors");
  await more(ana, "Change type");
  await dialog(ana).getByLabel("Type").selectOption("Evidence");
  await submit(ana, "Change type");
  await open(ana, "backups");
  await more(ana, "Merge");
  await dialog(ana).getByLabel("Find a card").fill("auditors");
  await dialog(ana).getByRole("radio").check();
  expect(await violations(ana)).toEqual([]);
  await submit(ana, "Merge");
  await details(ana).getByRole("heading", { name: "Auditors" }).waitFor();
  await more(ana, "Link");
  const relation = dialog(ana).getByLabel("Relation");
  expect(await relation.getByRole("option").allTextContents()).not.toContain("resolves");
  await relation.selectOption("answers");
  await expect
    .poll(() => dialog(ana).getByRole("radiogroup").locator("bdi").allTextContents())
    .toEqual([DEBATE[0]!.name]);
  await press(dialog(ana), "Cancel");
  await open(ana, "load test");
  await doubleClick(details(ana).getByRole("button", { name: "Reject" }));
  await press(ana, "Add");
  await dialog(ana).getByLabel("Wording").fill("We try a managed service first");
  await dialog(ana).getByLabel("Type").selectOption("Decision");
  await submit(ana, "Add");
  await details(ana).getByRole("heading", { name: "managed service" }).waitFor();
  await more(ana, "Link");
  await dialog(ana).getByLabel("Relation").selectOption("supported by");
  await dialog(ana).getByRole("radio", { name: "Auditors" }).check();
  await submit(ana, "Link");
  await open(ana, "We move billing");
  await press(details(ana), "Object");
  await dialog(ana).getByLabel("Reason").fill("   ");
  await press(dialog(ana), "Object");
  await dialog(ana).getByRole("alert").getByText("Write a few words").waitFor();
  await dialog(ana).getByLabel("Reason").fill("March is the audit.");
  await submit(ana, "Object");

  await open(ben, "We move billing");
  await press(details(ben), "Accept");
  await details(ben).getByText("Accepted by Ben").waitFor();
  line.mend();
  for (const page of [ana, ben]) {
    await details(page).getByText("Objection from Ana After acceptance").waitFor();
    await details(page).getByText("Accepted by Ben").waitFor();
  }
  expect(await violations(ben)).toEqual([]);
  const undoAcceptance = (page: Page) =>
    details(page).getByRole("listitem").filter({ hasText: "Ben accepted" }).getByRole("button");
  expect([await undoAcceptance(ana).count(), await undoAcceptance(ben).count()]).toEqual([0, 1]);

  await more(ben, "Supersede");
  await dialog(ben).getByRole("radio", { name: "managed service" }).check();
  await submit(ben, "Supersede");
  await press(ben, "Reviews");
  await press(dialog(ben).getByRole("listitem").filter({ hasText: "Ana rejected" }), "Undo");
  await dialog(ben).getByText("Undone by Ben").waitFor();
  await dialog(ben)
    .getByText(/reworded Postgres gives us real transactions to Postgres has/)
    .waitFor();
  await dialog(ben).getByText("March is the audit.").waitFor();
  expect(await violations(ben)).toEqual([]);
  await ben.keyboard.press("Escape");

  const saved = async () =>
    (await server.exported(room)).nodes
      .filter(({ type }) => type !== "Person")
      .map(({ type, status, name }) => `${type} ${status} ${name}`);
  await expect
    .poll(saved)
    .toEqual([
      "Question proposed Which database should hold the billing data?",
      "Claim confirmed Postgres has <b>real</b> transactions",
      "Claim proposed SQLite is enough for two more years",
      "Evidence proposed The load test locked the file at 40 writes a second",
      expect.stringMatching(/^Evidence \w+ Auditors/),
      "Decision superseded We move billing to Postgres in March",
      expect.stringMatching(/^Decision \w+ We try a managed service first/),
    ]);
  const { nodes, edges } = await server.exported(room);
  expect(edges).toContainEqual(
    expect.objectContaining({
      type: "SUPPORTS",
      from: "audit",
      to: nodes.find(({ name }) => name.includes("managed"))!.id,
    }),
  );
  await expect
    .poll(() => ana.getByRole("treeitem").allTextContents())
    .toEqual(await ben.getByRole("treeitem").allTextContents());
});

test("words being typed about a provisional card outlive the card", async () => {
  const { room, scribe } = await arguedRoom([]);
  const draft = { id: "draft", by: "Pia", type: "Claim", name: "Nobody here has run a replica" } as const;
  const [said] = scribe.argue([draft], "provisional");
  const page = await join(room.links.edit, "Ana");
  await card(page, "draft").click();
  await press(details(page), "Reword");
  await dialog(page).getByLabel("Wording").fill("We lack experience");
  scribe.read(said!, { ...draft, id: "final", name: "has run a replica" });
  await card(page, "draft").waitFor({ state: "detached" });
  await press(dialog(page), "Reword");
  await dialog(page).getByRole("alert").getByText("changed or removed").waitFor();
  expect(await dialog(page).getByLabel("Wording").inputValue()).toBe("We lack experience");
});

test("an objection being typed follows its decision into a merge", async () => {
  const twin = { id: "twin", by: "Pia", type: "Decision", name: "Billing goes to Postgres" } as const;
  const { room, scribe } = await arguedRoom([...DEBATE, twin]);
  const page = await join(room.links.edit, "Ana");
  await openTab(page, "Outline");
  await open(page, twin.name);
  await press(details(page), "Object");
  await dialog(page).getByLabel("Reason").fill("March is the audit.");
  const merge = { author: "Pia", clock: Date.now(), sentAt: 0, action: "merge", item: "twin", into: "decision" };
  scribe.change((doc) => doc.reviews.push(new ImmutableString(JSON.stringify(merge))));
  await dialog(page).getByText("just merged or reworded").waitFor();
  await submit(page, "Object");
  await details(page).getByRole("heading", { name: "We move billing" }).waitFor();
  await details(page).getByText("March is the audit.").first().waitFor();
});

test("an edge can be retyped and rejected, and the rejection undone", async () => {
  const { room } = await arguedRoom();
  const page = await join(room.links.edit, "Ana");
  await card(page, "decision").waitFor();
  await press(page, "Fit to screen");
  const edge = page.locator("[data-edge=load-sqlite]");
  await edge.getByText("contradicts").click();
  await press(details(page), "Change type");
  await dialog(page).getByLabel("Type").selectOption("elaborates");
  await submit(page, "Change type");
  await edge.getByText("elaborates").waitFor();
  await press(details(page), "Reject");
  await expect.poll(() => edge.count()).toBe(0);
  await press(details(page).getByRole("listitem").filter({ hasText: "Ana rejected this" }), "Undo");
  await edge.getByText("elaborates").waitFor();
});

test("details show what a second look reworded, ended and set aside, and an editor can ask for another", async () => {
  const { room, scribe } = await arguedRoom([]);
  const messages = scribe.argue(DEBATE);
  const page = await join(room.links.edit, "Ana");
  await openTab(page, "Record");
  await press(page, "Read again now");
  await page.getByRole("status").getByText("Asked.").waitFor();

  const cite = (at: number) => ({ message: messages[at], quote: DEBATE[at]!.name });
  const node = (at: number) => ({ id: DEBATE[at]!.id, type: DEBATE[at]!.type, name: DEBATE[at]!.name, ...cite(at) });
  const look = {
    extractor: "test",
    kind: "model-look",
    clock: Date.now() + 1000,
    messages,
    nodes: [node(0), node(2), { ...node(3), name: "SQLite locks under load", reworded: true }],
    edges: [
      { id: "load-sqlite", type: "CONTRADICTS", from: "load", to: "sqlite", ...cite(3), ended: true, endedBy: cite(6) },
    ],
  };
  scribe.change((doc) => doc.readings.push(new ImmutableString(JSON.stringify(look))));
  await page.getByRole("button", { name: "Read again now" }).waitFor({ state: "detached" });
  await press(page, "Other formats");
  await page.getByRole("menuitem", { name: "MADR, once there is a decision", disabled: true }).waitFor();
  await page.keyboard.press("Escape");

  await openTab(page, "Outline");
  await open(page, "SQLite locks under load");
  await details(page).getByText("Reworded by a machine").waitFor();
  await details(page).getByRole("blockquote").getByText(DEBATE[3]!.name).waitFor();
  await press(details(page), "Review the relation: contradicts");
  await details(page).getByRole("heading", { name: "No longer stands" }).waitFor();
  await details(page).getByRole("blockquote").getByText(DEBATE[6]!.name).waitFor();
  expect(await violations(page)).toEqual([]);
});
