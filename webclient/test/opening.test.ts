import type { BrowserContext, Page } from "playwright-core";
import { expect, test } from "vitest";
import {
  chat,
  composer,
  confirm,
  fromMenu,
  inView,
  join,
  message,
  newTab,
  PHONE,
  reached,
  say,
  startServer,
  storedKeys,
  violations,
} from "./harness";

/** Keeps a browser's rooms from loading, by holding back its WebAssembly, until the returned function is called. */
async function holdBack(context: BrowserContext): Promise<() => Promise<void>> {
  let release = (): void => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  // A request fails if its page has gone meanwhile.
  await context.route("**/*.wasm", (route) => released.then(() => route.continue()).catch(() => undefined));
  return async () => {
    release();
    await context.unrouteAll({ behavior: "wait" });
  };
}

async function enterEarly(page: Page, link: string, name: string): Promise<void> {
  await page.goto(link);
  await page.getByRole("textbox", { name: "Your name" }).fill(name);
  await page.getByRole("button", { name: "Join" }).click();
  await composer(page).waitFor();
}

async function fromMessageMenu(page: Page, text: string, item: string): Promise<void> {
  await message(page, text).hover();
  await message(page, text).getByRole("button", { name: "More actions" }).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

/** The words, names, times and colours of the chat's last rows. */
function lastRows(page: Page): Promise<string[]> {
  return page
    .getByRole("log")
    .getByRole("article")
    .evaluateAll((rows) =>
      rows.slice(-8).map((row) => `${row.textContent} ${getComputedStyle(row.querySelector("bdi")!).color}`),
    );
}

const loaded = (page: Page): Promise<void> => page.getByRole("tablist").waitFor();

test("what shows while a room loads is what shows afterwards, from the server and from the device", async () => {
  const server = await startServer("--no-agent");
  const speakers = ["Ana", "Ben", "Caro", "Dani", "Eli", "Fay"];
  const lines = Array.from({ length: 100 }, (_, n) => `${speakers[n < 50 ? n % 6 : 5 - (n % 3)]}: Point ${n}.`);
  const room = await server.importRoom("talk.txt", lines.with(7, "Ben: An old question?").join("\n"));
  const ana = await join(room.links.edit, "Ana");
  await ana.getByRole("searchbox").fill("old question");
  await message(ana, "old question").hover();
  await message(ana, "old question").getByRole("button", { name: "Reply" }).click();
  await ana.getByRole("searchbox").fill("");
  for (const text of ["An answer", "Use MySQL", "Ship on Friday", "The password is swordfish"]) await say(ana, text);
  await reached(ana, "swordfish", "saved");
  await fromMessageMenu(ana, "MySQL", "Edit");
  await ana.getByRole("textbox", { name: "New text" }).fill("Use Postgres");
  await confirm(ana, "Save");
  await fromMessageMenu(ana, "Friday", "Withdraw");
  await expect.poll(() => server.record(room, "json")).toContain('"withdrawn"');

  const guest = await newTab();
  async function showsTheSame(open: () => Promise<unknown>, last: string): Promise<string> {
    const release = await holdBack(guest.context());
    await open();
    await expect.poll(() => inView(message(guest, last))).toBe(true);
    const early = await lastRows(guest);
    // What only the whole room can tell is left out.
    expect(await guest.getByText(/Graph v\d/).count()).toBe(0);
    expect(await guest.getByRole("img", { name: /^Saved on the server/ }).count()).toBe(0);
    await composer(guest).fill("Half a thought");
    await release();
    await loaded(guest);
    await guest.keyboard.type(", and the rest");
    expect(await composer(guest).inputValue()).toBe("Half a thought, and the rest");
    await expect.poll(() => inView(message(guest, last))).toBe(true);
    expect(await lastRows(guest)).toEqual(early);
    expect(await guest.getByRole("button", { name: /written earlier/ }).count()).toBe(0);
    return early.join("\n");
  }
  const first = await showsTheSame(() => enterEarly(guest, room.links.edit, "Gus"), "swordfish");
  expect(first).toMatch(/An old question\?An answer[^]*Use Postgres \(edited\)[^]*Ship on Friday \(withdrawn\)/);

  await fromMessageMenu(ana, "swordfish", "Redact");
  await confirm(ana, "Redact");
  await message(guest, "This message was redacted.").waitFor();
  // A review is saved with the latest messages at once, and reaches the server only on the new history.
  await fromMessageMenu(guest, "Point 95.", "Question");
  await expect.poll(async () => (await server.exported(room)).nodes.map(({ type }) => type)).toContain("Question");
  await expect.poll(() => storedKeys(guest)).toMatch(/latest.*snapshot/);
  await guest.route("**/latest", (route) => route.abort());
  expect(await showsTheSame(() => guest.reload(), "This message was redacted.")).not.toContain("swordfish");

  await fromMenu(guest, "Leave room");
  await confirm(guest, "Leave room");
  await expect.poll(() => storedKeys(guest)).not.toContain(room.id);
});

test("what is sent while a room loads outlives a reload and a closed tab, and arrives once and in order", async () => {
  const server = await startServer("--no-agent");
  const room = await server.importRoom("talk.txt", "Ana: Which database?\nBen: Postgres.");
  const page = await newTab(PHONE);
  const context = page.context();
  const release = await holdBack(context);
  await enterEarly(page, room.links.edit, "Gus");
  await say(page, "First");
  await reached(page, "First", "unsent");
  expect(await violations(page)).toEqual([]);
  await page.reload();
  await say(page, "/decide Use Postgres");
  await say(page, "First");
  await page.close();

  const tabs = [await context.newPage(), await context.newPage()];
  for (const tab of tabs) {
    await tab.goto(`${server.url}/r/${room.id}`);
    await expect
      .poll(() => chat(tab))
      .toEqual(["Which database?", "Postgres.", "First", "/decide Use Postgres", "First"]);
  }
  await release();
  const all = ["Which database?", "Postgres.", "First", "Use Postgres", "First"];
  for (const tab of tabs) {
    await loaded(tab);
    await expect.poll(() => chat(tab)).toEqual(all);
    await message(tab, "Use Postgres").getByText("Decision").waitFor();
  }
  await expect.poll(() => tabs[0]!.evaluate(() => Object.keys(localStorage).join())).not.toMatch(/queue|outbox/);
  const { messages, nodes } = await server.exported(room);
  expect(messages.map(({ text }) => text)).toEqual(all);
  expect(messages.at(-1)?.authorName).toBe("Gus");
  expect(nodes.filter(({ type }) => type === "Decision")).toHaveLength(1);
});

test("a command whose page closes after its message is sent still gets its mark", async () => {
  const server = await startServer("--no-agent");
  const room = await server.importRoom("talk.txt", "Ana: Which database?");
  const page = await join(room.links.edit, "Gus");
  // The workers hear nothing more once the message is in the outbox.
  await page.evaluate(() => {
    const setItem = localStorage.setItem.bind(localStorage);
    Storage.prototype.setItem = (key, value) => {
      if (key.includes("outbox")) Worker.prototype.postMessage = () => {};
      setItem(key, value);
    };
  });
  await say(page, "/decide Use Postgres");
  await expect.poll(() => page.evaluate(() => Object.keys(localStorage).join())).toContain("outbox");
  await page.reload();
  await message(page, "Use Postgres").getByText("Decision").waitFor();
  await expect.poll(() => page.evaluate(() => Object.keys(localStorage).join())).not.toMatch(/queue|outbox/);
  const { messages, nodes } = await server.exported(room);
  expect(messages.map(({ text }) => text)).toEqual(["Which database?", "Use Postgres"]);
  expect(nodes.filter(({ type }) => type === "Decision")).toHaveLength(1);
});

test("redacted words do not show again if the page closes before its stored copy is replaced", async () => {
  const server = await startServer("--no-agent");
  const room = await server.importRoom("talk.txt", "Ana: Which database?");
  const page = await join(room.links.edit, "Gus");
  await say(page, "The password is swordfish");
  await reached(page, "swordfish", "saved");
  await expect.poll(() => storedKeys(page)).toContain("latest");
  await fromMessageMenu(page, "swordfish", "Redact");
  // The workers hear nothing more once the server has been asked.
  await page.route("**/redact*", async (route) => {
    await page.evaluate(() => void (Worker.prototype.postMessage = () => {}));
    await route.continue();
  });
  await confirm(page, "Redact");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.unrouteAll();

  await page.addInitScript(() => {
    new MutationObserver(() => {
      if (document.body?.textContent.includes("swordfish")) sessionStorage.setItem("shown", "swordfish");
    }).observe(document, { subtree: true, childList: true });
  });
  await page.reload();
  await say(page, "Changed it");
  await reached(page, "Changed it", "saved");
  await message(page, "This message was redacted.").waitFor();
  expect(await page.evaluate(() => sessionStorage.getItem("shown"))).toBeNull();
  expect(await page.evaluate(() => Object.keys(localStorage).join())).not.toContain("redacted");
});

test("a queued message that one has scrolled back to stays put as the history arrives", async () => {
  const server = await startServer("--no-agent");
  const room = await server.importRoom(
    "talk.txt",
    Array.from({ length: 100 }, (_, n) => `Ana: Point ${n}.`).join("\n"),
  );
  const page = await newTab();
  const release = await holdBack(page.context());
  await enterEarly(page, room.links.edit, "Gus");
  await message(page, "Point 99.").hover();
  expect(await page.getByRole("button", { name: "More actions" }).count()).toBe(0);
  for (let n = 0; n < 3; n++) await say(page, `Tall ${n}${"\nand on".repeat(30)}`);
  await page.getByRole("log").hover();
  await page.mouse.wheel(0, -200);
  await page.getByRole("button", { name: "Go to the latest" }).waitFor();
  const top = async (): Promise<number> => (await message(page, "Tall 2").boundingBox())!.y;
  const before = await top();
  const row = await message(page, "Tall 2").elementHandle();
  await release();
  await reached(page, "Tall 2", "saved");
  await expect.poll(top).toBeCloseTo(before, -1);
  expect(await row.evaluate((element) => element.isConnected)).toBe(true);
});

test("a link that is renewed while its room loads shows nothing more, and keeps what was typed for the next link", async () => {
  const server = await startServer("--no-agent");
  const room = await server.importRoom("talk.txt", "Ana: Which database?\nBen: Postgres.");
  const page = await newTab();
  const release = await holdBack(page.context());
  await enterEarly(page, room.links.edit, "Gus");
  await say(page, "Too late");
  const renewed = await server.call("POST", `rooms/${room.id}/links`, JSON.stringify({ role: "edit" }));
  await release();
  await page.getByRole("heading", { name: "This link no longer works" }).waitFor();
  expect(await chat(page)).toEqual([]);
  await page.getByRole("button", { name: "Copy the text" }).waitFor();

  await page.goto(((await renewed.json()) as typeof room).links.edit);
  await reached(page, "Too late", "saved");
});
