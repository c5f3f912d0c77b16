import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { composer, message, newTab, reached, say } from "./harness";
import { runServer, Server } from "./harness/server";
import { card, places } from "./panels";

/**
 * All that Chromium had stored after using the client of commit 0000374. Ana is in "A long talk" by its edit link, and
 * that room is long enough to have a head start. She opened "Which database?" with the server key, went offline, and
 * left a message and an acceptance unsent and a draft in the composer. Never rewrite this file: add another beside it.
 */
const STORED = JSON.parse(gunzipSync(readFileSync("test/testdata/browser-0000374.json.gz")).toString()) as {
  localStorage: Record<string, string>;
  /** The rows of IndexedDB, with their data in base64. */
  chunks: { key: string[]; data: string }[];
  /** "Which database?" as the server had it, in base64. */
  serverCopy: string;
};

/** Runs in the page. */
async function fillStorage(stored: typeof STORED): Promise<void> {
  Object.assign(localStorage, stored.localStorage);
  const request = indexedDB.open("synapse", 1);
  request.onupgradeneeded = () => {
    const store = request.result.createObjectStore("chunks", { keyPath: "key" });
    for (const { key, data } of stored.chunks)
      store.put({ key, data: Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)) });
  };
  await new Promise((done) => (request.onsuccess = done));
}

test("what a browser stored with the first release opens whole, and what was unsent is sent", async () => {
  const { state } = JSON.parse(STORED.localStorage["synapse.preferences"]!) as { state: { key: string } };
  const server = await runServer(new Server(["--no-agent"], { SYNAPSE_KEY: state.key }));
  const room = await server.importRoom("room.automerge", new Uint8Array(Buffer.from(STORED.serverCopy, "base64")));
  const page = await newTab();
  await page.goto(`${server.url}/healthz`);
  await page.evaluate(fillStorage, STORED);

  await page.goto(server.url);
  await page.getByRole("link", { name: /Which database\?.*With the server key.*2 unsent/ }).click();
  await reached(page, "Unsent before the upgrade", "saved");
  expect(await composer(page).inputValue()).toBe("Half a thought");
  await card(page, "decision").waitFor();
  expect((await places(page)).decision).toMatch(/\b328\D+264\b/);
  await expect
    .poll(async () => (await server.exported(room)).nodes)
    .toContainEqual(expect.objectContaining({ id: "decision", status: "accepted" }));
  expect((await server.exported(room)).messages.slice(-2)).toMatchObject([
    { authorName: "Ana", text: "Saved before the upgrade" },
    { authorName: "Ana", text: "Unsent before the upgrade" },
  ]);

  // Ana now signs, and her unsigned id is joined to her key, so she is still one person.
  await say(page, "Signed after the upgrade");
  await reached(page, "Signed after the upgrade", "saved");
  const record = await server.record(room);
  expect(record).not.toContain("Ana (2)");
  expect(record).toContain("Ana (unverified) is shown as Ana, at the request of Ana.");

  // This server never had the other room, so all of it comes from the browser.
  await page.goBack();
  await page.getByRole("link", { name: /A long talk.*Can edit/ }).click();
  await message(page, "After the long talk").waitFor();
  await page.getByRole("searchbox", { name: "Search the chat" }).fill("Ben point");
  await page.getByText("1000 of 1000").waitFor();
});
