// @ts-check
// Runs the stock automerge-repo client against a server: node edits.mjs URL EDIT...
// It makes one document for each named edit, all on one socket, and prints what became of it.
import { createRequire } from "node:module";

const require = createRequire(new URL("../../../webclient/package.json", import.meta.url));
const A = require("@automerge/automerge");
const { Repo, cbor } = require("@automerge/automerge-repo");
const { WebSocketClientAdapter } = require("@automerge/automerge-repo-network-websocket");

/** @typedef {import("../../../webclient/node_modules/@automerge/automerge-repo").DocHandle<any>} Handle */

/** @type {(count: number, each: (i: number) => void) => void} */
const times = (count, each) => [...Array(count).keys()].forEach(each);

/**
 * Edits 120 times at the heads from before an essay was written.
 * @param {Handle} handle
 * @param {number} essayLength
 * @returns {void}
 */
function editAtOldHeads(handle, essayLength) {
  const heads = handle.heads();
  handle.change((doc) => (doc.essay = "x".repeat(essayLength)));
  times(120, (i) => handle.changeAt(heads, (doc) => (doc.n = i + 1)));
}

/** @type {Record<string, (handle: Handle) => void>} */
const edits = {
  plain: (handle) => handle.change((doc) => (doc.n = 1)),
  picture: (handle) => handle.change((doc) => (doc.image = `data:image/png;base64,${Buffer.alloc(1_700_000, 7).toString("base64")}`)),
  rewrites: (handle) => handle.change((doc) => times(10_001, (i) => (doc.n = i + 1))),
  comments: (handle) =>
    handle.change((doc) => times(1001, (i) => A.mark(doc, ["text"], { start: i % 11, end: (i % 11) + 1 }, `comment:${i}`, true))),
  oldHeads: (handle) => editAtOldHeads(handle, 1000),
  distantHeads: (handle) => editAtOldHeads(handle, 90_000),
  afterEmptyChange: (handle) => {
    const heads = handle.heads();
    handle.update((doc) => A.emptyChange(doc));
    handle.changeAt(heads, (doc) => (doc.n = 1));
  },
  besideMark: (handle) => {
    const heads = handle.heads();
    handle.change((doc) => A.mark(doc, ["text"], { start: 0, end: 5, expand: "none" }, "bold", true));
    handle.changeAt(heads, (doc) => A.splice(doc, ["text"], 5, 0, "!"));
  },
};

const [url, ...names] = process.argv.slice(2);
const adapter = new WebSocketClientAdapter(url);
const repo = new Repo({ network: [adapter] });
await new Promise((connected) => repo.networkSubsystem.once("peer", connected));
adapter.socket.addEventListener("close", () => {
  console.log("the socket closed");
  process.exit(1);
});

for (const name of names) {
  /** @type {Handle} */
  const handle = repo.create({ text: "hello world", n: 0 });
  edits[name](handle);
  const outcome = await new Promise((resolve) => {
    handle.on("remote-heads", ({ heads }) => String(heads) === String(handle.heads()) && resolve("saved"));
    // The adapter only logs an error frame, so the frame is read from its socket.
    adapter.socket.addEventListener("message", (/** @type {MessageEvent} */ { data }) => {
      const frame = cbor.decode(new Uint8Array(data));
      if (frame.type === "error" && frame.documentId === handle.documentId) resolve(`${frame.code} ${frame.message}`);
    });
  });
  console.log(`${name}: ${outcome}`);
}
process.exit();
