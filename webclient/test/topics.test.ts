import { ImmutableString } from "@automerge/automerge-repo";
import { expect, test } from "vitest";
import { join, openTab, violations } from "./harness";
import { arguedRoom, card, details, graph, press } from "./panels";
import { longMeeting, type Point } from "./scribe";

test("a long meeting opens on its topics and outcomes, and what is set aside is one switch away", async () => {
  const { room, scribe, server } = await arguedRoom([]);
  const lunch: Point = { id: "lunch", by: "Pia", type: "Claim", name: "Lunch is here" };
  const points = longMeeting(42);
  const messages = scribe.argue([...points, lunch]);
  const cite = (at: number) => ({ message: messages[at], quote: points[at]!.name });
  const look = {
    extractor: "test",
    kind: "model-look",
    clock: Date.now() + 1000,
    messages,
    nodes: points.map(({ id, type, name }, at) => ({ id, type, name, ...cite(at) })),
    edges: points.flatMap(({ id, edges = [] }, at) =>
      edges.map(([type, to]) => ({ id: `${id}-${to}`, type, from: id, to, ended: id !== "load0", ...cite(at) })),
    ),
    topics: [0, 21].map((at) => ({ title: at ? "Archive" : "Billing", message: messages[at] })),
    actions: [{ id: "task", text: "Book the audit", ownerMember: "Noor", due: "Friday", sources: [cite(4)] }],
    suggestions: [{ kind: "decision", text: "Keep the backups", confidence: 0.4, sources: [cite(5)] }],
  };
  scribe.change((doc) => void doc.readings.push(new ImmutableString(JSON.stringify(look))));

  const page = await join(room.links.edit, "Ana");
  const billing = page.getByRole("region", { name: "Topics" }).getByRole("article").first();
  await billing.getByRole("button", { name: /Decided\? Keep the backups/ }).waitFor();
  expect(await billing.getByRole("button", { name: /load test/ }).allTextContents()).toEqual([points[3]!.name]);
  expect(await violations(page)).toEqual([]);
  await billing.getByRole("checkbox", { name: "Done: Book the audit" }).click();
  await expect.poll(() => server.record(room)).toContain("Noor: Book the audit † (due: Friday) *(done)*");

  await press(page, /Archive.*cards/);
  await card(page, "decision5").waitFor();
  expect([await card(page, "decision0").count(), await card(page, "lunch").count()]).toEqual([0, 0]);
  expect(await graph(page).locator("[data-edge=load4-sqlite4][data-ended]").count()).toBeGreaterThan(0);
  await press(page, "Set aside (1)");
  await card(page, "lunch").waitFor();
  await press(page, /Topics/);
  await billing.getByRole("button", { name: /We move.*\(0\)/ }).click();
  await card(page, "decision0").waitFor();
  await details(page).press("Escape");

  await openTab(page, "Outline");
  await page.getByRole("treeitem", { level: 1, name: /Archive Turns 22–43/ }).waitFor();
  await page.getByRole("treeitem", { level: 2, name: /Book the audit.*Noor/ }).waitFor();
  expect(await page.getByRole("treeitem", { name: /Lunch|Auditors.*\(4\)/ }).count()).toBe(0);
  expect(await violations(page)).toEqual([]);
  await page.getByRole("searchbox", { name: "Find in the outline" }).fill("omar transactions (4)");
  await page.getByRole("treeitem", { name: /Auditors.*\(4\)/ }).waitFor();
});
