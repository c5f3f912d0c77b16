// The shape of a room as graphcore folds it. The Go side is graphcore/shown.go and graphcore/patch.go.

export const NODE_TYPES = ["Claim", "Concept", "Question", "Evidence", "Person", "Decision"] as const;
export const EDGE_TYPES = ["SUPPORTS", "CONTRADICTS", "ELABORATES", "ANSWERS", "PROPOSED_BY", "RESOLVES"] as const;
export type NodeType = (typeof NODE_TYPES)[number];
export type EdgeType = (typeof EDGE_TYPES)[number];
/** The types that a review may make. The other two follow from who wrote a message. */
export type WritableNodeType = Exclude<NodeType, "Person">;
export type WritableEdgeType = Exclude<EdgeType, "PROPOSED_BY">;

/** In characters. Composing anything longer is refused. */
export const LIMITS = { message: 16_000, title: 200, name: 100, nodeName: 1_000, reason: 2_000 } as const;

export type Section = "room" | "members" | "messages" | "readings" | "reviews";

/** One string of the room document. `key` is the member id, in `members`. */
export interface Entry {
  readonly section: Section;
  readonly key?: string;
  readonly text: string;
}

/** Entries as graphcore takes them. See pack.ts. */
export type PackedEntries = Uint8Array<ArrayBuffer>;

/** A new entry, with the id that the view will give it. */
export interface ComposedEntry extends Entry {
  readonly id: string;
}

export interface RoomInfo {
  readonly title: string;
  readonly language: string;
  readonly createdAt: number;
}

/** Everyone with a member entry, a message or a review. */
export interface Member {
  readonly id: string;
  readonly name: string;
  /** The id of their Person node, which is in `nodes` once they have written something. */
  readonly person: string;
}

export type MessageState = "unread" | "provisional" | "read" | "failed";

export interface Message {
  readonly id: string;
  /** Counts from 1, and shifts when an earlier message arrives. */
  readonly turn: number;
  readonly author: string;
  /** Unix ms; 0 where a transcript gave no date. */
  readonly sentAt: number;
  readonly text: string;
  readonly replyTo?: string;
  readonly state: MessageState;
  /** Whoever closed the room had not seen it. */
  readonly late?: boolean;
}

/** Where an item comes from: a quote of a message, or the review that added it. */
export interface Source {
  readonly message?: string;
  readonly review?: string;
  readonly author: string;
  readonly quote: string;
}

/** Only a Decision is `accepted` or `superseded`. Rejected items stay in the view, so that they can be restored. */
export type Status = "proposed" | "confirmed" | "rejected" | "accepted" | "superseded";

export interface Acceptance {
  readonly review: string;
  readonly author: string;
  readonly sentAt: number;
  /** The wording that they accepted. */
  readonly name: string;
  /** The decision has been reworded since, so this acceptance does not count. */
  readonly outdated?: boolean;
}

export interface Objection {
  readonly review: string;
  readonly author: string;
  readonly sentAt: number;
  readonly reason: string;
  /** Someone accepted the decision without having seen it. */
  readonly late?: boolean;
}

interface Item {
  readonly id: string;
  readonly status: Status;
  /** A model's reading is still expected: draw it faint. */
  readonly provisional?: boolean;
  /** In turn order, never empty. */
  readonly sources: readonly Source[];
  /** Ids of the standing reviews of it, in order. */
  readonly reviews?: readonly string[];
}

export interface GraphNode extends Item {
  readonly type: NodeType;
  /** For display: a statement cut from the middle of a sentence starts with a capital. */
  readonly name: string;
  /** The clock of its first source. */
  readonly clock: number;
  /** A member id. It stands for the PROPOSED_BY edge to that member's `person`. Concepts and Persons have none. */
  readonly proposedBy?: string;
  /** On a Person: the member id. */
  readonly member?: string;
  /** Ids of the nodes merged into this one. */
  readonly merged?: readonly string[];
  readonly acceptances?: readonly Acceptance[];
  readonly objections?: readonly Objection[];
  readonly supersededBy?: string;
}

/** Both ends are always in `nodes`, and neither is rejected. */
export interface GraphEdge extends Item {
  readonly type: WritableEdgeType;
  readonly from: string;
  readonly to: string;
}

/** What an outline item is to its parent. A `topic` has no parent. */
export type OutlineRole = "topic" | "option" | "for" | "against" | "detail" | "decision";

export interface OutlineItem {
  /** A node id. */
  readonly id: string;
  readonly role: OutlineRole;
  /** The edge to its parent. */
  readonly edge?: string;
  /** The node has its own place, with its children, elsewhere in the outline. */
  readonly repeat?: boolean;
  readonly children?: readonly OutlineItem[];
}

/** Someone contradicted what a member said. */
export interface Notice {
  readonly id: string;
  /** Whose inbox it is in. */
  readonly member: string;
  /** The member's node, and their words. */
  readonly node: string;
  readonly yours: Source;
  /** The node that contradicts it, and the other person's words. */
  readonly against: string;
  readonly theirs: Source;
  readonly clock: number;
  readonly dismissed?: boolean;
}

/** What a person asks for. The core adds the author, the clock, `seen`, the accepted wording and new items' ids. */
export type ReviewAction =
  | { readonly action: "confirm" | "reject" | "accept"; readonly item: string }
  | { readonly action: "rename"; readonly item: string; readonly name: string }
  | { readonly action: "retype"; readonly item: string; readonly type: WritableNodeType | WritableEdgeType }
  | { readonly action: "merge"; readonly item: string; readonly into: string }
  | { readonly action: "add"; readonly node: { readonly type: WritableNodeType; readonly name: string } }
  | {
      readonly action: "link";
      readonly edge: { readonly type: WritableEdgeType; readonly from: string; readonly to: string };
    }
  | { readonly action: "object"; readonly item: string; readonly reason: string }
  | { readonly action: "supersede"; readonly item: string; readonly by: string }
  | { readonly action: "close" | "reopen" }
  | { readonly action: "dismiss"; readonly notice: string }
  | { readonly action: "undo"; readonly review: string };

export interface Review {
  readonly id: string;
  readonly author: string;
  readonly clock: number;
  readonly sentAt: number;
  readonly action: ReviewAction["action"];
  /** The item that it is about; for `add` and `link`, the new one. */
  readonly item?: string;
  /** The new or accepted name; for `merge`, the name that the merged node had. */
  readonly name?: string;
  readonly type?: NodeType | EdgeType;
  readonly into?: string;
  readonly reason?: string;
  readonly by?: string;
  readonly notice?: string;
  readonly review?: string;
  readonly undone?: boolean;
  /** Only its author can undo it. */
  readonly personal?: boolean;
}

export interface Closing {
  readonly review: string;
  readonly author: string;
  readonly sentAt: number;
}

/** Immutable. Whatever did not change is the same object as in the snapshot before. */
export interface Snapshot {
  /** The first entries have been folded. */
  readonly ready: boolean;
  /** Why the core stopped, if it did. */
  readonly error?: string;
  readonly room: RoomInfo;
  /** The number of readings. */
  readonly version: number;
  readonly members: ReadonlyMap<string, Member>;
  /** In turn order. */
  readonly messages: readonly Message[];
  readonly messageById: ReadonlyMap<string, Message>;
  /** How many messages have no reading yet. */
  readonly unread: number;
  /** In no fixed order: sort by `clock` where order matters. */
  readonly nodes: ReadonlyMap<string, GraphNode>;
  readonly edges: ReadonlyMap<string, GraphEdge>;
  /** Oldest topic first. Every node but Persons and rejected ones has one place that is not a `repeat`. */
  readonly outline: readonly OutlineItem[];
  /** In order, undone ones too. */
  readonly reviews: readonly Review[];
  /** Every member's, oldest first: show only those whose `member` is the reader. */
  readonly notices: readonly Notice[];
  readonly closed?: Closing;
  /** The machine-written synthesis. */
  readonly summary?: string;
}

export type RecordFormat = "md" | "madr" | "json" | "argdown" | "mermaid";

export interface ExportOptions {
  /** The document's heads, in hex. Add every entry up to them first. */
  readonly heads: readonly string[];
  /** Append the whole chat to `md`. */
  readonly transcript?: boolean;
}

/** The same bytes as the server's export. `madr` is a zip. */
export interface ExportedFile {
  readonly name: string;
  readonly contentType: string;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

/** A room's view, folded in a worker. Calls take effect in the order in which they are made. */
export interface RoomView {
  /**
   * Folds new entries; a repeated one counts once. For `room` and `members` the last one added wins.
   * Resolves once the snapshot has them. Packed entries are moved to the worker, not copied.
   */
  readonly add: (entries: readonly Entry[] | PackedEntries) => Promise<void>;
  /** With `getSnapshot`, for `useSyncExternalStore`. */
  readonly subscribe: (listener: () => void) => () => void;
  readonly getSnapshot: () => Snapshot;
  /** Composing changes nothing: write the entry to the document, then `add` it like any other. */
  readonly composeMessage: (author: string, text: string, replyTo?: string) => Promise<ComposedEntry>;
  /** Rejects, with the reason, a review that could have no effect. */
  readonly composeReview: (author: string, action: ReviewAction) => Promise<ComposedEntry>;
  readonly export: (format: RecordFormat, options: ExportOptions) => Promise<ExportedFile>;
  /** Ends the worker. */
  readonly close: () => void;
}
