import { readdirSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { installed, join, newTab, reached, type Server, startServer, storedKeys } from "./harness";
import { percentile, readDebate, timeMessage } from "./harness/debate";

const MESSAGES = Number(process.env.SYNAPSE_BENCH_MESSAGES ?? 10_000);
const VISITS = 3;
const SENT = 20;

const FOLDER = "../gold/debates/extra";
const TURNS = readdirSync(FOLDER)
  .map((name) => readDebate(`${FOLDER}/${name}`))
  .flatMap(({ language, turns }) => (language === "en" ? turns : []));

/** The debates over and over, numbered so that no two turns give the same node. */
function turn(n: number): { speaker: string; text: string } {
  const { speaker, text } = TURNS[n % TURNS.length]!;
  return { speaker, text: text.replace(/\b([a-z]{5,})\b/g, `$1${Math.floor(n / TURNS.length)}`).trim() };
}

/** Runs in the page: joins as soon as it is asked to, and notes when the chat and the graph are both painted. */
function watchOpening(): void {
  const usable = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      const name = document.querySelector<HTMLInputElement>("input[name=name]");
      if (name?.value === "") {
        name.value = "Visitor";
        name.form?.requestSubmit();
      }
      const parts = ["textarea", "[role=log] article", "[data-item], [data-headline]"];
      if (!parts.every((part) => document.querySelector(part))) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    });
    observer.observe(document, { subtree: true, childList: true });
  });
  Object.assign(window, { usable });
}

/** Waits until something uses less than a tenth of a core between two readings of its CPU time. */
async function idle(cpuSeconds: () => Promise<number>): Promise<void> {
  let before = -Infinity;
  async function used(): Promise<number> {
    const [earlier, now] = [before, await cpuSeconds()];
    before = now;
    return Math.abs(now - earlier);
  }
  await expect.poll(used, { interval: 1000 }).toBeLessThan(0.1);
}

async function visit(page: Page, link: string): Promise<number> {
  // Chromium is still busy with a new window, or with the page that it has just left.
  const devtools = await page.context().browser()!.newBrowserCDPSession();
  await idle(async () =>
    (await devtools.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0),
  );
  await page.goto(link, { waitUntil: "commit" });
  return page.evaluate<number>("usable");
}

function report(what: string, values: number[], target: number): void {
  const [p50, p95] = [0.5, 0.95].map((share) => String(Math.round(percentile(values, share))).padStart(5));
  console.log(`${what.padEnd(58)} p50 ${p50} ms   p95 ${p95} ms   target ${target} ms   (${values.length} samples)`);
}

async function timeChat(size: string, sender: Page, other: Page): Promise<void> {
  const timings = [];
  for (let n = 0; n < SENT; n++) timings.push(await timeMessage(sender, [other], turn(MESSAGES + n).text));
  report(
    `${size}: Enter to the message shown`,
    timings.map(({ shown }) => shown),
    50,
  );
  report(
    `${size}: Enter to its reading on another screen`,
    timings.flatMap(({ read }) => read),
    150,
  );
}

/** Waits for the agent to read the room, and then for the server to go quiet. It returns the number of nodes. */
async function readWhole(server: Server, room: { id: string }): Promise<number> {
  const unread = async (): Promise<boolean> =>
    (await server.exported(room)).messages.some(({ state }) => state === "unread");
  await expect.poll(unread, { interval: 2000, timeout: 300_000 }).toBe(false);
  const { nodes } = await server.exported(room);
  await idle(async () => Number(/^process_cpu_seconds_total (.+)$/m.exec(await server.metrics())?.[1]));
  return nodes.length;
}

test("a new room", async () => {
  const server = await startServer();
  const { links } = await server.createRoom();
  const [sender, other] = [await join(links.edit, "Ana"), await join(links.edit, "Ben")];
  await sender.getByText("Agent (built-in)").waitFor();
  await timeChat("New room", sender, other);
});

test("a long room", async () => {
  const server = await startServer();
  const transcript = Array.from({ length: MESSAGES }, (_, n) => `${turn(n).speaker}: ${turn(n).text}`);
  const room = await server.importRoom("long.txt", transcript.join("\n"));
  const size = `${MESSAGES.toLocaleString("en")} messages`;
  console.log(`${size} gave ${(await readWhole(server, room)).toLocaleString("en")} nodes`);

  const [first, again, pages] = [[] as number[], [] as number[], [] as Page[]];
  for (let n = 0; n < VISITS; n++) {
    const page = await newTab({ serviceWorkers: "allow" });
    await page.addInitScript(watchOpening);
    first.push(await visit(page, room.links.edit));
    await installed(page);
    await expect.poll(() => storedKeys(page)).toContain("head-start");
    await page.goto("about:blank");
    again.push(await visit(page, `${server.url}/r/${room.id}`));
    await page.goto("about:blank");
    pages.push(page);
  }
  report(`${size}: usable on a first visit`, first, 1500);
  report(`${size}: usable on return`, again, 1000);

  const [sender, other] = pages as [Page, Page];
  for (const page of [sender, other]) await visit(page, room.links.edit);
  await timeMessage(sender, [other], "Is the agent here?");
  await reached(sender, "Is the agent here?", "read");
  await timeChat(size, sender, other);
});
