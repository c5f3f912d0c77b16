// @ts-check
// Three stock clients join a room: node presence.mjs URL ROOM. One takes Ana's peer id and the session
// id that it saw, and says that she has left. The script prints what a third then hears under her id.
import { setImmediate } from "node:timers";
import { createRequire } from "node:module";

const require = createRequire(new URL("../../../webclient/package.json", import.meta.url));
const { Repo, cbor } = require("@automerge/automerge-repo");
const { WebSocketClientAdapter } = require("@automerge/automerge-repo-network-websocket");

const [url, documentId] = process.argv.slice(2);

/** @type {(peerId: string) => Promise<{ adapter: any, room: any }>} */
async function join(peerId) {
  const adapter = new WebSocketClientAdapter(url);
  const repo = new Repo({ peerId, network: [adapter] });
  await new Promise((connected) => repo.networkSubsystem.once("peer", connected));
  return { adapter, room: await repo.find(`automerge:${documentId}`) };
}

const [ana, witness, impostor] = await Promise.all(["ana", "witness", "ana"].map(join));
witness.room.on("ephemeral-message", (/** @type {{ senderId: string, message: string }} */ { senderId, message }) => {
  if (senderId === "ana") console.log(message);
});

/** @type {() => Promise<{ sessionId: string }>} the next ephemeral frame that reaches the witness */
const nextFrame = () =>
  new Promise((resolve) => witness.adapter.on("message", (/** @type {any} */ frame) => frame.type === "ephemeral" && resolve(frame)));

ana.room.broadcast("here");
const { sessionId } = await nextFrame();
impostor.adapter.send({ type: "ephemeral", senderId: "ana", documentId, sessionId, count: 2 ** 31, data: cbor.encode("leave") });
await nextFrame();
ana.room.broadcast("still here");
await nextFrame();
setImmediate(() => process.exit());
