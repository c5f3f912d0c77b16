import { startWorker } from "./startWorker";
import { createStore, type RemoteEngine } from "./store";
import type { RoomView } from "./types";

export { itemsOf } from "./itemsOf";
export { canJoin } from "./schema";
export { pack } from "./pack";
export * from "./types";

/** The view's worker starts, and loads graphcore, once `when` resolves. */
export function createRoomView(when: Promise<unknown>): RoomView {
  const create = (): Worker => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const { remote, broken, close } = startWorker<RemoteEngine>(create, when);
  return createStore(remote, broken, close);
}
