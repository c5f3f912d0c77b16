// @ts-check
// The stock sync server with file storage: `node server.js PORT FOLDER`.
import { createServer } from "node:http";
import { Repo } from "@automerge/automerge-repo";
import { WebSocketServerAdapter } from "@automerge/automerge-repo-network-websocket";
import { NodeFSStorageAdapter } from "@automerge/automerge-repo-storage-nodefs";
import { WebSocketServer } from "ws";

const [port, folder] = process.argv.slice(2);

/** At the default of 5 s, a server that is busy for that long drops every peer. @type {number} */
const keepAliveMs = 600_000;

/** @type {import("node:http").Server} */
const server = createServer((_, response) => response.end());

/** @type {WebSocketServer} */
const sockets = new WebSocketServer({ server });

// The adapter attaches some time after the Repo is made, and never answers a peer that came before.
sockets.on("newListener", (/** @type {string} */ event) => {
  if (event === "connection") server.listen({ host: "127.0.0.1", port: Number(port), backlog: 4096 });
});

/** @type {Repo} */
const repo = new Repo({
  network: [new WebSocketServerAdapter(sockets, keepAliveMs)],
  storage: new NodeFSStorageAdapter(folder),
  // A server sends a document only to the peers that ask for it.
  sharePolicy: async () => false,
});

process.on("SIGTERM", () => void repo.flush().finally(() => process.exit()));
