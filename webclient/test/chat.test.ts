import { cbor } from "@automerge/automerge-repo/slim";
import type { WebSocketRoute } from "playwright-core";
import { expect, test } from "vitest";
import {
  chat,
  composer,
  enter,
  fromMenu,
  inView,
  join,
  message,
  newTab,
  openLine,
  openTab,
  reached,
  say,
  startServer,
} from "./harness";
import { arguedRoom } from "./panels";
import type { Point } from "./scribe";

test("people see each other come, type, reply and go", async () => {
  const server = await startServer();
  const room = await server.createRoom();
  const ana = await join(room.links.edit, "Ana");
  const ben = await join(room.links.edit, "Ben");
  await ana.getByRole("button", { name: "People: 2 here" }).waitFor();
  await ben.getByText("Agent (built-in): listening").waitFor();

  await composer(ana).pressSequentially("Two lines");
  await composer(ana).press("Shift+Enter");
  await composer(ana).pressSequentially("https://example.org/plan");
  await ben.getByText("Ana is typing…").waitFor();
  await composer(ana).press("Enter");
  await reached(ben, "Two lines", "read");
  expect(await chat(ben)).toEqual(["Two lines\nhttps://example.org/plan"]);
  expect(await ben.getByRole("log").getByRole("link").getAttribute("href")).toBe("https://example.org/plan");
  await ben.getByText("Ana is typing…").waitFor({ state: "hidden" });

  await ben.getByRole("log").press("ArrowUp");
  await ben.keyboard.press("r");
  await ben.keyboard.type("A reply");
  await ben.keyboard.press("Enter");
  await message(ana, "A reply").getByRole("button", { name: "Ana Two lines" }).click();
  await expect.poll(() => message(ana, "Two lines").getAttribute("aria-current")).toBe("true");

  await ben.getByRole("link", { name: "Synapse home" }).click();
  await ana.getByRole("button", { name: "People: 1 here" }).click();
  await ana.getByRole("list", { name: "Away" }).getByText("Ben").waitFor();
});

test("fast typing loses and doubles nothing, and a message over the limit stays in the composer", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const page = await join(room.links.edit, "Ana");
  const texts = ["ok", "ok", "ok then", "a", "b", "c"];
  await composer(page).focus();
  await page.keyboard.type(`${texts.join("\n")}\n\n`);
  await expect.poll(() => server.texts(room)).toEqual(texts);

  const long = "x".repeat(16_001);
  await composer(page).fill(long);
  await composer(page).press("Enter");
  await page.getByRole("alert").getByText("the limit is 16,000").waitFor();
  await page.reload();
  expect(await composer(page).inputValue()).toBe(long);
});

test("the chat stays put while one reads back, and search finds what is out of view", async () => {
  const server = await startServer("--no-agent");
  const lines = Array.from(
    { length: 1200 },
    (_, n) => `${n % 2 ? "Ana" : "Ben"}: Point ${n}${n % 450 ? "" : " on the Decisión"}.`,
  );
  const room = await server.importRoom("long.txt", lines.join("\n"));
  const line = await openLine(server);
  const writer = await join(line.to(room.links.edit), "Caro");
  const reader = await join(room.links.edit, "Dani");
  const shown = (text: string): Promise<boolean> => inView(message(reader, text));
  await expect.poll(() => shown("Point 1199.")).toBe(true);

  await reader.getByRole("searchbox", { name: "Search the chat" }).fill("decision");
  await reader.getByText("3 of 3").waitFor();
  await reader.keyboard.press("Enter");
  await expect.poll(() => shown("Point 450 ")).toBe(true);
  expect(await message(reader, "Point 450 ").locator("mark").textContent()).toBe("Decisión");
  await say(writer, "Something new");
  await reader.getByRole("button", { name: "1 new" }).waitFor();
  expect(await shown("Point 450 ")).toBe(true);
  await reader.getByRole("button", { name: "1 new" }).click();
  await expect.poll(() => shown("Something new")).toBe(true);

  await reader.reload();
  line.cut();
  await say(writer, `From offline${"\nand on".repeat(8)}`);
  for (let n = 0; n < 3; n++) await say(reader, `Meanwhile ${n}${"\nand on".repeat(30)}`);
  await reader.getByRole("log").hover();
  await reader.mouse.wheel(0, -200);
  await reader.getByRole("button", { name: "Go to the latest" }).waitFor();
  const top = async (): Promise<number> => (await message(reader, "Meanwhile 2").boundingBox())!.y;
  const before = await top();
  await writer.getByRole("banner").getByRole("button", { name: "People", exact: true }).click();
  await writer.getByRole("list", { name: "Others, who may be here" }).getByText("Dani").waitFor();
  await writer.getByText("The agent can’t be seen while you are offline").waitFor();
  line.mend();
  const inserted = reader.getByRole("button", { name: "1 new, written earlier" });
  await inserted.waitFor();
  await expect.poll(top).toBeCloseTo(before, -1);
  await inserted.click();
  await expect.poll(() => shown("From offline")).toBe(true);
  await inserted.waitFor({ state: "detached" });

  // A room this long opens from a copy of its entries, which is now behind.
  await reader.reload();
  await reader.getByRole("searchbox", { name: "Search the chat" }).fill("Meanwhile");
  await reader.getByText("3 of 3").waitFor();
  await reader.getByRole("searchbox", { name: "Search the chat" }).fill("Point");
  await reader.getByText("1200 of 1200").waitFor();
});

test("search finds scattered words deep in a long message, keeps count, and leads to a reply by keyboard", async () => {
  const filler = "More words.\n".repeat(80);
  const said = (id: string, name: string): Point => ({ id, by: "Pia", type: "Claim", name });
  const { room, scribe } = await arguedRoom([
    said("long", `${filler}The replica isn’t very fast.\n${filler}`),
    said("site", "See https://example.org/a and https://example.org/b"),
  ]);
  const page = await join(room.links.edit, "Ana");
  const search = page.getByRole("searchbox", { name: "Search the chat" });
  await search.fill("fast isn't");
  await page.getByText("1 of 1").waitFor();
  await expect.poll(() => inView(page.locator("mark").first())).toBe(true);
  scribe.argue([said("short", "Fast it isn't")]);
  await page.getByText("1 of 2").waitFor();

  await search.press("Enter");
  await page.getByText("2 of 2").waitFor();
  await search.press("ArrowDown");
  expect(
    await page
      .getByRole("log")
      .getByRole("link")
      .evaluateAll((links) => links.map((link) => link.tabIndex)),
  ).toEqual([-1, -1]);
  await page.keyboard.press("r");
  await page.keyboard.type("It will be\n");
  await message(page, "It will be").getByRole("button", { name: "Pia Fast it isn't" }).waitFor();
});

test("the chat's width can be changed with the keyboard, and lasts", async () => {
  const server = await startServer("--no-agent");
  const page = await join((await server.createRoom()).links.edit, "Ana");
  const width = async (): Promise<number> => (await page.getByRole("region", { name: "Chat" }).boundingBox())!.width;
  const before = await width();
  await page.getByRole("separator", { name: "Resize the chat" }).press("ArrowRight");
  await expect.poll(width).toBeGreaterThan(before + 20);
  await page.reload();
  await expect.poll(width).toBeGreaterThan(before + 20);
});

test("a cursor is sent once, reaches each tab once, and shows to a late joiner", async () => {
  const server = await startServer();
  const room = await server.importRoom("talk.txt", "Ana: Should we use Postgres?\nBen: We should use Postgres.");
  const frames = { sent: [] as string[], received: [] as string[] };
  const pages = [];
  for (const name of ["Ana", "Ben", "Caro"]) {
    const page = await newTab();
    const note = (list: string[]) => (frame: { payload: string | Buffer }) => {
      const { senderId, count, data } = cbor.decode<Record<string, unknown>>(frame.payload as Buffer);
      if (count && Buffer.from(data as Uint8Array).includes("cursor"))
        list.push(JSON.stringify([name, senderId, count]));
    };
    page.on("websocket", (socket) =>
      socket.on("framesent", note(frames.sent)).on("framereceived", note(frames.received)),
    );
    pages.push(await enter(page, room.links.edit, `${name} Pointing`));
  }
  const graph = { name: "Graph" };
  await pages[0]!.getByRole("tabpanel", graph).getByText("Postgres").first().hover({ force: true });
  for (const page of pages.slice(1)) await page.getByRole("tabpanel", graph).getByText("Ana Pointing").waitFor();
  await expect.poll(() => frames.received.length - 2 * frames.sent.length).toBe(0);
  expect(frames.sent.filter((frame) => !frame.startsWith('["Ana"'))).toEqual([]);
  expect(new Set(frames.received).size).toBe(frames.received.length);

  const late = await join(room.links.view, "Dani");
  await late.getByRole("tabpanel", graph).getByText("Ana Pointing").waitFor();
});

test("the header says who reads the chat and what they are waiting for", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const page = await newTab({ timezoneId: "UTC" });
  let socket: WebSocketRoute | undefined;
  await page.routeWebSocket("**/sync", (route) => void (socket = route).connectToServer());
  await enter(page, room.links.edit, "Ana");
  await page.getByText("Agent: not connected").waitFor();
  let count = 0;
  function announce(status: object): void {
    const frame = { type: "ephemeral", senderId: "synapse-agent-1", targetId: "x", sessionId: "s", count: ++count };
    const data = new Uint8Array(cbor.encode({ kind: "agent", reader: "Groq", model: "big", ...status }));
    socket!.send(cbor.encode({ ...frame, documentId: room.id, data }));
  }
  announce({ state: "waiting", until: Date.UTC(2100, 0, 1, 9, 30) });
  await page.getByText("Agent (Groq): waiting for the rate limit until 1 Jan 2100, 09:30").waitFor();
  announce({ state: "looking", done: 20, total: 80, warning: "timeouts" });
  await page.getByText("Agent (Groq): taking a second look… 20 of 80").waitFor();
  await page.getByText("The model is slow").waitFor();

  await fromMenu(page, "Español");
  announce({ state: "misconfigured", code: "bad_key", detail: "the provider refuses the key" });
  await page.getByRole("button", { name: "Personas: 1 aquí" }).click();
  await page.getByText("El chat se envía a Groq (big)").waitFor();
  await page.getByText("El proveedor no acepta la clave").waitFor();
});

test("hostile text in a title, a name and messages stays text", async () => {
  const server = await startServer();
  const markup = `<img src=//evil.test/x onerror="window.hacked=1">`;
  const room = await server.createRoom(`${markup}</title>`);
  const page = await join(room.links.owner, `${markup}\u202e`);
  const texts = [
    `We should use ${markup} because <script>window.hacked=1</script> is faster.`,
    "We decided to [click](javascript:window.hacked=1) ![x](http://evil.test/y.png) and javascript:alert(1)",
    `Should we ${"W".repeat(600)}?`,
    '__proto__ {"author":"x"} \\u0000 \u202e ``` # | --> 😀',
  ];
  for (const text of texts) await say(page, text);
  await reached(page, "__proto__", "read");
  expect(await server.texts(room)).toEqual(texts);
  expect(await page.getByRole("heading", { level: 1 }).textContent()).toBe(`${markup}</title>`);
  expect(await page.getByRole("log").evaluate((log) => log.scrollWidth - log.clientWidth)).toBe(0);
  for (const tab of ["Graph", "Outline", "Record"]) {
    await openTab(page, tab);
    await page.getByRole("tabpanel", { name: tab }).getByText("click").first().waitFor({ state: "attached" });
    expect(await page.locator('main img, main script, a[href^="javascript"]').count()).toBe(0);
  }
  await page.getByRole("link", { name: "Synapse home" }).click();
  await page.getByRole("link", { name: markup }).waitFor();
  expect(await page.evaluate("window.hacked")).toBeUndefined();
});

test("a message leaves without waiting for any timer", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const page = await newTab();
  await enter(page, room.links.edit, "Ana");
  await say(page, "First");
  await reached(page, "First", "saved");
  await composer(page).fill("With no timers");
  await page.evaluate("window.setTimeout = () => 0; null");
  await page.keyboard.press("Enter");
  await expect.poll(() => server.texts(room)).toHaveLength(2);
});
