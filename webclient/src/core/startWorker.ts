import { type Remote, wrap } from "comlink";

export interface Started<Api> {
  remote: Remote<Api>;
  /** Rejects if the worker will never answer. */
  broken: Promise<never>;
  close: () => void;
}

/**
 * Starts a worker once `when` resolves. Calls made before that wait, in order. The worker's first message brings the
 * port on which it must expose its functions.
 */
export function startWorker<Api>(create: () => Worker, when: Promise<unknown>): Started<Api> {
  const { port1, port2 } = new MessageChannel();
  let worker: Worker | undefined;
  let closed = false;
  const broken = new Promise<never>((_, reject) => {
    void when.then(() => {
      if (closed) return;
      worker = create();
      worker.addEventListener("error", () => reject(new Error("The room's worker could not run: reload the page")));
      worker.postMessage(null, [port2]);
    });
  });
  function close(): void {
    closed = true;
    port1.close();
    worker?.terminate();
  }
  return { remote: wrap<Api>(port1), broken, close };
}
