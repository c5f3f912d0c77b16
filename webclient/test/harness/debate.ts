import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { composer } from "./people";

declare const scheduler: { postTask: (task: () => void, options: { priority: string }) => Promise<void> };

export interface Debate {
  language: string;
  turns: { speaker: string; text: string }[];
}

export function readDebate(path: string): Debate {
  return JSON.parse(readFileSync(path, "utf8")) as Debate;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

export interface Timing {
  /** Until the sender's screen shows the message, in ms. */
  shown: number;
  /** Until each screen shows it as read, which happens in the same render as its change to the graph. */
  read: number[];
}

/** Runs in the page: when the chat's last row holds a text, and perhaps its reading, and that has been painted. */
function whenPainted({ text, read }: { text: string; read: boolean }): { at: Promise<number> } {
  const holds = (): boolean => {
    const row = [...document.querySelectorAll("[role=log] article")].at(-1);
    const state = row?.querySelector<HTMLElement>("[data-state]")?.dataset.state ?? "";
    const shown = row?.querySelector("[dir=auto]");
    // A message with markdown is not one paragraph, and shows without its markers.
    const letters = (words: string): string => words.replace(/```\w*|\P{L}/gu, "");
    const same = shown?.matches("p")
      ? shown.textContent === text
      : !!shown && letters(shown.textContent) === letters(text);
    return same && (!read || ["read", "failed"].includes(state));
  };
  const at = new Promise<number>((resolve) => {
    const observer = new MutationObserver(() => {
      if (!holds()) return;
      observer.disconnect();
      // This runs straight after the frame, where a timer would wait behind whatever has arrived meanwhile.
      requestAnimationFrame(() => void scheduler.postTask(() => resolve(Date.now()), { priority: "user-blocking" }));
    });
    observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-state"] });
  });
  return { at };
}

/** Sends a message and times it from the press of Enter, by the pages' own clocks. */
export async function timeMessage(sender: Page, screens: Page[], text: string): Promise<Timing> {
  await composer(sender).fill(text);
  const pressed = await sender.evaluateHandle(() => ({
    at: new Promise<number>((resolve) =>
      // The time counts from the press itself, which may have had to wait for the page.
      addEventListener("keydown", ({ timeStamp }) => resolve(Date.now() - (performance.now() - timeStamp)), {
        once: true,
        capture: true,
      }),
    ),
  }));
  const watches = await Promise.all([
    sender.evaluateHandle(whenPainted, { text, read: false }),
    ...screens.map((page) => page.evaluateHandle(whenPainted, { text, read: true })),
  ]);
  const times = Promise.all([pressed, ...watches].map((watch) => watch.evaluate(({ at }) => at)));
  await sender.keyboard.press("Enter");
  const [start = NaN, shown = NaN, ...read] = await times;
  return { shown: shown - start, read: read.map((at) => at - start) };
}
