import { base64, base64urlnopad } from "@scure/base";
import { createStore } from "zustand";
import type { ComposedEntry, Entry, ReviewAction, RoomView } from "../core";
import type { Person } from "../people/identity";
import { Presence } from "../presence/presence";
import { RoomDocument } from "./document";
import { saveHeadStart, WORTH_A_HEAD_START } from "./headStart";
import { type Refusal, ServerSocket } from "./socket";
import { isHeld, Outbox, type Unsent } from "./outbox";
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
  recovery?: Recovery;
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
  readonly document: RoomDocument;
  readonly #socket: ServerSocket;
  readonly #closed = new AbortController();
  #name?: string;
  #signedName?: Entry;
  #canWrite = false;
  #loaded = false;
  #synced = false;
  #recovery?: Recovery;
  #posting: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: SessionOptions) {
    this.me = options.person.member;
    this.view = options.view;
    this.#recovery = options.recovery;
    this.outbox = new Outbox(options.id);
    this.presence = new Presence(this.me, (payload) => this.document.broadcast(payload), this.#closed.signal);
    this.#socket = new ServerSocket({
      connected: () => this.#connected(),
      unavailable: options.recheckAccess,
      disconnected: () => this.#disconnected(),
      refused: (refusal) => this.#refused(refusal),
    });
    this.document = new RoomDocument(options.id, this.#socket, options.headStart, {
      entries: (entries) => this.#arrived(entries),
      moved: () => this.#moved(),
      ephemeral: (sender, payload) => this.presence.receive(sender, payload),
    });
    this.outbox.followOtherTabs(this.#closed.signal, (entry) => {
      if (this.#loaded) void this.view.add([entry]);
      setTimeout(() => this.#repost([entry]), OTHER_TABS_TURN_MS);
    });
  }

  /** Gives the token to connect with, and what it allows. With no token the room stays readable, offline. */
  authorize(token: string | undefined, canWrite: boolean): void {
    this.#canWrite = canWrite;
    this.#socket.setToken(token);
    if (!token) {
      this.presence.forgetOthers();
      this.connection.setState({ state: "offline" }, true);
    }
    if (this.#name) this.introduce(this.#name);
    this.#repost(this.outbox.all());
  }

  /** Enters the room under a name, or changes it. Until then the session only reads. */
  introduce(name: string): void {
    this.#name = name;
    this.presence.introduce(name);
    if (this.#loaded) this.#inTurn(() => this.#enter(name)).catch(() => undefined); // A view that fails says so itself.
  }

  /** Resolves once the message is stored, here or on the server. */
  async say(text: string, replyTo?: string): Promise<void> {
    const { id, stored } = await this.#post(() => this.view.composeMessage(this.me, text, replyTo));
    if (!stored) await this.outbox.left(id);
  }

  async review(action: ReviewAction): Promise<string> {
    const { id, shown } = await this.#post(() => this.view.composeReview(this.me, action));
    await shown;
    return id;
  }

  setTitle(title: string): void {
    this.document.write({ section: "room", text: JSON.stringify({ ...this.document.roomFields(), title }) });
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
    this.document.write(entry);
    return { id: entry.id, stored, shown };
  }

  /** Signs and writes the person's name, and joins to them the unsigned ids that they once had in this room. */
  async #enter(name: string): Promise<void> {
    this.#signedName = await this.view.composeName(this.me, name);
    // If one of these is what the server refuses (the room is full), writing it again would never end.
    if ((this.#recovery?.count ?? 0) >= 2 || !this.#canWrite || this.#closed.signal.aborted) return;
    this.#writeName();
    for (const member of this.options.person.formerIds) {
      const { members, reviews } = this.view.getSnapshot();
      // A join that has been undone is not made again.
      if (!members.has(member) || reviews.some((r) => r.action === "join" && r.member === member && r.into === this.me))
        continue;
      await this.#send(await this.view.composeReview(this.me, { action: "join", member, into: this.me })).shown;
    }
  }

  #writeName(): void {
    const name = this.#signedName;
    if (this.#closed.signal.aborted || !this.#canWrite || !name || this.document.member(this.me) === name.text) return;
    this.document.write(name);
  }

  #arrived(entries: Entry[]): void {
    if (this.#loaded) return void this.view.add(entries);
    this.#loaded = true;
    void this.view.add(entries.concat(this.outbox.all())).then(() => {
      this.ready.setState(true);
      if (entries.length < WORTH_A_HEAD_START) return;
      setTimeout(
        () => this.#closed.signal.aborted || saveHeadStart(this.options.id, this.document),
        HEAD_START_DELAY_MS,
      );
    });
    // This comes after the entries, so that the room is drawn without waiting for the key.
    const { secret, device } = this.options.person;
    void this.view.signIn({
      secret: base64.encode(base64urlnopad.decode(secret)),
      device,
      room: this.document.firstId,
    });
    queueMicrotask(() => this.#name && this.introduce(this.#name));
  }

  #moved(): void {
    if (this.#closed.signal.aborted || !this.document.caughtUp) return;
    if (!this.#synced) {
      this.#synced = true;
      this.#resume();
    }
    this.#dropSaved();
  }

  /** Runs when the server first shows what it has. Any sooner, an entry that it already has would be written twice. */
  #resume(): void {
    if (this.#recovery) {
      const here = this.#writtenTexts();
      for (const entry of this.#recovery.entries)
        if (!here.has(entry.text) && !this.outbox.store.getState().has(entry.id)) this.outbox.put(entry);
    }
    this.#repost(this.outbox.all());
    this.presence.greet();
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
    if (unsent.length === 0 && !this.connection.getState().delayed) return;
    const here = this.#writtenTexts();
    const unsaved = this.document.unsaved();
    const saved = unsent.filter(({ text }) => here.has(text) && !unsaved.has(text));
    this.outbox.remove(saved);
    if (saved.length > 0) this.#recovery = undefined;
    if (unsaved.size === 0) this.connection.setState({ delayed: undefined });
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
