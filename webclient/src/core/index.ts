import { wrap } from "comlink";
import { createStore, type RemoteEngine } from "./store";
import type { RoomView } from "./types";

export { itemsOf } from "./itemsOf";
export { canJoin } from "./schema";
export { pack } from "./pack";
export * from "./types";

/** Starts a worker, which loads graphcore at once: call it while the document is still loading. */
export function createRoomView(): RoomView {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const broken = new Promise<never>((_, reject) => {
    worker.addEventListener("error", () => reject(new Error("The room's worker could not run: reload the page")));
  });
  return createStore(wrap<RemoteEngine>(worker), broken, () => worker.terminate());
}
