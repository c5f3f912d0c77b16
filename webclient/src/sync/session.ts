import { createStore } from "zustand";
import { api, ApiError } from "../api";
import type { ComposedEntry, Entry, ReviewAction, RoomView, Snapshot } from "../core";
import { composeJoins, signIn } from "../people/formerSelves";
import type { Person } from "../people/identity";
import { Presence } from "../presence/presence";
import { type Carryover, missingFrom, redactedIn } from "./carryover";
import { RoomDocument } from "./document";
import { saveHeadStart, WORTH_A_HEAD_START } from "./headStart";
import { type Refusal, ServerSocket } from "./socket";
import { isHeld, Outbox, type Unsent } from "./outbox";
import { mayRestateRedacted, refold } from "./refold";
import { eraseDocument } from "./storage";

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

interface Posted {
  id: string;
  /** Whether the entry will outlive the page. */
  stored: boolean;
  shown: Promise<void>;
}

export interface SessionOptions {
  id: string;
  person: Person;
  /** The session feeds this view its entries, and closes it. */
  view: RoomView;
  /** The heads up to which the view has been fed. */
  headStart?: string[];
  carryover: Carryover;
  /** A title that was given in this browser, and that the server may lack. */
  unsentTitle?: string;
  recovery?: Recovery;
  /** The session calls this once the view has dropped redacted words, with the view as it was. */
  onRedacted: (before: Snapshot) => void;
  /** The session calls this when its token may have stopped working. */
  recheckAccess: () => void;
  /** The session calls this once it has stopped syncing and erased its copy. The caller closes it and opens another. */
  onRefused: (recovery: Recovery) => void;
}

/**
 * One open room. A new entry is composed by the view, kept in the outbox, written to the document
 * and sent. It is taken out of the outbox when the server's heads cover it.
 */
export class Session {
  readonly connection = createStore<Connection>(() => ({ state: "connecting" }));
  /** True once the view holds the document. */
  readonly ready = createStore<boolean>(() => false);
  readonly me: string;
  readonly view: RoomView;
  readonly outbox: Outbox;
  readonly presence: Presence;
  /** A redaction replaces the document and its socket. */
  document!: RoomDocument;
  #socket!: ServerSocket;
  readonly #closed = new AbortController();
  #name?: string;
  #signedName?: Entry;
  #canWrite = false;
  #token?: string;
  #unsentTitle?: string;
  /** True while the document is loaded and shown. Otherwise new entries wait in the outbox. */
  #writable = false;
  #replacing = false;
  #synced = false;
  #recovery?: Recovery;
  #posting: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: SessionOptions) {
    this.me = options.person.member;
    this.view = options.view;
    this.#recovery = options.recovery;
    this.outbox = new Outbox(options.id);
    this.presence = new Presence(this.me, (payload) => this.document.broadcast(payload), this.#closed.signal);
    this.#unsentTitle = options.unsentTitle;
    this.#openCopy(options.headStart);
    this.outbox.followOtherTabs(this.#closed.signal, (entry) => {
      if (this.document.ready || this.ready.getState()) void this.view.add([entry]);
      setTimeout(() => this.#repost([entry]), OTHER_TABS_TURN_MS);
    });
  }

  /** Gives the token to connect with, and what it allows. With no token the room stays readable, offline. */
  authorize(token: string | undefined, canWrite: boolean): void {
    this.#canWrite = canWrite;
    this.#token = token;
    this.#socket.setToken(token);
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

  /** Resolves with the message's id once it is stored, here or on the server. */
  async say(text: string, replyTo?: string): Promise<string> {
    const { id, stored } = await this.#post(() => this.view.composeMessage(this.me, text, replyTo));
    if (!stored) await this.outbox.left(id);
    return id;
  }

  async review(action: ReviewAction): Promise<string> {
    const { id, shown } = await this.#post(() => this.view.composeReview(this.me, action));
    await shown;
    return id;
  }

  setTitle(title: string): void {
    this.#unsentTitle = title;
    if (!this.#writable) return;
    const fields: { title?: string } = this.document.roomFields();
    if (fields.title !== title) this.document.write({ section: "room", text: JSON.stringify({ ...fields, title }) });
  }

  /** Asks the server to redact a message. The socket then learns of the new history, as everyone else's does. */
  async redact(message: string): Promise<void> {
    if (!this.#token) throw new ApiError(401, "no working link");
    await api.redact(this.options.id, this.#token, message, await this.view.signRedaction(message));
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

  #post(compose: () => Promise<ComposedEntry>): Promise<Posted> {
    return this.#inTurn(async () => this.#send(await compose()));
  }

  #send(entry: ComposedEntry): Posted {
    const stored = this.outbox.put(entry);
    const shown = this.view.add([entry]);
    this.#writeName();
    if (this.#writable) this.document.write(entry);
    return { id: entry.id, stored, shown };
  }

  /** Signs and writes the person's name, and joins to them the ids that they once had in this room. */
  async #enter(name: string, firstId: string): Promise<void> {
    this.#signedName = await this.view.composeName(this.me, name);
    // If one of these is what the server refuses (the room is full), writing it again would never end.
    if ((this.#recovery?.count ?? 0) >= 2 || !this.#canWrite || this.#closed.signal.aborted) return;
    this.#writeName();
    for (const join of await composeJoins(this.view, firstId, this.options.person)) await this.#send(join).shown;
  }

  #writeName(): void {
    const name = this.#signedName;
    if (this.#closed.signal.aborted || !this.#canWrite || !this.#writable) return;
    if (name && this.document.member(this.me) !== name.text) this.document.write(name);
  }

  /** Starts on the stored copy of the room, or on a fresh one from the server if none is stored. */
  #openCopy(headStart?: string[]): void {
    let first = true;
    this.#socket = new ServerSocket({
      connected: () => this.#connected(),
      unavailable: this.options.recheckAccess,
      disconnected: () => this.#disconnected(),
      refused: (refusal) => this.#refused(refusal),
      history: () => this.document.history,
    });
    this.document = new RoomDocument(this.options.id, this.#socket, headStart, {
      entries: (entries) => {
        this.#unawaited(first ? this.#load(entries, headStart) : this.#show(entries));
        first = false;
      },
      moved: () => this.#moved(),
      ephemeral: (sender, payload) => this.presence.receive(sender, payload),
    });
    this.#socket.setToken(this.#token);
  }

  /** A view that fails says so itself, and one that has been closed never answers. */
  #unawaited(work: Promise<unknown>): void {
    work.catch(() => undefined);
  }

  async #show(entries: Entry[]): Promise<void> {
    const { hidden } = this.options.carryover;
    if (hidden.length === 0) return this.view.add(entries);
    await this.#inTurn(async () => this.view.add(await this.view.redact(entries, hidden)));
  }

  /** Shows a copy that has just loaded. `entries` are those past the head start. */
  async #load(entries: Entry[], headStart?: string[]): Promise<void> {
    const { id, carryover, person } = this.options;
    const copy = this.document;
    const staleHeadStart = !!headStart && !copy.has(headStart);
    const plain = carryover.isEmpty && !staleHeadStart && !mayRestateRedacted(this);
    const shown = plain ? this.view.add(entries.concat(this.outbox.all())) : this.#inTurn(() => this.#showAfresh([]));
    // This comes after the entries, so that the room is drawn without waiting for the key.
    this.#unawaited(signIn(this.view, copy.firstId, person));
    await shown;
    this.ready.setState(true);
    if (copy !== this.document || this.#replacing) return;
    this.#writable = true;
    if (this.#name) this.introduce(this.#name);
    this.#moved();
    if (!staleHeadStart && entries.length < WORTH_A_HEAD_START) return;
    setTimeout(() => {
      if (!this.#closed.signal.aborted && this.#writable && carryover.hidden.length === 0)
        saveHeadStart(id, this.document);
    }, HEAD_START_DELAY_MS);
  }

  async #showAfresh(redacted: string[]): Promise<Entry[]> {
    const before = this.view.getSnapshot();
    const left = await refold(this, this.options.carryover, redacted);
    if (!this.#closed.signal.aborted) this.options.onRedacted(before);
    return left;
  }

  /** The server has another history of the room. The screen stays up while this copy is traded for a fresh one. */
  async #changeHistory(redacted: string[]): Promise<void> {
    const { carryover } = this.options;
    this.#replacing = true;
    this.#writable = this.#synced = false;
    this.document.close();
    const known = new Set([...redactedIn(this.document.written()), ...carryover.hidden]);
    carryover.hide([...known].filter((message) => !redacted.includes(message)));
    const left = await this.#inTurn(() => this.#showAfresh(redacted));
    if (this.#closed.signal.aborted) return;
    // The outbox sends its own entries, and counts their refusals.
    await carryover.replaceCopy(missingFrom(this.outbox.all(), left));
    this.#replacing = false;
    if (!this.#closed.signal.aborted) this.#openCopy();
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
    const { carryover } = this.options;
    if (!this.#canWrite || !this.#synced) return;
    const missing = carryover.entries.length > 0 ? missingFrom(this.document.entries(), carryover.entries) : [];
    if (missing.length > 0) this.document.write(...missing);
    if (this.#unsentTitle) this.setTitle(this.#unsentTitle);
    for (const message of carryover.hidden) this.#unawaited(this.redact(message));
  }

  /** Writes those of the entries that are still unsent and that this copy lacks. */
  #repost(entries: Unsent[]): void {
    if (this.#closed.signal.aborted || !this.#canWrite || !this.#synced || entries.length === 0) return;
    const here = this.#writtenTexts();
    for (const { id } of entries) {
      const entry = this.outbox.store.getState().get(id);
      if (!entry || isHeld(entry) || here.has(entry.text)) continue;
      this.#writeName();
      this.document.write(entry);
    }
  }

  /** Removes from the outbox the entries that are on the server's disk. */
  #dropSaved(): void {
    const unsent = this.outbox.all();
    const { carryover } = this.options;
    const waiting = unsent.length > 0 || carryover.entries.length > 0 || this.#unsentTitle;
    if (!waiting && !this.connection.getState().delayed) return;
    const here = this.#writtenTexts();
    const unsaved = this.document.unsaved();
    const saved = unsent.filter(({ text }) => here.has(text) && !unsaved.has(text));
    this.outbox.remove(saved);
    if (saved.length > 0) this.#recovery = undefined;
    if (unsaved.size > 0) return;
    this.connection.setState({ delayed: undefined });
    if (!this.#canWrite) return;
    carryover.keep([]);
    this.#unsentTitle = undefined;
  }

  #writtenTexts(): Set<string> {
    return new Set(this.document.written().map((entry) => entry.text));
  }

  #connected(): void {
    this.connection.setState({ state: "online" });
    // The repo takes the server as a peer a few promises later, and drops what is broadcast before that.
    setTimeout(() => {
      if (this.#synced) this.presence.greet();
      this.#moved();
    });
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
      if (refusal.history === this.document.history) return this.#socket.retry();
      return this.#unawaited(this.#changeHistory(refusal.redacted ?? []));
    }
    const aboutTheSocket = refusal.code === "protocol" && !refusal.documentId;
    if (!refusal.permanent || aboutTheSocket) return this.connection.setState({ delayed: refusal });
    void this.#abandonCopy(refusal);
  }

  /** Every later change depends on the refused one, so this copy can never sync again. */
  async #abandonCopy(refusal: Refusal): Promise<void> {
    const written = this.document.written();
    const here = new Set(written.map((entry) => entry.text));
    for (const entry of this.outbox.all()) {
      if (here.has(entry.text)) this.outbox.put({ ...entry, refusals: (entry.refusals ?? 0) + 1 });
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
