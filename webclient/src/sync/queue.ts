import { nanoid } from "nanoid";
import { createStore } from "zustand";
import { local } from "../remembered";
import { until } from "./until";

/** A message as it was typed. It is not an entry yet, since only the view can give it a clock and sign it. */
export interface Queued {
  readonly id: string;
  readonly text: string;
  readonly replyTo?: string;
  readonly sentAt: number;
}

export const queuePrefix = (room: string): string => `synapse.queue.${room}.`;

/**
 * A person's messages, from the press of Enter until they are in the outbox. That is a moment in an open room, and
 * longer while the room loads. They are stored as the outbox's entries are, and for the same reasons.
 */
export class Queue {
  /** Oldest first. */
  readonly store = createStore<readonly Queued[]>(() => []);
  /** For each message that was made from a queued one, the id that it had in the queue. */
  readonly origins = new Map<string, string>();
  readonly #prefix: string;
  readonly #unstored = new Set<Queued>();
  readonly #given = new WeakSet<Queued>();
  #sending = Promise.resolve();
  #lastSentAt = 0;

  constructor(room: string) {
    this.#prefix = queuePrefix(room);
    const stored = local.keys().flatMap((key) => (key.startsWith(this.#prefix) && read(key)) || []);
    this.store.setState(
      stored.sort((a, b) => a.sentAt - b.sentAt),
      true,
    );
  }

  /** Resolves once the message will outlive the page: at once, or else when it has left the queue. */
  async add(text: string, replyTo?: string): Promise<void> {
    this.#lastSentAt = Math.max(Date.now(), this.#lastSentAt + 1);
    const queued = { id: nanoid(12), text, replyTo, sentAt: this.#lastSentAt };
    const stored = local.setItem(this.#prefix + queued.id, JSON.stringify(queued));
    if (!stored) this.#unstored.add(queued);
    this.store.setState((all) => [...all, queued], true);
    if (!stored) await until(this.store, (all) => !all.includes(queued));
  }

  /** Gives each message to `send`, once and one at a time, until the returned function is called. */
  follow(send: (queued: Queued) => Promise<void>): () => void {
    const take = (all: readonly Queued[]): void => {
      for (const queued of all.filter((one) => !this.#given.has(one))) {
        this.#given.add(queued);
        this.#sending = this.#sending.then(() => send(queued));
      }
    };
    take(this.store.getState());
    return this.store.subscribe(take);
  }

  /** Whether another tab, which found the message stored, has sent it. */
  isTaken(queued: Queued): boolean {
    return !this.#unstored.has(queued) && local.getItem(this.#prefix + queued.id) === null;
  }

  /** Call this once the outbox has stored the message. It stays in `store` until the chat can show its entry. */
  unstore(queued: Queued): void {
    local.removeItem(this.#prefix + queued.id);
  }

  remove(queued: Queued): void {
    this.unstore(queued);
    this.#unstored.delete(queued);
    this.store.setState((all) => all.filter((other) => other !== queued), true);
  }
}

function read(key: string): Queued | undefined {
  try {
    const queued = JSON.parse(local.getItem(key) ?? "") as Queued;
    return typeof queued.text === "string" ? queued : undefined;
  } catch {
    return undefined;
  }
}
