import { cpSync, rmSync } from "node:fs";
import * as Automerge from "@automerge/automerge";
import { cbor } from "@automerge/automerge-repo/slim";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import {
  chat,
  composer,
  confirm,
  connection,
  enter,
  installed,
  join,
  LAN_HOST,
  message,
  newTab,
  openLine,
  openTab,
  reached,
  say,
  type Server,
  startServer,
} from "./harness";

async function savedDocument(server: Server, room: { id: string }): Promise<Automerge.Doc<{ messages: unknown[] }>> {
  const response = await server.call("GET", `rooms/${room.id}/export?format=automerge`);
  return Automerge.load(new Uint8Array(await response.arrayBuffer()));
}

/** The messages in the one room that a browser has in IndexedDB. */
async function storedMessages(page: Page): Promise<unknown[]> {
  const chunks = await page.evaluate<
    number[][]
  >(`new Promise((done) => { indexedDB.open("synapse").onsuccess = ({ target }) =>
    target.result.transaction("chunks").objectStore("chunks").getAll().onsuccess = ({ target }) =>
      done(target.result.filter(({ key }) => /snapshot|incremental/.test(key[1])).map(({ data }) => [...data])) })`);
  const load = (doc: Automerge.Doc<{ messages?: unknown[] }>, chunk: number[]) =>
    Automerge.loadIncremental(doc, new Uint8Array(chunk));
  return chunks.reduce(load, Automerge.init()).messages ?? [];
}

/**
 * Stands in for a server that refuses any change that holds a word, for as long as `refusing` says.
 * It returns a growing list of what has happened: "connected" or "refused".
 */
async function refuse(page: Page, word: string, refusal: object, refusing: () => boolean): Promise<string[]> {
  const events: string[] = [];
  await page.routeWebSocket("**/sync", (socket) => {
    events.push("connected");
    const server = socket.connectToServer();
    socket.onMessage((frame) => {
      if (!refusing() || !frame.includes(word)) return server.send(frame);
      socket.send(cbor.encode({ type: "error", ...refusal }));
      events.push("refused");
      void socket.close();
    });
  });
  return events;
}

test("a message whose connection dies just after the send is there once, when the dead connection has been noticed", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const line = await openLine(server);
  const page = await join(line.to(room.links.edit), "Ana");
  await say(page, "First");
  await reached(page, "First", "saved");
  line.freeze("replies");
  await say(page, "Sent, never answered");
  await expect.poll(() => server.texts(room)).toHaveLength(2);
  await reached(page, "never answered", "unsent");
  line.mend();
  await reached(page, "never answered", "saved");
  expect((await savedDocument(server, room)).messages).toHaveLength(2);
});

test("two offline tabs show each other's messages, which outlive both tabs", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom("Offline plans");
  const line = await openLine(server);
  const first = await join(line.to(room.links.edit), "Ana", { serviceWorkers: "allow" });
  await installed(first);
  line.cut();
  const second = await first.context().newPage();
  await second.goto(line.to(server.url));
  await second.getByRole("link", { name: "Offline plans" }).click();
  await say(first, "From the first tab");
  await reached(second, "From the first tab", "unsent");
  await say(second, "From the second tab");
  await second.close();
  await reached(first, "From the second tab", "unsent");
  await say(first, "Just before closing");
  await first.close();

  line.mend();
  const third = await first.context().newPage();
  await third.goto(line.to(`${server.url}/r/${room.id}`));
  await expect
    .poll(() => server.texts(room))
    .toEqual(["From the first tab", "From the second tab", "Just before closing"]);
  await reached(third, "Just before closing", "saved");
});

test("an update waits to be asked, and keeps the draft", async () => {
  const server = await startServer("--no-agent");
  const page = await join((await server.createRoom()).links.edit, "Ana", { serviceWorkers: "allow" });
  await installed(page);
  await page.reload();
  await composer(page).fill("Half a thought");
  // To a browser, a worker at another address is a new version.
  await page.evaluate(() => void navigator.serviceWorker.register("/sw.js?next"));
  await Promise.all([
    page.waitForEvent("load"),
    page.getByRole("alert").getByRole("button", { name: "Reload" }).click(),
  ]);
  expect(await composer(page).inputValue()).toBe("Half a thought");
});

test("people refill a server that was restored from an old backup", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const line = await openLine(server);
  const ana = await join(line.to(room.links.edit), "Ana");
  const viewer = await join(room.links.view, "Vic");
  await say(ana, "Before the backup");
  await reached(ana, "Before the backup", "saved");
  await server.stop();
  cpSync(server.data, `${server.data}.old`, { recursive: true });
  await server.start();
  await say(ana, "After the backup");
  await reached(viewer, "After the backup", "saved");

  line.cut();
  await server.stop();
  await say(ana, "During the restore");
  rmSync(server.data, { recursive: true });
  cpSync(`${server.data}.old`, server.data, { recursive: true });
  await server.start();
  const ben = await join(room.links.edit, "Ben");
  await say(ben, "On the restored server");
  await reached(viewer, "On the restored server", "saved");
  expect(await server.texts(room)).toHaveLength(2);
  line.mend();
  const all = ["Before the backup", "After the backup", "During the restore", "On the restored server"];
  for (const page of [ana, ben, viewer]) await expect.poll(() => chat(page)).toEqual(all);
  await reached(ana, "During the restore", "saved");
});

test("after the server refuses a damaged copy, the person is told and their message is posted on a fresh one", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const page = await join(room.links.edit, "Ana");
  await say(page, "Said before");
  await reached(page, "Said before", "saved");
  const erased = Automerge.change(await savedDocument(server, room), (doc) => void doc.messages.pop());
  await page.evaluate(
    `new Promise((done) => { indexedDB.open("synapse").onsuccess = ({ target }) => {
      const chunk = { key: ["${room.id}", "incremental", "x"], data: new Uint8Array([${Automerge.save(erased).join()}]) };
      target.result.transaction("chunks", "readwrite").objectStore("chunks").put(chunk).onsuccess = done } })`,
  );
  let online = false;
  await page.routeWebSocket("**/sync", (socket) => void (online ? socket.connectToServer() : socket.close()));
  await page.reload();
  await say(page, "Built on the damage");
  await composer(page).fill("A draft");
  online = true;

  await page.getByRole("alert").getByText("The server refused a change from this device").waitFor();
  await reached(page, "Built on the damage", "saved");
  expect(await chat(page)).toEqual(["Said before", "Built on the damage"]);
  expect(await composer(page).inputValue()).toBe("A draft");
});

test("a message that is always refused is held, with its text, and does not block later ones", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const page = await newTab();
  let refusing = true;
  const events = await refuse(
    page,
    "Too much",
    { code: "limit", permanent: true, message: "over the limit" },
    () => refusing,
  );
  // Each refusal is followed by a fresh copy of the room, which redraws the screen.
  async function sayRefused(text: string): Promise<void> {
    events.length = 0;
    await say(page, text);
    await expect.poll(() => events.join()).toMatch(/refused.*connected.*refused.*connected/);
  }
  await enter(page, room.links.edit, "Ana");
  await sayRefused("Too much");
  await message(page, "Too much").getByRole("img", { name: "Refused by the server" }).waitFor();
  await say(page, "Something else");
  await reached(page, "Something else", "saved");
  await page.reload();
  refusing = false;
  await page.getByRole("button", { name: "Try again" }).click();
  await expect.poll(() => server.texts(room)).toEqual(["Too much", "Something else"]);

  await reached(page, "Too much", "saved");
  refusing = true;
  await sayRefused("Too much again");
  await page.getByRole("button", { name: "Discard" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Discard" }).click();
  await expect.poll(() => chat(page)).toEqual(["Too much", "Something else"]);
});

test("a full disk on the server is explained, and the message goes when there is space", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const page = await newTab();
  let full = true;
  await refuse(page, "Patience", { code: "storage", permanent: false, message: "the disk is full" }, () => full);
  await enter(page, room.links.edit, "Ana");
  await say(page, "Patience");
  const banner = page.getByRole("alert").getByText("the disk is full");
  await banner.waitFor();
  full = false;
  await reached(page, "Patience", "saved");
  await banner.waitFor({ state: "hidden" });
});

test("with storage blocked the person is told, sync goes on, and the composer keeps what is stored nowhere", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const line = await openLine(server);
  const page = await newTab();
  await page.addInitScript(`for (const name of ["indexedDB", "localStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError") } })`);
  await enter(page, line.to(room.links.edit), "Ana");
  await page.getByRole("alert").getByText("storage is blocked or full").waitFor();
  await say(page, "Online");
  line.cut();
  await connection(page, "Offline");
  await composer(page).fill("Nowhere to keep this");
  await composer(page).press("Enter");
  await page.getByText("it stays here until the server has it").waitFor();
  await composer(page).press("Enter");
  expect(await composer(page).inputValue()).toBe("Nowhere to keep this");
  line.mend();
  await expect.poll(() => composer(page).inputValue()).toBe("");
  expect(await server.texts(room)).toEqual(["Online", "Nowhere to keep this"]);
});

test("with IndexedDB full the person is told, and sync goes on", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const page = await newTab();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: server.url, quotaSize: 1 });
  await enter(page, room.links.edit, "Ana");
  await say(page, "Still works");
  await page.getByRole("alert").getByText("storage is blocked or full").waitFor();
  await reached(page, "Still works", "saved");
});

test("a closed IndexedDB connection is opened again, and the browser is asked to keep the storage", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const page = await newTab();
  await page.addInitScript(`window.databases = new Set();
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...args) { databases.add(this); return transaction.apply(this, args) };
    StorageManager.prototype.persist = async () => (window.askedToPersist = true)`);
  await enter(page, room.links.edit, "Ana");
  await page.evaluate("databases.forEach((database) => database.close())");
  await say(page, "After the background");
  await expect.poll(async () => (await storedMessages(page)).join()).toContain("After the background");
  expect(await page.getByRole("alert").count()).toBe(0);
  expect(await page.evaluate("window.askedToPersist")).toBe(true);
});

test("a second device, on plain HTTP over a LAN, can renew a link, chat, copy a link, and read the record offline", async () => {
  const server = await startServer();
  const room = await server.createRoom();
  const line = await openLine(server);
  const page = await join(line.to(room.links.owner).replace("127.0.0.1", LAN_HOST), "Ana", { serviceWorkers: "allow" });
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await page.getByRole("button", { name: "Invite" }).click();
  const field = page.getByRole("textbox", { name: "Edit link" });
  await expect.poll(() => field.inputValue()).toContain(room.tokens.edit);
  await page.getByRole("button", { name: "Renew the owner link" }).click();
  await confirm(page, "Renew");
  await expect.poll(() => field.inputValue()).toMatch(new RegExp(`#token=(?!${room.tokens.edit})`));
  const link = await field.inputValue();
  await page.getByRole("button", { name: "Copy" }).first().click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  await page.keyboard.press("Escape");
  await composer(page).press("ControlOrMeta+v");
  expect(await composer(page).inputValue()).toBe(link);

  const laptop = await join(`${server.url}/r/${room.id}${new URL(link).hash}`, "Ben");
  await say(page, "We decided to use Postgres.");
  await reached(laptop, "Postgres", "read");
  await say(laptop, "Good.");
  await reached(page, "Good.", "read");
  line.cut();
  await openTab(page, "Record");
  await page.getByRole("tabpanel", { name: "Record" }).getByText("Postgres").first().waitFor();
});
