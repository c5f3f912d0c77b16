import { createStore } from "zustand";
import { api, ApiError } from "../api";
import type { ComposedEntry, Entry, ReviewAction, RoomView, Snapshot } from "../core";
import { composeJoins, signIn } from "../people/formerSelves";
import type { Person } from "../people/identity";
import { Presence } from "../presence/presence";
import { Carryover, missingFrom, redactedIn } from "./carryover";
import { RoomDocument } from "./document";
import { feedHeadStart, saveHeadStart, WORTH_A_HEAD_START } from "./headStart";
import { keepLatest } from "./latest";
import { isHeld, Outbox, type Unsent } from "./outbox";
import { Queue, type Queued, sentFrom } from "./queue";
import { mayRestateRedacted, refold } from "./refold";
import type { Refusal } from "./socket";
import { eraseDocument } from "./storage";
import { until } from "./until";

/** How long the tab that wrote an entry has to send it before the others do. */
const OTHER_TABS_TURN_MS = 3000;
/** Saving a head start waits this long, so that a room that has just opened is drawn first. */
const HEAD_START_DELAY_MS = 500;

export interface Connection {
  state: "connecting" | "online" | "offline";
  /** Why the server takes no changes for now. The socket keeps trying. */
  delayed?: Refusal;
}

/** What one session leaves to the next when the server has refused its copy of the room for good. */
export interface Recovery {
  refusal: Refusal;
  /** The person's own entries in that copy. A server restored from a backup may lack some that it once saved. */
  entries: Unsent[];
  /** How many sessions in a row have ended this way. */
  count: number;
}

export interface SessionOptions {
  id: string;
  person: Person;
  /** The session feeds this view its entries, and closes it. */
  view: RoomView;
  /** The room starts to load once this resolves. Messages can be queued before that. */
  when: Promise<unknown>;
  /** A title that was given in this browser, and that the server may lack. */
  unsentTitle?: string;
  recovery?: Recovery;
  /** The session calls this once the view has dropped redacted words, with the view as it was. */
  onRedacted: (before: Snapshot) => void;
  /** The session calls this when its token may have stopped working. */
  recheckAccess: () => void;
  /** The session calls this once it has stopped syncing and erased its copy. The caller closes it and opens another. */
  onRefused: (recovery: Recovery) => void;
  /** The session calls this if it cannot go on. */
  onFailed: (cause: unknown) => void;
}

/**
 * One open room. A typed message waits in the queue. A new entry is composed by the view, kept in the outbox, written
 * to the document and sent. It is taken out of the outbox when the server's heads cover it.
 */
export class Session {
  readonly connection = createStore<Connection>(() => ({ state: "connecting" }));
  /** True once the view holds the document. */
  readonly ready = createStore<boolean>(() => false);
  /** Resolves with the time when it first is. */
  readonly loaded = until(this.ready, Boolean).then(Date.now);
  /** Resolves when the room starts to load. */
  readonly started: Promise<unknown>;
  readonly me: string;
  readonly view: RoomView;
  readonly queue: Queue;
  readonly outbox: Outbox;
  readonly presence: Presence;
  /** A redaction replaces the document and its socket. */
  document!: RoomDocument;
  readonly #carryover: Carryover;
  readonly #closed = new AbortController();
  #name?: string;
  #signedName?: Entry;
  #canWrite = false;
  #token?: string;
  #unsentTitle?: string;
  /** True while the document is loaded and shown. Otherwise new entries wait in the outbox. */
  #writable = false;
  #hasHeadStart = false;
  #replacing = false;
  #synced = false;
  #recovery?: Recovery;
  #posting: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: SessionOptions) {
    this.me = options.person.member;
    this.view = options.view;
    this.started = options.when;
    this.#recovery = options.recovery;
    this.#carryover = new Carryover(options.id);
    this.queue = new Queue(options.id);
    this.outbox = new Outbox(options.id);
    this.presence = new Presence(this.me, (payload) => this.document.socket.broadcast(payload), this.#closed.signal);
    this.#unsentTitle = options.unsentTitle;
    this.#newCopy();
    options.when
      .then(() => Promise.all([feedHeadStart(options.id, this.view), this.#carryover.load()]))
      .then(([headStart]) => this.#open(headStart), options.onFailed);
    this.outbox.followOtherTabs(this.#closed.signal, (entry) => {
      if (this.document.ready || this.ready.getState()) void this.view.add([entry]);
      setTimeout(() => this.#repost([entry]), OTHER_TABS_TURN_MS);
    });
  }

  /** Gives the token to connect with, and what it allows. With no token the room stays readable, offline. */
  authorize(token: string | undefined, canWrite: boolean): void {
    this.#canWrite = canWrite;
    this.#token = token;
    this.document.socket.setToken(token);
    if (!token) {
      this.presence.forgetOthers();
      this.connection.setState({ state: "offline" }, true);
    }
    if (this.#name) this.introduce(this.#name);
    this.#refill();
    this.#repost(this.outbox.all());
  }

  /** Enters the room under a name, or changes it. Until then the session only reads. */
  introduce(name: string): void {
    this.#name = name;
    this.presence.introduce(name);
    if (!this.#writable) return;
    const { firstId } = this.document;
    this.#unawaited(this.#inTurn(() => this.#enter(name, firstId)));
  }

  /**
   * Makes an entry of a queued message, with `text` for its words, once the room has loaded. Then it gives the
   * entry's id to `mark`, and takes the message from the queue. It goes on from where an earlier visit stopped.
   */
  async post(queued: Queued, text: string, mark?: (message: string) => Promise<unknown>): Promise<void> {
    if (queued.sentAt <= (await this.loaded)) await this.queue.waitForOtherTabs(queued);
    let safe = Promise.resolve();
    const message = await this.#inTurn(async () => {
      const current = this.queue.current(queued);
      if (!current) return undefined;
      const sentAs = current.sentAs ?? sentFrom(queued, this.me, this.view.getSnapshot().messages)?.id;
      if (sentAs) return sentAs;
      const entry = await this.view.composeMessage(this.me, text, queued.replyTo, queued.sentAt);
      this.queue.origins.set(entry.id, queued.id);
      if (this.outbox.put(entry)) this.queue.noteSent(queued, entry.id);
      else safe = this.outbox.left(entry.id);
      await this.#send(entry);
      return entry.id;
    });
    if (message) await mark?.(message);
    void safe.then(() => this.queue.remove(queued));
  }

  /** Resolves with the review's id once the view has it. */
  async review(action: ReviewAction): Promise<string> {
    await this.loaded;
    return this.#inTurn(async () => {
      const entry = await this.view.composeReview(this.me, action);
      this.outbox.put(entry);
      await this.#send(entry);
      return entry.id;
    });
  }

  setTitle(title: string): void {
    this.#unsentTitle = title;
    if (!this.#writable) return;
    const fields: { title?: string } = this.document.roomFields();
    if (fields.title !== title)
      void this.document.write({ section: "room", text: JSON.stringify({ ...fields, title }) });
  }

  /** Asks the server to redact a message. The socket then learns of the new history, as everyone else's does. */
  async redact(message: string): Promise<void> {
    await this.loaded;
    if (!this.#token) throw new ApiError(401, "no working link");
    await api.redact(this.options.id, this.#token, message, await this.view.signRedaction(message));
    // The page may be closed before the socket has heard, and the stored copy still has the words.
    if (!this.#replacing && !this.view.getSnapshot().messageById.get(message)?.redacted)
      this.#carryover.hide([message]);
  }

  /** Gives held entries one more try. */
  retry(entries: Unsent[]): void {
    for (const entry of entries) this.outbox.put({ ...entry, refusals: 1 });
    this.#repost(entries);
  }

  close(): void {
    this.#closed.abort();
    this.document.close();
    this.view.close();
  }

  /** Entries are written one at a time, since an entry's clock must follow that of the one before. */
  #inTurn<T>(write: () => Promise<T>): Promise<T> {
    const written = this.#posting.then(write);
    this.#posting = written.catch(() => undefined);
    return written;
  }

  /** Writes an entry that is in the outbox, and then shows it, so that the heads cover all that the view has. */
  async #send(entry: ComposedEntry): Promise<void> {
    this.#writeName();
    if (this.#writable && this.#canWrite) await this.document.write(entry);
    await this.view.add([entry]);
  }

  /** Signs and writes the person's name, and joins to them the ids that they once had in this room. */
  async #enter(name: string, firstId: string): Promise<void> {
    this.#signedName = await this.view.composeName(this.me, name);
    // If one of these is what the server refuses (the room is full), writing it again would never end.
    if ((this.#recovery?.count ?? 0) >= 2 || !this.#canWrite || this.#closed.signal.aborted) return;
    this.#writeName();
    for (const join of await composeJoins(this.view, firstId, this.options.person)) {
      this.outbox.put(join);
      await this.#send(join);
    }
  }

  #writeName(): void {
    const name = this.#signedName;
    if (this.#closed.signal.aborted || !this.#canWrite || !this.#writable) return;
    if (name && this.document.member(this.me) !== name.text) void this.document.write(name);
  }

  #newCopy(): void {
    const { id, when, recheckAccess, onFailed } = this.options;
    this.document = new RoomDocument(id, when, {
      loaded: (pastHeadStart) => this.#unawaited(this.#load(pastHeadStart)),
      entries: (entries) => this.#unawaited(this.#show(entries)),
      moved: () => this.#moved(),
      ephemeral: (sender, payload) => this.presence.receive(sender, payload),
      connected: () => this.#connected(),
      subscribed: () => this.#synced && this.presence.greet(),
      disconnected: () => this.#disconnected(),
      unavailable: recheckAccess,
      refused: (refusal) => this.#refused(refusal),
      failed: onFailed,
    });
    this.document.socket.setToken(this.#token);
  }

  /** Starts on the stored copy of the room, or on a fresh one from the server if none is stored. */
  #open(headStart?: string[]): void {
    this.#hasHeadStart = !!headStart;
    this.document.open(headStart);
  }

  /** A view that fails says so itself, and one that has been closed never answers. */
  #unawaited(work: Promise<unknown>): void {
    work.catch(() => undefined);
  }

  async #show(entries: Entry[]): Promise<void> {
    const { hidden } = this.#carryover;
    if (hidden.length === 0) return this.view.add(entries);
    await this.#inTurn(async () => this.view.add(await this.view.redact(entries, hidden)));
  }

  /** Shows a copy that has just loaded. */
  async #load(pastHeadStart?: Entry[]): Promise<void> {
    const { id, person } = this.options;
    const [copy, carryover] = [this.document, this.#carryover];
    if (carryover.hidden.length > 0) carryover.stopHiding(redactedIn(copy.written()));
    const entries = pastHeadStart ?? copy.entries();
    const staleHeadStart = this.#hasHeadStart && !pastHeadStart;
    const plain = carryover.isEmpty && !staleHeadStart && !mayRestateRedacted(this);
    const shown = plain ? this.view.add(entries.concat(this.outbox.all())) : this.#inTurn(() => this.#showAfresh());
    // This comes after the entries, so that the room is drawn without waiting for the key.
    this.#unawaited(signIn(this.view, copy.firstId, person));
    await shown;
    this.ready.setState(true);
    if (copy !== this.document || this.#replacing) return;
    this.#writable = true;
    if (this.#name) this.introduce(this.#name);
    this.#moved();
    keepLatest(id, this.me, this.view, copy);
    if (!staleHeadStart && entries.length < WORTH_A_HEAD_START) return;
    setTimeout(() => {
      if (!this.#closed.signal.aborted && this.#writable && carryover.hidden.length === 0)
        saveHeadStart(id, this.document);
    }, HEAD_START_DELAY_MS);
  }

  async #showAfresh(): Promise<Entry[]> {
    const before = this.view.getSnapshot();
    const left = await refold(this, this.#carryover);
    if (!this.#closed.signal.aborted) this.options.onRedacted(before);
    return left;
  }

  /** The server has another history of the room. The screen stays up while this copy is traded for a fresh one. */
  async #changeHistory(redacted: string[]): Promise<void> {
    const carryover = this.#carryover;
    this.#replacing = true;
    this.#writable = this.#synced = false;
    this.document.close();
    carryover.hide([...redactedIn(this.document.written()), ...redacted]);
    const left = await this.#inTurn(() => this.#showAfresh());
    if (this.#closed.signal.aborted) return;
    // The outbox sends its own entries, and counts their refusals.
    await carryover.replaceCopy(missingFrom(this.outbox.all(), left));
    carryover.stopHiding(redacted);
    this.#replacing = false;
    if (this.#closed.signal.aborted) return;
    this.#newCopy();
    this.#open();
  }

  #moved(): void {
    if (this.#closed.signal.aborted || !this.#writable || !this.document.caughtUp) return;
    if (!this.#synced) {
      this.#synced = true;
      this.#resume();
    }
    this.#dropSaved();
  }

  /** Runs when the server first shows what it has. Any sooner, an entry that it already has would be written twice. */
  #resume(): void {
    for (const entry of this.#recovery ? missingFrom(this.document.written(), this.#recovery.entries) : [])
      if (!this.outbox.store.getState().has(entry.id)) this.outbox.put(entry);
    this.#refill();
    this.#repost(this.outbox.all());
    this.presence.greet();
  }

  /** Gives the server what it lacks of another history: entries, a title, and any redaction that it has lost. */
  #refill(): void {
    const carryover = this.#carryover;
    if (!this.#canWrite || !this.#synced) return;
    const missing = carryover.entries.length > 0 ? missingFrom(this.document.entries(), carryover.entries) : [];
    if (missing.length > 0) void this.document.write(...missing);
    if (this.#unsentTitle) this.setTitle(this.#unsentTitle);
    for (const message of carryover.hidden) this.#unawaited(this.redact(message));
  }

  /** Writes those of the entries that are still unsent and that this copy lacks. */
  #repost(entries: Unsent[]): void {
    if (this.#closed.signal.aborted || !this.#canWrite || !this.#synced || entries.length === 0) return;
    for (const { id } of entries) {
      const entry = this.outbox.store.getState().get(id);
      if (!entry || isHeld(entry) || this.document.holds(entry)) continue;
      this.#writeName();
      void this.document.write(entry);
    }
  }

  /** Removes from the outbox the entries that are on the server's disk. */
  #dropSaved(): void {
    const unsent = this.outbox.all();
    const carryover = this.#carryover;
    const waiting = unsent.length > 0 || carryover.entries.length > 0 || this.#unsentTitle;
    if (!waiting && !this.connection.getState().delayed) return;
    const unsaved = this.document.unsaved();
    const saved = unsent.filter((entry) => this.document.holds(entry) && !unsaved.has(entry.text));
    this.outbox.remove(saved);
    if (saved.length > 0) this.#recovery = undefined;
    if (unsaved.size > 0) return;
    this.connection.setState({ delayed: undefined });
    if (!this.#canWrite) return;
    carryover.keep([]);
    this.#unsentTitle = undefined;
  }

  #connected(): void {
    this.connection.setState({ state: "online" });
    this.#moved();
  }

  #disconnected(): void {
    this.connection.setState({ state: "offline" });
    this.presence.forgetOthers();
    this.options.recheckAccess();
  }

  #refused(refusal: Refusal): void {
    if (refusal.code === "revoked" || refusal.code === "deleted") return this.options.recheckAccess();
    if (refusal.history) {
      // With the same history the copy is good, and the server has only stopped listening to this socket.
      if (refusal.history === this.document.history) return this.document.socket.retry();
      return this.#unawaited(this.#changeHistory(refusal.redacted ?? []));
    }
    const aboutTheSocket = refusal.code === "protocol" && !refusal.documentId;
    if (!refusal.permanent || aboutTheSocket) return this.connection.setState({ delayed: refusal });
    void this.#abandonCopy(refusal);
  }

  /** Every later change depends on the refused one, so this copy can never sync again. */
  async #abandonCopy(refusal: Refusal): Promise<void> {
    const written = this.document.written();
    for (const entry of this.outbox.all()) {
      if (this.document.holds(entry)) this.outbox.put({ ...entry, refusals: (entry.refusals ?? 0) + 1 });
    }
    // The view stays open until the next session takes over, so what is written meanwhile still reaches the outbox.
    this.#closed.abort();
    this.document.close();
    const own = await this.view.writtenBy(this.me, written);
    await eraseDocument(this.options.id);
    this.options.onRefused({
      refusal,
      entries: [...this.outbox.all(), ...own],
      count: (this.#recovery?.count ?? 0) + 1,
    });
  }
}
