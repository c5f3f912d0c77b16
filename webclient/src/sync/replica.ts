import * as Automerge from "@automerge/automerge/slim";
import {
  type BinaryDocumentId,
  decodeHeads,
  type DocHandle,
  type DocumentId,
  type Message,
  parseAutomergeUrl,
  type PeerId,
  type PeerMetadata,
  Repo,
  type StorageAdapterInterface,
  stringifyAutomergeUrl,
} from "@automerge/automerge-repo/slim";
import { hex } from "@scure/base";
import { nanoid } from "nanoid";
import type { Entry } from "../core/types";
import { Relay } from "./relay";

const LISTS = ["messages", "readings", "reviews"] as const;
type List = (typeof LISTS)[number];

type Contents = Record<List, Automerge.ImmutableString[]> & {
  room: Automerge.ImmutableString;
  members: Record<string, Automerge.ImmutableString>;
};

/** How a replica has changed since its last report. */
export interface Report {
  /** The first report has all the entries, and each later one has those that are new. */
  entries: Entry[];
  /** Only in the first report: the entries past the heads that the page knew, if the document has those heads. */
  pastKnown?: Entry[];
  heads: string[];
  /** The id of this copy's history, which is the actor of its first change. A redaction starts another history. */
  history: string;
  /** The id under which the room was made, for which entries are signed. */
  firstId: string;
  /** The texts of the entries that are not on the server's disk. It is unset until the copy has all that is there. */
  unsaved?: string[];
}

/** What the page does for a replica. It keeps the storage and the socket, so that it can stop both at once. */
export interface Page {
  storage: StorageAdapterInterface;
  connect: (peerId: PeerId, metadata?: PeerMetadata) => void;
  send: (frame: Message & { history?: string }, connection: number) => void;
  /** In the worker this returns a promise, which resolves once the page has the report. */
  report: (report: Report) => void | Promise<void>;
}

/** What the page can ask of the replica's worker. */
export interface ReplicaCalls extends Pick<Relay, "connected" | "disconnected" | "receive"> {
  open: (id: string, known: string[] | undefined, page: Page) => Promise<void>;
  write: Replica["write"];
  save: Replica["save"];
}

/**
 * A room's Automerge document, stored and in step with the server. It runs in a worker, since loading a document and
 * taking in a change both take longer as the room grows.
 */
export class Replica {
  readonly relay: Relay;
  readonly #handle: DocHandle<Contents>;
  /** This is unset until the document holds a room: a copy that has lost its first chunk loads as empty. */
  #doc?: Automerge.Doc<Contents>;
  #serverHeads?: Automerge.Heads;
  /** The entries for the next report. It is unset until the first has been made. */
  #unreported?: Entry[];
  #nextReport?: Promise<void>;

  constructor(
    id: string,
    /** The heads up to which the page already has the entries. */
    private readonly known: Automerge.Heads | undefined,
    private readonly page: Page,
  ) {
    this.relay = new Relay({
      connect: (peerId, metadata) => page.connect(peerId, metadata),
      send: (message, connection) =>
        page.send(this.#doc ? { ...message, history: historyOf(this.#doc) } : message, connection),
    });
    const repo = new Repo({ peerId: `browser-${nanoid(12)}` as PeerId, storage: page.storage, network: [this.relay] });
    // `find` gives up after a minute, but the handle fills whenever the server does answer.
    this.#handle = repo.findWithProgress<Contents>(id as DocumentId).handle;
    this.#handle.on("change", ({ doc, patches }) => {
      if (doc.messages) this.#doc = doc;
      this.#unreported &&= this.#unreported.concat(changedEntries(doc, patches));
      void this.#reportSoon();
    });
    this.#handle.on("heads-changed", () => void this.#reportSoon());
    this.#handle.on("remote-heads", ({ heads }) => {
      this.#serverHeads = decodeHeads(heads);
      void this.#reportSoon();
    });
  }

  /** Appends to a list, or sets a member or the room, and sends the change. It resolves once the page has the report. */
  write(entries: Entry[]): Promise<void> {
    this.#handle.change((doc) => {
      for (const entry of entries) {
        const text = new Automerge.ImmutableString(entry.text);
        if (entry.key) doc.members[entry.key] = text;
        else if (entry.section === "room") doc.room = text;
        else if (isList(entry.section)) doc[entry.section].push(text);
      }
    });
    this.relay.sendNow();
    return this.#reportSoon();
  }

  save(): Uint8Array {
    return Automerge.save(this.#handle.doc());
  }

  /** The report waits for the sync messages that have already arrived, so that the page takes them in together. */
  #reportSoon(): Promise<void> {
    return (this.#nextReport ??= new Promise((resume) => setTimeout(resume)).then(() => {
      this.#nextReport = undefined;
      return this.#doc && this.page.report(this.#makeReport(this.#handle.doc()));
    }));
  }

  #makeReport(doc: Automerge.Doc<Contents>): Report {
    const since = (heads?: Automerge.Heads): Entry[] | undefined =>
      heads && Automerge.hasHeads(doc, heads) ? entriesSince(doc, heads) : undefined;
    const history = historyOf(doc);
    const report = {
      entries: this.#unreported ?? allEntries(doc),
      pastKnown: this.#unreported ? undefined : since(this.known),
      heads: Automerge.getHeads(doc),
      history,
      firstId: firstIdOf(history),
      unsaved: since(this.#serverHeads)?.map(({ text }) => text),
    };
    this.#unreported = [];
    return report;
  }
}

function historyOf(doc: Automerge.Doc<Contents>): string {
  // Tabs that stored two histories leave a copy with two roots. It gets an id that is neither's, and so is replaced.
  const roots = Object.keys(Automerge.getConflicts(doc, "messages") ?? {});
  return (roots.length > 1 ? roots : [Automerge.getObjectId(doc.messages) ?? ""])
    .map((root) => root.split("@")[1])
    .join("");
}

/** The 16 bytes of a room's first id start every history's id. */
function firstIdOf(history: string): string {
  const bytes = hex.decode(history.padEnd(32, "0").slice(0, 32));
  return parseAutomergeUrl(stringifyAutomergeUrl(bytes as BinaryDocumentId)).documentId;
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

function allEntries(doc: Contents): Entry[] {
  const members = Object.keys(doc.members).map((key) => memberEntry(doc, key));
  return [roomEntry(doc), ...members].concat(...LISTS.map((list) => listed(list, doc[list])));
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
