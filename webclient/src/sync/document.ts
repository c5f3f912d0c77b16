import { proxy } from "comlink";
import { type Started, startWorker } from "../core/startWorker";
import { type Entry, LIMITS } from "../core/types";
import type { Page, ReplicaCalls, Report } from "./replica";
import { type Refusal, ServerSocket } from "./socket";
import { DocumentStorage } from "./storage";

export interface DocumentEvents {
  /** The copy has loaded. `pastKnown` is set if it has the heads that `open` was given. */
  loaded: (pastKnown?: Entry[]) => void;
  /** Gives the entries that are new, once the copy has loaded. */
  entries: (entries: Entry[]) => void;
  /** The document's heads or the server's have moved. */
  moved: () => void;
  ephemeral: (sender: string, payload: unknown) => void;
  connected: () => void;
  /** The first sync frame of a connection has been sent, so the server will relay ephemeral messages. */
  subscribed: () => void;
  /** Each failed attempt to connect calls this too. A browser never learns why a handshake failed. */
  disconnected: () => void;
  /** The server does not have the document. That is how a socket on the server key learns of a deletion. */
  unavailable: () => void;
  refused: (refusal: Refusal) => void;
  /** The worker has stopped, or could not start. */
  failed: (cause: unknown) => void;
}

/**
 * A room's document, seen as entries. Automerge runs in a worker (see replica.ts), and this keeps what that has
 * reported, with what has been written since.
 */
export class RoomDocument {
  readonly storage = new DocumentStorage();
  readonly socket: ServerSocket;
  readonly #worker: Started<ReplicaCalls>;
  readonly #closed = new AbortController();
  #last?: Omit<Report, "entries" | "pastKnown">;
  #room?: Entry;
  readonly #members = new Map<string, Entry>();
  /** The messages and reviews, by their texts. */
  readonly #written = new Map<string, Entry>();
  readonly #readings: Entry[] = [];
  /** The writes that the worker has yet to report, each with the function that ends the wait for it. */
  readonly #writing = new Map<Entry[], () => void>();

  /** The worker starts once `when` resolves. */
  constructor(
    private readonly id: string,
    when: Promise<unknown>,
    private readonly events: DocumentEvents,
  ) {
    this.#worker = startWorker(() => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }), when);
    this.#worker.broken.catch(events.failed);
    const { remote } = this.#worker;
    this.socket = new ServerSocket(id, {
      ...events,
      connected: (connection, server, metadata) => {
        void remote.connected(connection, server, metadata);
        events.connected();
      },
      serverGone: () => void remote.disconnected(),
      message: (message) => void remote.receive(message),
    });
  }

  /** Loads the stored copy, and syncs it. The caller already has the entries up to the `known` heads. */
  open(known?: string[]): void {
    const page: Page = {
      storage: this.storage,
      connect: (peerId, metadata) => this.socket.connect(peerId, metadata),
      send: (frame, connection) => this.socket.send(frame, connection),
      report: (report) => this.#take(report),
    };
    this.#worker.remote.open(this.id, known, proxy(page)).catch(this.events.failed);
  }

  /** It is aborted when the document is closed. */
  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  get ready(): boolean {
    return this.#last !== undefined;
  }

  /** Whether this copy has all that the server last announced. */
  get caughtUp(): boolean {
    return this.#last?.unsaved !== undefined;
  }

  get history(): string | undefined {
    return this.#last?.history;
  }

  get firstId(): string {
    return this.#last?.firstId ?? "";
  }

  heads(): string[] {
    return this.#last?.heads ?? [];
  }

  save(): Promise<Uint8Array> {
    if (this.closed.aborted) return Promise.reject(new Error("the room is being loaded again: try again in a moment"));
    return this.#worker.remote.save();
  }

  entries(): Entry[] {
    return this.#room ? [this.#room, ...this.#members.values()].concat(this.written(), this.#readings) : [];
  }

  /** The messages and reviews: what people write. */
  written(): Entry[] {
    return [...this.#written.values()];
  }

  /** Whether the copy has a message or a review. */
  holds({ text }: Entry): boolean {
    return this.#written.has(text);
  }

  /** The texts of the entries that are here but not on the server's disk. The copy must be `caughtUp`. */
  unsaved(): Set<string> {
    return new Set(
      [...this.#writing.keys()]
        .flat()
        .map(({ text }) => text)
        .concat(this.#last?.unsaved ?? []),
    );
  }

  /** The fields of the `room` entry, with those that this version does not know. */
  roomFields(): object {
    return fieldsOf(this.#room?.text);
  }

  member(id: string): string | undefined {
    return this.#members.get(id)?.text;
  }

  /** The name that a member gave, whomever they are shown as. */
  memberName(id: string): string | undefined {
    const { name } = fieldsOf(this.member(id));
    return typeof name === "string" ? name.slice(0, LIMITS.name) : undefined;
  }

  /**
   * Appends to a list, or sets a member or the room, and sends the change at once. The document must be `ready`. It
   * resolves once the heads cover the entries, or the document has been closed.
   */
  write(...entries: Entry[]): Promise<void> {
    if (this.closed.aborted) return Promise.resolve();
    // The readings are kept when they are reported, since nothing would tell that they are here already.
    for (const entry of entries) if (entry.section !== "readings") this.#keep(entry);
    return new Promise((resolve) => {
      this.#writing.set(entries, resolve);
      this.#worker.remote.write(entries).then(() => {
        this.#writing.delete(entries);
        resolve();
        this.events.moved();
      }, this.events.failed);
    });
  }

  /** Stores and reports nothing more. What the throttled save has missed is on the server or in the outbox. */
  close(): void {
    this.#closed.abort();
    this.storage.close();
    this.socket.disconnect();
    this.#worker.close();
    for (const resolve of this.#writing.values()) resolve();
  }

  #take({ entries, pastKnown, ...state }: Report): void {
    if (this.closed.aborted) return;
    const first = !this.#last;
    this.#last = state;
    for (const entry of entries) this.#keep(entry);
    if (first) this.events.loaded(pastKnown);
    else if (entries.length > 0) this.events.entries(entries);
    this.events.moved();
  }

  #keep(entry: Entry): void {
    if (entry.section === "room") this.#room = entry;
    else if (entry.section === "members") this.#members.set(entry.key ?? "", entry);
    else if (entry.section === "readings") this.#readings.push(entry);
    else this.#written.set(entry.text, { section: entry.section, text: entry.text });
  }
}

function fieldsOf(text: string = ""): Record<string, unknown> {
  try {
    return { ...(JSON.parse(text) as object) };
  } catch {
    return {};
  }
}
