import wasm from "@automerge/automerge/automerge.wasm?url";
import { initializeWasm } from "@automerge/automerge/slim";
import { expose } from "comlink";
import { Replica, type ReplicaCalls } from "./replica";

const loaded = initializeWasm(wasm);
let replica: Replica;

// The page makes the other calls only once it has heard from the replica.
const calls: ReplicaCalls = {
  open: async (id, known, page) => {
    await loaded;
    replica = new Replica(id, known, page);
  },
  connected: (connection, server, metadata) => replica.relay.connected(connection, server, metadata),
  disconnected: () => replica.relay.disconnected(),
  receive: (message) => replica.relay.receive(message),
  write: (entries) => replica.write(entries),
  save: () => replica.save(),
};

addEventListener("message", ({ ports }) => expose(calls, ports[0]), { once: true });
