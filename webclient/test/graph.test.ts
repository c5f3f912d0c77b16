import type { Locator, Page } from "playwright-core";
import { expect, test } from "vitest";
import { join, message, openTab, PHONE, violations } from "./harness";
import { arguedRoom, card, details, graph, middle, places, press } from "./panels";
import { DEBATE, longMeeting, type Point } from "./scribe";

const ids = (locator: Locator) => locator.evaluateAll((all) => all.map((one) => one.dataset.item).sort());
const lit = (page: Page) => ids(graph(page).locator("[data-item][data-lit]:not([data-type=Person])"));
const scale = async (page: Page) => parseInt((await page.getByText(/^\d+%$/).textContent())!);

async function dragBy(page: Page, [x, y]: [number, number], dx: number, dy: number) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + dx, y + dy, { steps: 3 });
  await page.mouse.up();
}

async function inView(page: Page, id: string) {
  if ((await card(page, id).count()) === 0) return false;
  const [[x, y], view] = [await middle(card(page, id)), (await graph(page).boundingBox())!];
  return x > view.x && x < view.x + view.width && y > view.y && y < view.y + view.height;
}

test("cards show whole labels as text, inside outlines that never overlap, and types differ by more than colour", async () => {
  const hostile = [
    `<img src=x onerror="alert(1)"></text></svg><script>alert(2)</script> &amp;`,
    "W".repeat(150),
    "我们应该在星期五发布，除非测试失败。".repeat(3),
    "يجب أن ننشر يوم الجمعة إلا إذا فشلت الاختبارات",
  ].map((name, n): Point => ({ id: `odd${n}`, by: "<b>Zed</b> with a very long name indeed", type: "Claim", name }));
  const { room } = await arguedRoom([...DEBATE, ...hostile]);
  const page = await join(room.links.edit, "Ana");
  await card(page, "odd3").waitFor();
  await graph(page).getByRole("button", { name: "Omar", exact: true }).waitFor();
  await press(page, "Legend");
  await page.getByRole("checkbox", { name: "proposed by" }).check();
  expect(await violations(page)).toEqual([]);

  for (const { id, name } of [...DEBATE, ...hostile])
    expect(await card(page, id).locator(".graph-name").textContent()).toBe(name);
  const faults = await graph(page)
    .getByRole("button")
    .evaluateAll((cards) => {
      const box = (card: Element, part: string) => card.querySelector(part)!.getBoundingClientRect();
      return cards
        .filter((card) => {
          const [shape, text] = [box(card, ".graph-shape"), box(card, ".graph-name")];
          const touches = (other: DOMRect) =>
            other.left < shape.right &&
            shape.left < other.right &&
            other.top < shape.bottom &&
            shape.top < other.bottom;
          return (
            text.left < shape.left ||
            text.right > shape.right ||
            text.bottom > shape.bottom ||
            cards.some((other) => other !== card && touches(box(other, ".graph-shape")))
          );
        })
        .map((card) => card.textContent);
    });
  expect(faults).toEqual([]);

  // In the legend the samples stand at the same spot, so equal path data would mean an equal look.
  const distinct = (selector: string) =>
    page
      .getByRole("dialog")
      .locator(selector)
      .evaluateAll((all) => new Set(all.map((one) => one.getAttribute("d"))).size);
  for (const part of [".graph-head", ".graph-shape", ".graph-glyph"]) expect(await distinct(part), part).toBe(6);
  for (const label of ["supports", "contradicts", "elaborates", "answers", "resolves"])
    await graph(page).getByText(label, { exact: true }).first().waitFor();
});

test("old cards stay put through growth, a replaced reading and a reload, and a drag is private and lasts", async () => {
  const { room, scribe } = await arguedRoom([]);
  const [ana, ben] = [await join(room.links.edit, "Ana"), await join(room.links.edit, "Ben")];
  await ana.getByText("The argument will take shape here").waitFor();
  scribe.argue(DEBATE.slice(0, 3));
  for (const page of [ana, ben]) await card(page, "sqlite").waitFor();
  const early = await places(ana);

  const draft: Point = { id: "draft", by: "Pia", type: "Claim", name: "Nobody here has run a replica" };
  const [said] = scribe.argue([draft], "provisional");
  await card(ana, "draft").and(ana.locator("[data-provisional]")).waitFor();
  await expect
    .poll(() => card(ana, "draft").evaluate((one) => Number(getComputedStyle(one).opacity)))
    .toBeLessThan(0.7);
  const provisional = (await places(ana)).draft;
  scribe.read(said!, { ...draft, id: "final", name: "has run a replica" });
  await card(ana, "draft").waitFor({ state: "detached" });
  scribe.argue(DEBATE.slice(3));
  for (const page of [ana, ben]) await card(page, "decision").waitFor();
  expect(await places(ana)).toMatchObject({ ...early, final: provisional });

  await press(ana, "Fit to screen");
  const [before, bens] = [await places(ana), await places(ben)];
  await dragBy(ana, await middle(card(ana, "question")), -30, 170);
  const after = await places(ana);
  expect(after.question).not.toBe(before.question);
  expect({ ...after, question: "" }).toEqual({ ...before, question: "" });
  expect(await details(ana).count()).toBe(0);
  await ana.reload();
  await expect.poll(() => places(ana)).toEqual(after);

  // Ana's pointer is on her copy of the card, and Ben sees it on his.
  await press(ben, "Fit to screen");
  await press(ana, "Fit to screen");
  await card(ana, "question").hover();
  const pointer = graph(ben).locator("[data-cursor]", { hasText: "Ana" });
  const [x, y] = await middle(card(ben, "question"));
  await expect
    .poll(async () => pointer.boundingBox().then((box) => Math.hypot(box!.x - x, box!.y - y)))
    .toBeLessThan(12);
  expect(await places(ben)).toEqual(bens);
  await ana.getByRole("banner").hover();
  await pointer.waitFor({ state: "detached" });
});

test("hover shows neighbours, filters hide cards, and items and messages lead to each other", async () => {
  const { room } = await arguedRoom();
  const page = await join(room.links.edit, "Ana");
  await card(page, "decision").waitFor();
  await press(page, "Fit to screen");
  expect(await graph(page).locator("[data-type=PROPOSED_BY]").count()).toBe(0);
  await card(page, "postgres").hover();
  await expect.poll(() => lit(page)).toEqual(["audit", "postgres", "question"]);
  expect(await graph(page).locator("[data-type=PROPOSED_BY] > .graph-line").count()).toBe(1);

  await press(page, "People");
  await page.getByRole("checkbox", { name: "Omar" }).check();
  await page.keyboard.press("Escape");
  await press(page, "Legend");
  await page.getByRole("checkbox", { name: "Person" }).uncheck();
  await page.keyboard.press("Escape");
  await expect.poll(() => ids(graph(page).getByRole("button"))).toEqual(["load", "postgres"]);
  await press(page, /Show all$/);

  await message(page, "load test").getByText("load test").click();
  await expect.poll(() => ids(graph(page).locator("[data-item][data-marked]"))).toEqual(["load"]);
  await card(page, "sqlite").click();
  await details(page).getByRole("blockquote").getByText("SQLite is enough").waitFor();
  expect(await violations(page)).toEqual([]);
  await press(details(page), "Show turn 3 in the chat");
  await message(page, "SQLite is enough").and(page.locator("[aria-current=true]")).waitFor();
});

test("the keyboard reaches, opens and moves cards, and zooms", async () => {
  const { room } = await arguedRoom();
  const page = await join(room.links.edit, "Ana");
  await card(page, "decision").waitFor();
  const focused = () => page.evaluate(() => (document.activeElement as HTMLElement).dataset.item);
  await page.getByRole("button", { name: "Add", exact: true }).focus();
  await page.keyboard.press("Tab");
  expect(await focused()).toBeDefined();
  await card(page, "postgres").focus();
  await page.keyboard.press("ArrowLeft");
  expect(await focused()).toBe("question");
  await page.keyboard.press("Enter");
  await details(page).getByRole("heading", { name: DEBATE[0]!.name }).waitFor();
  await page.keyboard.press("Escape");
  await expect.poll(focused).toBe("question");

  const [before, zoom] = [await places(page), await scale(page)];
  await page.keyboard.press("Shift+ArrowLeft");
  expect((await places(page)).question).not.toBe(before.question);
  await page.keyboard.press("+");
  await expect.poll(() => scale(page)).toBeGreaterThan(zoom);
});

test("a large graph draws only what is in view, follows growth until it is moved, and is named from afar", async () => {
  const { room, scribe } = await arguedRoom(longMeeting(700));
  const page = await join(room.links.edit, "Ana");
  await expect.poll(() => inView(page, "decision99")).toBe(true);
  expect(await graph(page).getByRole("button").count()).toBeLessThan(320);
  scribe.argue([
    { id: "back", by: "Pia", type: "Claim", name: "To go back to the start", edges: [["SUPPORTS", "sqlite0"]] },
  ]);
  await expect.poll(() => inView(page, "back")).toBe(true);
  expect(await inView(page, "sqlite0")).toBe(true);

  await page.mouse.move(...(await middle(graph(page))));
  await page.mouse.wheel(0, -40);
  await page.getByRole("button", { name: "Follow new cards", pressed: false }).waitFor();
  scribe.argue([{ id: "on", by: "Pia", type: "Claim", name: "And on to the end", edges: [["SUPPORTS", "sqlite99"]] }]);
  await page.getByText("Graph v702").waitFor();
  expect(await inView(page, "back")).toBe(true);

  await press(page, "Fit to screen");
  const headline = graph(page).locator("[data-headline]").first();
  const id = (await headline.getAttribute("data-headline"))!;
  await headline.click();
  await expect.poll(() => inView(page, id)).toBe(true);
  await expect.poll(() => scale(page)).toBeGreaterThan(70);
});

test("on a phone, in Spanish and in the dark, fingers pan and pinch and a tap opens a card", async () => {
  const { room } = await arguedRoom();
  const page = await join(room.links.edit, "Ana", { ...PHONE, locale: "es", colorScheme: "dark" });
  await openTab(page, "Grafo");
  await card(page, "decision").waitFor();
  const session = await page.context().newCDPSession(page);
  async function swipe(...steps: [number, number][][]) {
    for (const [n, fingers] of steps.entries()) {
      await session.send("Input.dispatchTouchEvent", {
        type: n ? "touchMove" : "touchStart",
        touchPoints: fingers.map(([x, y]) => ({ x, y })),
      });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  const [[x, y], before, zoom] = [await middle(card(page, "decision")), await places(page), await scale(page)];
  await swipe([[x, y]], [[x, y - 30]], [[x, y - 60]]);
  await expect.poll(async () => (await middle(card(page, "decision")))[1]).toBeCloseTo(y - 60, -1);
  expect(await places(page)).toEqual(before);
  await swipe(
    [
      [x - 40, y - 60],
      [x + 40, y - 60],
    ],
    [
      [x - 70, y - 60],
      [x + 70, y - 60],
    ],
  );
  await expect.poll(() => scale(page)).toBeGreaterThan(zoom * 1.3);

  await card(page, "decision").tap();
  await details(page).getByRole("button", { name: "Aceptar" }).waitFor();
  await expect
    .poll(async () => (await middle(card(page, "decision")))[1])
    .toBeLessThan((await details(page).boundingBox())!.y);
  expect(await violations(page)).toEqual([]);
});
