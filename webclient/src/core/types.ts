// The shape of a room as graphcore folds it. Most of it is generated from the Go types: this file adds what only
// the browser has.
import type * as go from "./graphcore.gen";

export type {
  Acceptance,
  Closing,
  Diagram,
  EdgeType,
  Entry,
  Latest,
  MessageState,
  NodeType,
  Notice,
  Objection,
  OutlineItem,
  ViewMember as Member,
  Answer,
  Aspect,
  MarkKind,
  Position,
  SignOff,
  PatchMessage as Message,
  RefusalCode,
  Role as OutlineRole,
  Room as RoomInfo,
  Section,
  Source,
  StandingObjection,
  Status,
  TopicStart,
  ViewAction as Task,
  ViewNode as GraphNode,
  ViewReview as Review,
  ViewSuggestion as Suggestion,
} from "./graphcore.gen";

export const NODE_TYPES = ["Claim", "Concept", "Question", "Evidence", "Person", "Decision"] as const;
export const EDGE_TYPES = ["SUPPORTS", "CONTRADICTS", "ELABORATES", "ANSWERS", "PROPOSED_BY", "RESOLVES"] as const;
/** The types that a review may make. The other two follow from who wrote a message. */
export type WritableNodeType = Exclude<go.NodeType, "Person">;
export type WritableEdgeType = Exclude<go.EdgeType, "PROPOSED_BY">;

/** In characters. Composing anything longer is refused. */
export const LIMITS = { message: 16_000, title: 200, name: 100, nodeName: 1_000, reason: 2_000 } as const;

/** Entries as graphcore takes them. See pack.ts. */
export type PackedEntries = Uint8Array<ArrayBuffer>;

/** An entry with the id that the view gives it. */
export interface ComposedEntry extends go.Entry {
  readonly id: string;
}

/** A node's `proposedBy` stands for its PROPOSED_BY edge, so the view holds none of those. */
export interface GraphEdge extends go.ViewEdge {
  readonly type: WritableEdgeType;
}

/** What a person asks for. The core adds the author, the clock, `seen`, the wording seen and new items' ids. */
export interface ReviewAction extends Omit<go.Review, "author" | "clock" | "sentAt" | "node" | "edge" | "task"> {
  readonly node?: Pick<go.Node, "type" | "name">;
  readonly edge?: Pick<go.Edge, "type" | "from" | "to">;
}

/** Why the core would not compose an entry. */
export class Refused extends Error {
  constructor(
    readonly code: go.RefusalCode,
    message: string,
  ) {
    super(message);
  }
}

/** Immutable. Whatever did not change is the same object as in the snapshot before. */
export interface Snapshot {
  /** The first entries have been folded. Until then a room's screen is given only its latest messages. */
  readonly ready: boolean;
  /** Why the core stopped, if it did. */
  readonly error?: string;
  readonly room: go.Room;
  /** The number of readings. */
  readonly version: number;
  readonly members: ReadonlyMap<string, go.ViewMember>;
  /** In turn order. */
  readonly messages: readonly go.PatchMessage[];
  readonly messageById: ReadonlyMap<string, go.PatchMessage>;
  /** How many messages have no reading yet. */
  readonly unread: number;
  /** How many messages no second look has read. */
  readonly unlooked: number;
  /** The topics, tasks and suggestions that second looks have found. */
  readonly notes: go.Notes;
  /** In no fixed order: sort by `clock` where order matters. */
  readonly nodes: ReadonlyMap<string, go.ViewNode>;
  readonly edges: ReadonlyMap<string, GraphEdge>;
  /** The oldest tree first. Every node but Persons and rejected ones has one place that is not a `repeat`. */
  readonly outline: readonly go.OutlineItem[];
  /** In order, undone ones too. */
  readonly reviews: readonly go.ViewReview[];
  /** Every member's, oldest first: show only those whose `member` is the reader. */
  readonly notices: readonly go.Notice[];
  readonly closed?: go.Closing;
  /** The machine-written synthesis. */
  readonly summary?: string;
}

export type RecordFormat = "md" | "madr" | "json" | "argdown" | "mermaid";

export interface ExportOptions {
  /** The document's heads, in hex. Add every entry up to them first. */
  readonly heads: readonly string[];
  /** Append the whole chat to `md`. */
  readonly transcript?: boolean;
  /** Follow each item of `md` with an empty link that holds its id. See `Options` in graphcore/record/formats.go. */
  readonly anchors?: boolean;
}

/** The same bytes as the server's export. `madr` is a zip. */
export interface ExportedFile {
  readonly name: string;
  readonly contentType: string;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** Who writes from this browser. */
export interface Identity {
  /** The person's 32 secret bytes, in base64. */
  readonly secret: string;
  /** Tells this browser from the person's others. */
  readonly device: string;
  /** The room's first id, for which entries are signed. */
  readonly room: string;
}

/** A room's view, folded in a worker. Calls take effect in the order in which they are made. */
export interface RoomView {
  /**
   * Folds new entries; a repeated one counts once. For `room` and `members` the last one added wins.
   * Resolves once the snapshot has them. Packed entries are moved to the worker, not copied.
   */
  readonly add: (entries: readonly go.Entry[] | PackedEntries) => Promise<void>;
  /** Forgets all entries, and folds these. */
  readonly replace: (entries: readonly go.Entry[]) => Promise<void>;
  /** Gives the entries in the same order, with a stub for each that holds the messages' words. The view does not change. */
  readonly redact: (entries: readonly go.Entry[], messages: readonly string[]) => Promise<go.Entry[]>;
  /** With `getSnapshot`, for `useSyncExternalStore`. */
  readonly subscribe: (listener: () => void) => () => void;
  readonly getSnapshot: () => Snapshot;
  /** Has all that is composed under this person's id signed from now on. Resolves with that id. */
  readonly signIn: (identity: Identity) => Promise<string>;
  readonly composeName: (author: string, name: string) => Promise<ComposedEntry>;
  /** The mark that a text such as "/decide …" asks for, less its `message`. Its `text` is the message to send. */
  readonly command: (text: string) => Promise<ReviewAction | undefined>;
  /** The proof that a message's author asks for it to be redacted. */
  readonly signRedaction: (message: string) => Promise<string>;
  /** Composing changes nothing: write the entry to the document, then `add` it like any other. */
  readonly composeMessage: (author: string, text: string, replyTo?: string, sentAt?: number) => Promise<ComposedEntry>;
  /** Rejects, with a `Refused`, a review that could have no effect. */
  readonly composeReview: (author: string, action: ReviewAction) => Promise<ComposedEntry>;
  readonly export: (format: RecordFormat, options: ExportOptions) => Promise<ExportedFile>;
  /** The objections that the record gives as still standing. */
  readonly objections: () => Promise<go.StandingObjection[]>;
  /** What the record's diagram shows. */
  readonly diagram: () => Promise<go.Diagram>;
  /** The end of the chat: a `Latest`, as JSON. */
  readonly latest: () => Promise<Uint8Array<ArrayBuffer>>;
  /** The ids of the statements that mention a concept. */
  readonly about: (concept: string) => Promise<readonly string[]>;
  /** Picks out one author's messages and reviews, less the stubs. */
  readonly writtenBy: (author: string, entries: readonly go.Entry[]) => Promise<ComposedEntry[]>;
  /** Ends the worker. */
  readonly close: () => void;
}
