import * as Automerge from "@automerge/automerge";
import axe from "axe-core";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { browser, LAN_HOST } from "./chromium";

export const PHONE: BrowserContextOptions = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true };

/**
 * What Chromium logs when a test cuts a connection, uses a bad token or comes by plain HTTP, and when Playwright's
 * `routeWebSocket` passes a frame on to a socket that the server has just closed.
 */
const NETWORK_NOISE =
  /^Failed to load resource|^WebSocket (connection to|is already in CLOSING)|fetching the script|Opener-Policy header has been ignored/;

/**
 * A tab in a browser profile of its own. Its test fails if any tab of the profile throws, logs an error
 * (a breach of the Content-Security-Policy is one) or asks another host for anything.
 * The service worker costs time to install, so it runs only with `serviceWorkers: "allow"`.
 */
export async function newTab(options: BrowserContextOptions = {}): Promise<Page> {
  const defaults = { viewport: { width: 1280, height: 800 }, locale: "en-GB", reducedMotion: "reduce" } as const;
  const context = await (await browser()).newContext({ ...defaults, ...options });
  context.setDefaultTimeout(Number(process.env.SYNAPSE_TEST_WAIT_MS ?? 60_000));
  if (options.serviceWorkers !== "allow") await context.addInitScript("delete Navigator.prototype.serviceWorker");
  const problems: string[] = [];
  const watch = (address: string): void => {
    const { protocol, hostname } = new URL(address);
    if (/^(http|ws)/.test(protocol) && !["127.0.0.1", LAN_HOST].includes(hostname))
      problems.push(`request to ${address}`);
  };
  context.on("request", (request) => watch(request.url()));
  context.on("weberror", (thrown) => problems.push(thrown.error().stack ?? String(thrown.error())));
  context.on(
    "console",
    (line) => line.type() === "error" && !NETWORK_NOISE.test(line.text()) && problems.push(line.text()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  return context.newPage();
}

/** Follows a link and gives a name. Resolves once the room shows. */
export async function enter(page: Page, link: string, name: string): Promise<Page> {
  await page.goto(link);
  await page.getByRole("textbox", { name: /Your name|Tu nombre/ }).fill(name);
  await page.getByRole("button", { name: /Join|Entrar/ }).click();
  await page.getByRole("tablist").waitFor();
  return page;
}

/** A new person, in the room that the link leads to. */
export async function join(link: string, name: string, options?: BrowserContextOptions): Promise<Page> {
  return enter(await newTab(options), link, name);
}

export function composer(page: Page): Locator {
  return page.getByRole("textbox", { name: /Message|Mensaje/ });
}

/** The chat's row for the message that holds a text, if it is in view. */
export function message(page: Page, text: string): Locator {
  return page
    .getByRole("log")
    .getByRole("article")
    .filter({ has: page.locator("p[dir=auto]", { hasText: text }) });
}

/** The texts of the messages in view. */
export function chat(page: Page): Promise<string[]> {
  return page.getByRole("log").locator("p[dir=auto]").allTextContents();
}

/** Sends a message. Resolves once the composer has let go of it. */
export async function say(page: Page, text: string): Promise<void> {
  await composer(page).fill(text);
  await composer(page).press("Enter");
  await expect.poll(() => composer(page).inputValue(), { interval: 10 }).toBe("");
}

const STAGES = { unsent: /^On this device/, saved: /^Saved on the server/, read: /; read by the agent$/ };

/** Waits until a message has got so far. */
export async function reached(page: Page, text: string, stage: keyof typeof STAGES): Promise<void> {
  await message(page, text).getByRole("img", { name: STAGES[stage] }).waitFor();
}

export async function connection(page: Page, state: "Online" | "Offline"): Promise<void> {
  await page.getByRole("banner").getByRole("status").filter({ hasText: state }).waitFor();
}

export async function openTab(page: Page, name: string): Promise<void> {
  await page.getByRole("tab", { name }).click();
}

export async function fromMenu(page: Page, item: string): Promise<void> {
  await page.getByRole("button", { name: "Room menu" }).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

/** Presses a button of the topmost dialog. */
export function confirm(page: Page, action: string): Promise<void> {
  return page.getByRole("dialog").last().getByRole("button", { name: action, exact: true }).click();
}

/** A person's double click: the page has time to change between the two clicks. */
export function doubleClick(target: Locator): Promise<void> {
  return target.dblclick({ delay: 80 });
}

/** Whether the whole of something in the chat is scrolled into view. */
export function inView(part: Locator): Promise<boolean> {
  return part.evaluateAll((all) =>
    all.some((element) => {
      const [own, log] = [element.getBoundingClientRect(), element.closest("[role=log]")!.getBoundingClientRect()];
      return own.top >= log.top - 1 && own.bottom <= log.bottom + 1;
    }),
  );
}

/** Waits until the app could be reloaded with no network. Needs `serviceWorkers: "allow"`. */
export async function installed(page: Page): Promise<void> {
  await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
}

/** The keys of the rows in the app's IndexedDB, joined. */
export function storedKeys(page: Page): Promise<string> {
  return page.evaluate(`new Promise((done) => { indexedDB.open("synapse").onsuccess = ({ target }) =>
    target.result.transaction("chunks").objectStore("chunks").getAllKeys().onsuccess = ({ target }) => done(target.result.join()) })`);
}

export async function fromMessageMenu(page: Page, text: string, item: string): Promise<void> {
  await message(page, text).hover();
  await message(page, text).getByRole("button", { name: "More actions" }).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

/** All that a browser has stored, as text. Automerge compresses its chunks, so they are loaded first. */
export async function stored(page: Page): Promise<string> {
  const rows = await page.evaluate<{ key: string[]; data: number[] }[]>(`new Promise((done) => {
    indexedDB.open("synapse").onsuccess = ({ target }) =>
      target.result.transaction("chunks").objectStore("chunks").getAll().onsuccess = ({ target }) =>
        done(target.result.map(({ key, data }) => ({ key, data: [...data] }))) })`);
  let doc = Automerge.init();
  const texts = [await page.evaluate(() => JSON.stringify(localStorage))];
  for (const { key, data } of rows) {
    if (/snapshot|incremental/.test(key[1]!)) doc = Automerge.loadIncremental(doc, new Uint8Array(data));
    else texts.push(Buffer.from(data).toString());
  }
  return texts.join() + JSON.stringify(Automerge.getAllChanges(doc).map(Automerge.decodeChange));
}

/** What axe finds wrong with the page as it is now. */
export async function violations(page: Page): Promise<string[]> {
  await page.evaluate(`globalThis.axe || (() => { ${axe.source} })(); null`);
  const found = await page.evaluate<axe.Result[]>("axe.run({ preload: false }).then((results) => results.violations)");
  return found.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`),
  );
}
