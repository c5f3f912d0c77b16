// docs/browser.md describes the method, and the variables that pick the rows, the baseline and the talk.
import { execFileSync, spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { afterAll, describe, expect, inject, test } from "vitest";
import type { NewRoom } from "../src/api";
import { installed, join, newTab, reached, storedKeys } from "./harness";
import { browser } from "./harness/chromium";
import { percentile, timeMessage } from "./harness/debate";
import { runServer, Server } from "./harness/server";
import { openSlowLine } from "./harness/slowLine";
import { LAST_WORDS, savedRoom, turn } from "./harness/talk";

const { SYNAPSE_BENCH_BASELINE: BASELINE, SYNAPSE_BENCH_ROWS: ROWS } = process.env;
const BINARIES = { current: inject("binary"), ...(BASELINE && { baseline: resolve(BASELINE) }) };
const VISITS = 3;
const SENT = 30;
/** The pause between one message's reading and the next message. */
const PAUSE_MS = 200;
const LINE = { bitsPerSecond: 10e6, roundTripMs: 40 };

/** The samples of each figure, by binary. */
const samples = new Map<string, Record<string, number[]>>();

afterAll(() => {
  const summary = (values: number[]): string =>
    values.length < 20
      ? `${Math.round(percentile(values, 0.5))} (of ${values.length})`
      : `p50 ${Math.round(percentile(values, 0.5))}, p95 ${Math.round(percentile(values, 0.95))} (of ${values.length})`;
  for (const [figure, byBinary] of samples) {
    const cells = Object.entries(byBinary).map(([name, values]) => `${name} ${summary(values)}`.padEnd(38));
    console.log(figure.padEnd(68), ...cells);
  }
});

interface Opening {
  /** Until the last message and the composer are painted, in ms. */
  writable: number;
  /** Until the graph, or its list of topics, is painted too. */
  whole: number;
}

/** Runs in the page: joins as soon as it is asked to, and notes when each stage has been painted. */
function watchOpening(lastWords: string): void {
  const painted = (holds: () => unknown): Promise<number> =>
    new Promise((done) => {
      const look = (): void => {
        if (holds()) setTimeout(() => done(performance.now()));
        else requestAnimationFrame(look);
      };
      requestAnimationFrame(look);
    });
  new MutationObserver((_, observer) => {
    const name = document.querySelector<HTMLInputElement>("input[name=name]");
    if (!name) return;
    observer.disconnect();
    name.value = "Visitor";
    name.form?.requestSubmit();
  }).observe(document, { subtree: true, childList: true });
  const writable = painted(() => {
    const row = [...document.querySelectorAll("[role=log] article")].find((row) => row.textContent.includes(lastWords));
    const inView = row?.checkVisibility({ visibilityProperty: true }) && row.getBoundingClientRect().top < innerHeight;
    return inView && document.querySelector("textarea");
  });
  const whole = painted(() => document.querySelector("[data-item], [data-headline], #panel-graph article"));
  const opening = Promise.all([writable, whole]).then(([writable, whole]) => ({
    writable,
    whole: Math.max(writable, whole),
  }));
  Object.assign(window, { opening });
}

async function processes(): Promise<{ id: number; type: string; cpuTime: number }[]> {
  const devtools = await (await browser()).newBrowserCDPSession();
  const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
  await devtools.detach();
  return processInfo;
}

/**
 * Waits until Chromium and the server use less than a tenth of a core for each open screen, and the server runs no job.
 * A screen is never quite still, since its caret blinks.
 */
async function idle(server: Server): Promise<void> {
  const screens = (await browser()).contexts().flatMap((context) => context.pages()).length;
  const interval = 400;
  let before = -Infinity;
  async function used(): Promise<number> {
    const served = Number(/^process_cpu_seconds_total (.+)$/m.exec(await server.metrics())?.[1]);
    const [earlier, now] = [before, (await processes()).reduce((sum, { cpuTime }) => sum + cpuTime, served)];
    before = now;
    if (spawnSync("pgrep", ["-r", "R", "-P", String(server.pid)]).status === 0) return Infinity;
    return Math.abs(now - earlier) / (interval / 1000);
  }
  await expect.poll(used, { interval, timeout: 120_000 }).toBeLessThan(0.1 * screens);
}

/** The resident memory of the largest page's process, which holds its workers too, in MB. */
async function pageMemory(): Promise<number> {
  const pages = (await processes()).filter(({ type }) => type === "renderer").map(({ id }) => id);
  const sizes = execFileSync("ps", ["-o", "rss=", "-p", pages.join()], { encoding: "utf8" });
  return Math.max(...sizes.trim().split(/\s+/).map(Number)) / 1024;
}

describe.each(Object.entries(BINARIES))("%s", (name, binary) => {
  const row = (id: string, measure: (server: Server) => Promise<void>): void =>
    test.runIf(!ROWS || ROWS.split(",").includes(id))(id, async () =>
      measure(await runServer(new Server([], {}, binary))),
    );

  function note(figure: string, ...values: number[]): void {
    const byBinary = samples.get(figure) ?? {};
    (byBinary[name] ??= []).push(...values);
    samples.set(figure, byBinary);
  }

  const importRoom = (server: Server, messages: number): Promise<NewRoom> =>
    server.importRoom("talk.automerge", savedRoom(name, binary, messages));

  async function newVisitor(): Promise<Page> {
    const page = await newTab({ serviceWorkers: "allow" });
    await page.addInitScript(watchOpening, LAST_WORDS);
    return page;
  }

  async function visit(server: Server, page: Page, link: string, figure?: string): Promise<Page> {
    await page.goto("about:blank");
    await idle(server);
    await page.goto(link, { waitUntil: "commit" });
    const { writable, whole } = await page.evaluate<Opening>("opening");
    if (figure) note(`${figure}: the latest show and one can write, ms`, writable);
    if (figure) note(`${figure}: the graph shows too, ms`, whole);
    return page;
  }

  /** A first visit and a return, in a new profile. The page is left open on the room. */
  async function visitTwice(server: Server, room: NewRoom, size: string): Promise<Page> {
    const page = await visit(server, await newVisitor(), room.links.edit, `${size}, first visit`);
    await installed(page);
    await expect.poll(() => storedKeys(page)).toContain("head-start");
    await idle(server);
    await visit(server, page, `${server.url}/r/${room.id}`, `${size}, return`);
    await idle(server);
    note(`${size}: the page's memory, MB`, await pageMemory());
    return page;
  }

  /** The screens take turns to send, and each message is timed until the slowest of the others shows its reading. */
  async function timeChat(server: Server, screens: Page[], figure: string, from: number, count = SENT): Promise<void> {
    const [first] = screens as [Page];
    await timeMessage(first, screens, `Is the agent here for ${figure}?`);
    await reached(first, `here for ${figure}?`, "read");
    await idle(server);
    // A text that is a command, or that Enter would complete, is not sent as it is.
    const texts = Array.from({ length: 4 * count }, (_, n) => turn(from + n).text).filter((text) =>
      /^\p{L}[^@]*$/u.test(text),
    );
    for (const [n, text] of [...new Set(texts)].slice(0, count).entries()) {
      const sender = screens[n % screens.length]!;
      const { shown, read } = await timeMessage(
        sender,
        screens.filter((screen) => screen !== sender),
        text,
      );
      note(`${figure}: a typed message shows, ms`, shown);
      note(`${figure}: its reading shows on every other screen, ms`, Math.max(...read));
      await sleep(PAUSE_MS);
    }
  }

  async function joinNewRoom(server: Server, people: string[]): Promise<Page[]> {
    const { links } = await server.createRoom();
    const screens: Page[] = [];
    for (const person of people) screens.push(await join(links.edit, person));
    return screens;
  }

  row("visits", async (server) => {
    const room = await importRoom(server, 10_000);
    for (let n = 0; n < VISITS; n++) await (await visitTwice(server, room, "10,000")).close();
  });

  row("guest", async (server) => {
    const room = await importRoom(server, 200);
    const slow = await openSlowLine(server, LINE);
    for (let n = 0; n < 3; n++)
      await (await visit(server, await newVisitor(), slow(room.links.edit), "A guest at 10 Mbit/s")).close();
  });

  row("new", async (server) => timeChat(server, await joinNewRoom(server, ["Ana", "Ben"]), "New room", 0));

  row("screens", async (server) =>
    timeChat(server, await joinNewRoom(server, ["Ana", "Ben", "Caro", "Dani"]), "Four screens", 0),
  );

  row("long", async (server) => {
    const { links } = await importRoom(server, 10_000);
    const screens = [await join(links.edit, "Ana"), await join(links.edit, "Ben")];
    await timeChat(server, screens, "10,000", 10_000);
    const wholeGraph = screens.map((screen) => screen.getByRole("button", { name: "Whole graph" }));
    if (!(await wholeGraph[0]?.count())) return;
    for (const button of wholeGraph) await button.click();
    await timeChat(server, screens, "10,000, whole graph", 10_200);
  });

  row("huge", async (server) => {
    const room = await importRoom(server, 100_000);
    const first = await visitTwice(server, room, "100,000");
    await timeChat(server, [first, await visit(server, await newVisitor(), room.links.edit)], "100,000", 100_000, 10);
  });
});
