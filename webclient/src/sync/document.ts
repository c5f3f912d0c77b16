import * as Automerge from "@automerge/automerge/slim";
import {
  type BinaryDocumentId,
  decodeHeads,
  parseAutomergeUrl,
  stringifyAutomergeUrl,
  type DocHandle,
  type DocumentId,
  type PeerId,
  Repo,
} from "@automerge/automerge-repo/slim";
import { hex } from "@scure/base";
import { nanoid } from "nanoid";
import { type Entry, LIMITS } from "../core/types";
import type { ServerSocket } from "./socket";
import { DocumentStorage } from "./storage";

const LISTS = ["messages", "readings", "reviews"] as const;
type List = (typeof LISTS)[number];

type Contents = Record<List, Automerge.ImmutableString[]> & {
  room: Automerge.ImmutableString;
  members: Record<string, Automerge.ImmutableString>;
};

export interface DocumentEvents {
  /** Gives the entries that are new. The first time, that may be all of them. */
  entries: (entries: Entry[]) => void;
  /** The document's heads or the server's have moved. */
  moved: () => void;
  ephemeral: (sender: string, payload: unknown) => void;
}

/** A room's Automerge document, kept in IndexedDB and in step with the server, seen as entries. */
export class RoomDocument {
  readonly #storage = new DocumentStorage();
  readonly #handle: DocHandle<Contents>;
  /** This is unset until the document holds a room: a copy that has lost its first chunk loads as empty. */
  #doc?: Automerge.Doc<Contents>;
  #serverHeads?: Automerge.Heads;

  constructor(
    id: string,
    private readonly socket: ServerSocket,
    /** The heads up to which the caller already has the entries. */
    known: Automerge.Heads | undefined,
    events: DocumentEvents,
  ) {
    const repo = new Repo({ peerId: `browser-${nanoid(12)}` as PeerId, storage: this.#storage, network: [socket] });
    // `find` gives up after a minute, but the handle fills whenever the server does answer.
    this.#handle = repo.findWithProgress<Contents>(id as DocumentId).handle;

    let whole: Automerge.Doc<Contents> | undefined;
    this.#handle.on("heads-changed", ({ doc }) => {
      const first = !this.#doc;
      if (doc.messages) this.#doc = doc;
      // This event comes before the repo works out patches, so the view's worker starts that much sooner.
      if (first && this.#doc) {
        whole = doc;
        events.entries(known && Automerge.hasHeads(doc, known) ? entriesSince(doc, known) : this.entries());
      }
      queueMicrotask(events.moved);
    });
    this.#handle.on("change", ({ doc, patches }) => {
      if (this.#doc && doc !== whole) events.entries(changedEntries(doc, patches));
    });
    this.#handle.on("remote-heads", ({ heads }) => {
      this.#serverHeads = decodeHeads(heads);
      queueMicrotask(events.moved);
    });
    this.#handle.on("ephemeral-message", ({ senderId, message }) => events.ephemeral(senderId, message));
  }

  get ready(): boolean {
    return this.#doc !== undefined;
  }

  /** Whether this copy has all that the server last announced. */
  get caughtUp(): boolean {
    return !!this.#serverHeads && this.has(this.#serverHeads);
  }

  has(heads: Automerge.Heads): boolean {
    return !!this.#doc && Automerge.hasHeads(this.#doc, heads);
  }

  /** The id of this copy's history, which is the actor of its first change. A redaction starts another history. */
  get history(): string | undefined {
    if (!this.#doc) return undefined;
    // Tabs that stored two histories leave a copy with two roots. It gets an id that is neither's, and so is replaced.
    const roots = Object.keys(Automerge.getConflicts(this.#doc, "messages") ?? {});
    return (roots.length > 1 ? roots : [Automerge.getObjectId(this.#doc.messages) ?? ""])
      .map((root) => root.split("@")[1])
      .join("");
  }

  /** The id under which the room was made, for which entries are signed. Its 16 bytes start every history's id. */
  get firstId(): string {
    const bytes = hex.decode((this.history ?? "").padEnd(32, "0").slice(0, 32));
    return parseAutomergeUrl(stringifyAutomergeUrl(bytes as BinaryDocumentId)).documentId;
  }

  heads(): string[] {
    return this.#doc ? Automerge.getHeads(this.#doc) : [];
  }

  save(): Uint8Array {
    return Automerge.save(this.#handle.doc());
  }

  entries(): Entry[] {
    const doc = this.#doc;
    if (!doc) return [];
    const members = Object.keys(doc.members).map((key) => memberEntry(doc, key));
    return [roomEntry(doc), ...members].concat(...LISTS.map((list) => listed(list, doc[list])));
  }

  /** The messages and reviews: what people write. */
  written(): Entry[] {
    const doc = this.#doc;
    return doc ? [...listed("messages", doc.messages), ...listed("reviews", doc.reviews)] : [];
  }

  /** The texts of the entries that are here but not on the server's disk. The copy must be `caughtUp`. */
  unsaved(): Set<string> {
    return new Set(entriesSince(this.#handle.doc(), this.#serverHeads ?? []).map((entry) => entry.text));
  }

  /** The fields of the `room` entry, with those that this version does not know. */
  roomFields(): object {
    return fieldsOf(this.#doc?.room.val);
  }

  member(id: string): string | undefined {
    return this.#doc?.members[id]?.val;
  }

  /** The name that a member gave, whomever they are shown as. */
  memberName(id: string): string | undefined {
    const { name } = fieldsOf(this.member(id));
    return typeof name === "string" ? name.slice(0, LIMITS.name) : undefined;
  }

  /** Appends to a list, or sets a member or the room, and sends the change at once. The document must be `ready`. */
  write(...entries: Entry[]): void {
    this.#handle.change((doc) => {
      for (const entry of entries) {
        const text = new Automerge.ImmutableString(entry.text);
        if (entry.key) doc.members[entry.key] = text;
        else if (entry.section === "room") doc.room = text;
        else if (isList(entry.section)) doc[entry.section].push(text);
      }
    });
    this.socket.sendNow();
  }

  broadcast(payload: object): void {
    this.#handle.broadcast(payload);
  }

  /** Stores nothing more. What the throttled save has missed is on the server or in the outbox. */
  close(): void {
    this.#storage.close();
    this.#handle.removeAllListeners();
    this.socket.disconnect();
  }
}

function fieldsOf(text: string = ""): Record<string, unknown> {
  try {
    return { ...(JSON.parse(text) as object) };
  } catch {
    return {};
  }
}

function isList(name: unknown): name is List {
  return LISTS.includes(name as List);
}

function listed(section: List, values: readonly unknown[]): Entry[] {
  return values.filter(Automerge.isImmutableString).map((value) => ({ section, text: value.val }));
}

function roomEntry(doc: Contents): Entry {
  return { section: "room", text: String(doc.room) };
}

function memberEntry(doc: Contents, key: string): Entry {
  return { section: "members", key, text: String(doc.members[key]) };
}

function entriesSince(doc: Automerge.Doc<Contents>, heads: Automerge.Heads): Entry[] {
  return changedEntries(doc, Automerge.diff(doc, heads, Automerge.getHeads(doc)));
}

function changedEntries(doc: Contents, patches: Automerge.Patch[]): Entry[] {
  return patches.flatMap((patch) => {
    const [section, key] = patch.path;
    if (isList(section) && patch.action === "insert") return listed(section, patch.values);
    // Read from the document, which holds the winner among concurrent writes.
    if (section === "members" && typeof key === "string") return memberEntry(doc, key);
    return section === "room" ? roomEntry(doc) : [];
  });
}
