// The stock automerge-repo client, with nothing of ours, against the real server.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { type AutomergeUrl, cbor, type DocHandle, ImmutableString, Repo, splice } from "@automerge/automerge-repo";
import { WebSocketClientAdapter } from "@automerge/automerge-repo-network-websocket";
import { expect, onTestFinished, test } from "vitest";
import { type Server, startServer } from "./harness/server";

interface Room {
  schema: number;
  messages: ImmutableString[];
}

async function connect(server: Server, token: string) {
  const adapter = new WebSocketClientAdapter(`${server.url.replace("http", "ws")}/sync?token=${token}`, 200);
  // The adapter throws socket errors other than a refused connection.
  adapter.onError = () => undefined;
  const repo = new Repo({ network: [adapter] });
  let ponged = () => {};
  const roundTrip = () =>
    new Promise<void>((resolve) => {
      ponged = resolve;
      (adapter.socket as WebSocket | undefined)?.send(cbor.encode({ type: "ping" }));
    });
  const peer = { repo, frames: 0, roundTrip, find: <T>(url: string) => repo.find<T>(url as AutomergeUrl) };
  adapter.on("message", ({ type }) => (type === "pong" ? ponged() : peer.frames++));
  onTestFinished(() => repo.shutdown());
  await new Promise((connected) => repo.networkSubsystem.once("peer", connected));
  return peer;
}

const say = (room: DocHandle<Room>, text: string, clock: number) =>
  room.change((doc) => doc.messages.push(new ImmutableString(JSON.stringify({ author: "a", clock, sentAt: 1, text }))));

const texts = (room: DocHandle<Room>) =>
  room.doc().messages.map((entry) => (JSON.parse(entry.toString()) as { text: string }).text);

/** Waits until several round trips in a row, by every peer, bring nothing else. Peers caught in a loop never get there. */
async function goesQuiet(...peers: Awaited<ReturnType<typeof connect>>[]) {
  const frames = () => peers.map((peer) => peer.frames).join();
  await expect
    .poll(async () => {
      const before = frames();
      for (let round = 0; round < 5; round++) await Promise.all(peers.map((peer) => peer.roundTrip()));
      return frames() === before;
    })
    .toBe(true);
}

test("a room syncs both ways, is reported saved, and ignores a viewer's changes", async () => {
  const server = await startServer("--no-agent");
  const { url, tokens, id } = await server.createRoom();
  const [ana, viewer] = [await connect(server, tokens.edit), await connect(server, tokens.view)];
  const [hers, theirs] = [await ana.find<Room>(url), await viewer.find<Room>(url)];
  expect(hers.doc().schema).toBe(1);
  let saved = "";
  hers.on("remote-heads", ({ heads }) => (saved = String(heads)));

  say(theirs, "heckle", 1);
  say(hers, "one", 2);
  await expect.poll(() => saved).toBe(String(hers.heads()));
  say(hers, "two", 3);
  await expect.poll(() => texts(theirs).sort()).toEqual(["heckle", "one", "two"]);
  await goesQuiet(ana, viewer);
  expect(await server.texts({ id })).toEqual(["one", "two"]);
});

test("a plain document syncs with an app token, through offline edits and a restart", async () => {
  const server = await startServer("--no-agent");
  const { token } = (await (await server.call("POST", "tokens", '{"name":"notes"}')).json()) as { token: string };
  const [ana, ben] = [await connect(server, token), await connect(server, token)];
  const [hers, empty] = [ana.repo.create({ text: "" }), ana.repo.create()];
  await new Promise((saved) => empty.on("remote-heads", saved));
  const his = await ben.find<{ text: string }>(hers.url);
  expect((await ben.find(empty.url)).doc()).toEqual({});

  await server.stop("SIGKILL");
  // Enough on each side that Bloom filters have false positives.
  for (let i = 0; i < 500; i++) {
    hers.change((doc) => splice(doc, ["text"], 0, 0, "a"));
    his.change((doc) => splice(doc, ["text"], 0, 0, "b"));
  }
  await server.start();
  await expect.poll(() => [hers.doc().text.length, his.doc().text.length]).toEqual([1000, 1000]);
  await goesQuiet(ana, ben);
  const late = await (await connect(server, token)).find<{ text: string }>(hers.url);
  expect([late.doc().text, his.doc().text]).toEqual([hers.doc().text, hers.doc().text]);
});

test("a late joiner takes a snapshot and does not send the history back", async () => {
  const server = await startServer("--no-agent");
  const lines = Array.from({ length: 4000 }, (_, i) => `Speaker ${i % 5}: This is the line numbered ${i}.`);
  const { url, tokens, id } = await server.importRoom("long.txt", lines.join("\n"));
  await expect.poll(() => server.metrics()).toContain("synapse_snapshots_total 1");
  const late = await connect(server, tokens.edit);
  const room = await late.find<Room>(url);
  expect(texts(room)).toHaveLength(4000);
  say(room, "last", Date.now());
  await expect.poll(async () => (await server.texts({ id })).at(-1)).toBe("last");
  await goesQuiet(late);
  expect(late.frames).toBeLessThanOrEqual(3);
});

test("one cursor move reaches each of three peers once, and traffic stops", async () => {
  const server = await startServer("--no-agent");
  const { url, tokens } = await server.createRoom();
  const peers = await Promise.all([1, 2, 3].map(() => connect(server, tokens.edit)));
  const rooms = await Promise.all(peers.map((peer) => peer.find<Room>(url)));
  const heard = rooms.map((room) => {
    const messages: unknown[] = [];
    room.on("ephemeral-message", ({ message }) => messages.push(message));
    return messages;
  });
  await goesQuiet(...peers);
  for (const peer of peers) peer.frames = 0;
  rooms[0]?.broadcast({ x: 1 });
  await expect.poll(() => heard).toEqual([[], [{ x: 1 }], [{ x: 1 }]]);
  await goesQuiet(...peers);
  expect(peers.map((peer) => peer.frames)).toEqual([0, 1, 1]);
});

test("the manual's JavaScript peer posts a message", async () => {
  const server = await startServer("--no-agent");
  const room = await server.createRoom();
  const script = /```js\n(import[^]+?)```/.exec(readFileSync("../docs/protocol.md", "utf8"))?.[1] ?? "";
  const args = ["--input-type=module", "--eval", script, "post.mjs", room.links.edit];
  expect((await promisify(execFile)("node", args)).stdout).toBe("build-bot: The tests pass.\n");
  expect(await server.texts(room)).toEqual(["The tests pass."]);
});
