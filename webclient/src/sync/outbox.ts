import { createStore } from "zustand";
import type { Entry } from "../core";
import { local } from "../remembered";
import { queuePrefix } from "./queue";
import { until } from "./until";

/** A message or review that the server has yet to save. */
export interface Unsent extends Entry {
  readonly id: string;
  /** How often the server has refused, for good, a copy of the room that held it. */
  readonly refusals?: number;
}

export type UnsentById = ReadonlyMap<string, Unsent>;

/** An entry that was refused even on a fresh copy of the room is held until the person retries or discards it. */
export function isHeld(entry: Unsent): boolean {
  return (entry.refusals ?? 0) >= 2;
}

const prefix = (room: string): string => `synapse.outbox.${room}.`;

/** Counts queued messages too. */
export function countUnsent(room: string): number {
  return local.keys().filter((key) => key.startsWith(prefix(room)) || key.startsWith(queuePrefix(room))).length;
}

/**
 * A person's entries, from when they are written until they are on the server's disk. They are kept apart
 * from the document, which is saved late and is thrown away after a refusal. localStorage is synchronous,
 * so a tab that closes at once loses nothing; each entry has its own key, so tabs never overwrite each other.
 */
export class Outbox {
  readonly store = createStore<UnsentById>(() => new Map());
  readonly #prefix: string;

  constructor(room: string) {
    this.#prefix = prefix(room);
    const stored = local.keys().flatMap((key) => this.#read(key) ?? []);
    this.store.setState(new Map(stored.map((entry) => [entry.id, entry])), true);
  }

  all(): Unsent[] {
    return [...this.store.getState().values()];
  }

  /** Says whether the entry will outlive the page. */
  put(entry: Unsent): boolean {
    this.#mirror(entry);
    return local.setItem(this.#prefix + entry.id, JSON.stringify(entry));
  }

  remove(entries: Unsent[]): void {
    if (entries.length === 0) return;
    const left = new Map(this.store.getState());
    for (const { id } of entries) {
      left.delete(id);
      local.removeItem(this.#prefix + id);
    }
    this.store.setState(left, true);
  }

  /** Resolves when the entry has left the outbox. */
  left(id: string): Promise<void> {
    return until(this.store, (unsent) => !unsent.has(id));
  }

  /** Takes in what this browser's other tabs write, so that it shows here while offline too. */
  followOtherTabs(signal: AbortSignal, adopted: (entry: Unsent) => void): void {
    const follow = ({ key, newValue }: StorageEvent): void => {
      if (!key?.startsWith(this.#prefix)) return;
      const entry = newValue && this.#read(key);
      if (entry) {
        this.#mirror(entry);
        adopted(entry);
      } else {
        this.remove(this.all().filter(({ id }) => this.#prefix + id === key));
      }
    };
    addEventListener("storage", follow, { signal });
  }

  #mirror(entry: Unsent): void {
    this.store.setState((unsent) => new Map(unsent).set(entry.id, entry), true);
  }

  #read(key: string): Unsent | undefined {
    if (!key.startsWith(this.#prefix)) return undefined;
    try {
      const entry = JSON.parse(local.getItem(key) ?? "") as Unsent;
      return typeof entry.text === "string" ? entry : undefined;
    } catch {
      return undefined;
    }
  }
}
