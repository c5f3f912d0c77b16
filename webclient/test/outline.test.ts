import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { join, openTab, violations } from "./harness";
import { arguedRoom, details } from "./panels";
import { longMeeting } from "./scribe";

function current(page: Page) {
  return page
    .getByRole("tree")
    .evaluate((tree) => document.getElementById(tree.getAttribute("aria-activedescendant")!)!.textContent);
}

test("the outline nests options, reasons and the decision under their question, and works by keyboard", async () => {
  const { room } = await arguedRoom();
  const page = await join(room.links.view, "Ana");
  await openTab(page, "Outline");
  await page.getByRole("treeitem", { level: 1, name: /Which database.*Question Noor/ }).waitFor();
  await page.getByRole("treeitem", { level: 2, name: /Postgres gives.*Option Omar/ }).waitFor();
  await page.getByRole("treeitem", { level: 3, name: /Auditors.*For Noor/ }).waitFor();
  await page.getByRole("treeitem", { level: 3, name: /load test.*Against · Evidence Omar/ }).waitFor();
  await page.getByRole("treeitem", { level: 2, name: /We move.*Decision Noor Proposed/ }).waitFor();
  expect(await violations(page)).toEqual([]);

  await page.getByRole("tree").press("ArrowLeft");
  await expect.poll(() => page.getByRole("treeitem").count()).toBe(1);
  for (const key of ["ArrowRight", "ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
  expect(await current(page)).toContain("Auditors");
  await page.keyboard.press("Enter");
  await details(page)
    .getByRole("heading", { name: /Auditors/ })
    .waitFor();
  // A viewer reads, and reviews nothing.
  expect(await page.getByRole("button", { name: /^(Confirm|Reject|Add)$/ }).count()).toBe(0);
  for (const key of ["Escape", "Home"]) await page.keyboard.press(key);
  await expect.poll(() => current(page)).toContain("Which database");
});

test("a long outline holds only the lines in view, and finds the rest", async () => {
  const { room } = await arguedRoom(longMeeting(700));
  const page = await join(room.links.edit, "Ana");
  await page.getByText("Graph v700").waitFor();
  await openTab(page, "Outline");
  await page.getByRole("tree").press("End");
  await page.getByRole("treeitem", { name: /March \(99\)/ }).waitFor();
  expect(await page.getByRole("treeitem").count()).toBeLessThan(100);
  await page
    .getByRole("searchbox", { name: "Find in the outline" })
    .fill("AUDITORS ask for point-in-time recovery (42)");
  await expect
    .poll(() => page.getByRole("treeitem").locator("p > bdi:only-child").allTextContents())
    .toEqual([
      "Which database should hold the billing data? (42)",
      "Postgres gives us real transactions (42)",
      "Auditors ask for point-in-time recovery (42)",
      "backups (42)",
    ]);
});
