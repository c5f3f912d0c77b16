import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";

/** One person's network: a TCP relay to the server, which a test can cut or freeze. */
export interface Line {
  /** The same link, by way of this line. */
  to: (link: string) => string;
  /** Drops every connection, and refuses new ones. */
  cut: () => void;
  /** Swallows what passes, in one direction or both, and tells neither end. Frozen connections never thaw. */
  freeze: (direction?: "both" | "replies") => void;
  /** Lets new connections through. */
  mend: () => void;
}

export async function openLine(server: { url: string }): Promise<Line> {
  const pairs = new Set<[near: Socket, far: Socket]>();
  let state: "open" | "cut" | "both" | "replies" = "open";
  const swallow = ([near, far]: [Socket, Socket]): void => {
    far.unpipe().resume();
    if (state === "both") near.unpipe().resume();
  };
  const relay = createServer({ noDelay: true }, (near) => {
    if (state === "cut") return near.destroy();
    const far = connect({ host: "127.0.0.1", port: Number(new URL(server.url).port), noDelay: true });
    const pair: [Socket, Socket] = [near, far];
    pairs.add(pair);
    near.pipe(far).pipe(near);
    for (const socket of pair) socket.on("error", () => pair.forEach((end) => end.destroy()));
    if (state !== "open") swallow(pair);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(relay.address() as AddressInfo).port}`;
  const cut = (): void => {
    state = "cut";
    for (const socket of [...pairs].flat()) socket.destroy();
    pairs.clear();
  };
  onTestFinished(() => {
    cut();
    relay.close();
  });
  return {
    to: (link) => link.replace(server.url, origin),
    cut,
    freeze: (direction = "both") => {
      state = direction;
      pairs.forEach(swallow);
    },
    mend: () => void (state = "open"),
  };
}
