import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { join, openTab } from "./harness";
import { arguedRoom, graph, press } from "./panels";
import { longMeeting } from "./scribe";

const SECONDS = 3;
const SCREEN = { viewport: { width: 1440, height: 900 }, reducedMotion: "no-preference" } as const;

/** Drags in a figure of eight, or turns the wheel in and out again, by one event a frame. Returns each frame's length in ms. */
function gesture(page: Page, kind: "pan" | "zoom", depth = 0): Promise<number[]> {
  return graph(page).evaluate(
    async (stage, { kind, depth, duration }) => {
      const { x, y, width, height } = stage.getBoundingClientRect();
      const at = (turn: number): MouseEventInit => ({
        bubbles: true,
        cancelable: true,
        view: window,
        clientX: x + (width / 2) * (1 + Math.sin(turn)),
        clientY: y + (height / 2) * (1 + Math.sin(2 * turn)),
      });
      const frames: number[] = [];
      if (kind === "pan") stage.dispatchEvent(new MouseEvent("mousedown", at(0)));
      const start = await new Promise(requestAnimationFrame);
      for (let last = start; last < start + duration;) {
        const now = await new Promise(requestAnimationFrame);
        const [before, turn] = [last, now].map((time) => (2 * Math.PI * (time - start)) / duration) as [number, number];
        if (kind === "pan") stage.dispatchEvent(new MouseEvent("mousemove", at(turn)));
        else
          stage.dispatchEvent(
            new WheelEvent("wheel", { ...at(0), deltaY: (Math.cos(turn) - Math.cos(before)) * depth }),
          );
        frames.push(now - last);
        last = now;
      }
      stage.dispatchEvent(new MouseEvent("mouseup", at(0)));
      return frames;
    },
    { kind, depth, duration: SECONDS * 1000 },
  );
}

/** Resolves once the drawing has stayed the same for longer than the camera waits before it draws a view at rest. */
function viewAtRest(page: Page): Promise<void> {
  return graph(page).evaluate(async (stage) => {
    const drawn = (): string =>
      `${stage.querySelector(".graph-sheet")?.getAttribute("style")} ${stage.querySelector("svg > g")?.getAttribute("transform")}`;
    for (let still = 0, last = ""; still < 30;) {
      await new Promise(requestAnimationFrame);
      still = drawn() === last ? still + 1 : 0;
      last = drawn();
    }
  });
}

test("pan and zoom at 1,000 nodes", async () => {
  const { room } = await arguedRoom(longMeeting(1000));
  const page = await join(room.links.edit, "Ana", SCREEN);
  await page.getByText("Graph v1000").waitFor();
  const rows: Record<string, { "frames a second": number; "longest frame, ms": number }> = {};
  async function steer(button: string, times: number) {
    for (let n = 0; n < times; n++) {
      await press(page, button);
      await viewAtRest(page);
    }
    return page.getByText(/^\d+%$/).textContent();
  }
  function report(name: string, frames: number[]) {
    const rate = (1000 * frames.length) / frames.reduce((sum, frame) => sum + frame);
    rows[name] = { "frames a second": Math.round(rate), "longest frame, ms": Math.round(Math.max(...frames)) };
  }

  const whole = await steer("Fit to screen", 1);
  // d3-zoom doubles the scale for each 500 of the wheel, and the gesture turns it by twice its depth.
  report(
    `zoom from ${whole} (all in view) to 100% and back`,
    await gesture(page, "zoom", 250 * Math.log2(100 / parseInt(whole!))),
  );
  report(`pan at ${await steer("Fit to screen", 1)}`, await gesture(page, "pan"));
  for (const steps of [3, 2, 2]) report(`pan at ${await steer("Zoom in", steps)}`, await gesture(page, "pan"));
  console.table(rows);
  expect(await graph(page).getByRole("button").count()).toBeGreaterThan(10);
});

test("first drawing of 5,000 nodes", async () => {
  const { room } = await arguedRoom(longMeeting(5000));
  const page = await join(room.links.edit, "Ana", { viewport: { width: 700, height: 900 } });
  await page.getByText("v5000").waitFor({ state: "attached" });
  await openTab(page, "Inbox");
  const rows: Record<string, { ms: number }> = {};
  // On a narrow screen the graph is not laid out until its tab is opened.
  for (const [tab, drawn] of Object.entries({
    Graph: "[data-item]",
    Outline: "[role=treeitem]",
    Record: ".record h2",
  })) {
    const ms = await page.getByRole("tab", { name: tab }).evaluate(async (tab: HTMLElement, drawn) => {
      const start = performance.now();
      tab.click();
      while (!document.querySelector(drawn)?.checkVisibility()) await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      return performance.now() - start;
    }, drawn);
    rows[`${tab}, from its tab to the screen`] = { ms: Math.round(ms) };
  }
  console.table(rows);
  expect(await page.locator(".record h3").count()).toBeGreaterThan(2);
});
