import { nanoid } from "nanoid";
import { createStore } from "zustand";
import type { Message } from "../core";
import { local } from "../remembered";
import { takeLease } from "./storage";
import { until } from "./until";

/** A tab that has begun to send a message is given this long, in case it has been closed since. */
const LEASE_MS = 5000;
const ASK_AGAIN_MS = 50;

/** A message as it was typed. It is not an entry yet, since only the view can give it a clock and sign it. */
export interface Queued {
  readonly id: string;
  readonly text: string;
  readonly replyTo?: string;
  readonly sentAt: number;
  /** The id of its entry, once that is in the outbox. All that can be left to send is a command's mark. */
  readonly sentAs?: string;
}

/** Finds the message that was made from a queued one, by this tab or another. */
export function sentFrom({ sentAt }: Queued, me: string, messages: readonly Message[]): Message | undefined {
  return messages.findLast((message) => message.sentAt === sentAt && message.author === me);
}

export const queuePrefix = (room: string): string => `synapse.queue.${room}.`;

/**
 * A person's messages, from the press of Enter until they and their marks are in the outbox. That is a moment in an
 * open room, and longer while the room loads. They are stored as the outbox's entries are, and for the same reasons.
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

  constructor(private readonly room: string) {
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

  /** Gives a message as it is stored now, or undefined if another tab has sent it. */
  current(queued: Queued): Queued | undefined {
    return this.#unstored.has(queued) ? queued : read(this.#prefix + queued.id);
  }

  /** Every tab that opens finds the stored messages. This resolves once no other tab is about to send this one. */
  async waitForOtherTabs(queued: Queued): Promise<void> {
    while (this.current(queued) && !(await takeLease([this.room, "sender"], LEASE_MS)))
      await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
  }

  /** Call this once the outbox has stored the message's entry, so that no later visit makes another. */
  noteSent(queued: Queued, sentAs: string): void {
    const key = this.#prefix + queued.id;
    if (!local.setItem(key, JSON.stringify({ ...queued, sentAs }))) local.removeItem(key);
  }

  remove(queued: Queued): void {
    local.removeItem(this.#prefix + queued.id);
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
