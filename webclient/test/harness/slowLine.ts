import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

/** Connections take turns in pieces of this size, as they would in packets. */
const PIECE_BYTES = 6000;
/** A timer fires late, so a connection may queue this far ahead without leaving the line idle. */
const QUEUE_MS = 10;

/**
 * A TCP relay to the server that is as slow as a real line, for workers and sockets too. All connections share its
 * rate, and each takes a round trip to open. It returns a function that gives the same link by way of this line.
 */
export async function openSlowLine(
  server: { url: string },
  { bitsPerSecond, roundTripMs }: { bitsPerSecond: number; roundTripMs: number },
): Promise<(link: string) => string> {
  function direction(): (from: Socket, to: Socket) => Promise<void> {
    let busyUntil = 0;
    return async (from, to) => {
      let delivered: Promise<unknown> = Promise.resolve();
      for await (const chunk of from as AsyncIterable<Buffer>) {
        for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
          const piece = chunk.subarray(at, at + PIECE_BYTES);
          busyUntil = Math.max(busyUntil, performance.now()) + (piece.length * 8000) / bitsPerSecond;
          const wait = busyUntil - performance.now();
          delivered = Promise.all([delivered, sleep(wait + roundTripMs / 2)]).then(() => to.write(piece));
          if (wait > QUEUE_MS) await sleep(wait - QUEUE_MS);
        }
      }
      await delivered;
    };
  }
  const [up, down] = [direction(), direction()];
  const relay = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: "127.0.0.1", port: Number(new URL(server.url).port), noDelay: true });
    const end = (): void => [near, far].forEach((socket) => socket.destroy());
    for (const socket of [near, far]) socket.on("error", end);
    sleep(roundTripMs)
      .then(() => Promise.race([up(near, far), down(far, near)]))
      .then(end, end);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void relay.close());
  return (link) => link.replace(server.url, `http://127.0.0.1:${(relay.address() as AddressInfo).port}`);
}
