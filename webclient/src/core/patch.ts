import { shallow } from "zustand/vanilla/shallow";
import { sentenceCase } from "./sentenceCase";
import type { GraphEdge, GraphNode, Member, Message, Notice, OutlineItem, Review, Snapshot } from "./types";

interface Changed<Value> {
  set?: Value[];
  removed?: string[];
}

/** graphcore's Patch: see graphcore/patch.go. */
export interface Patch extends Pick<Snapshot, "room" | "version" | "unread" | "closed" | "summary"> {
  members?: Member[];
  messages?: Message[];
  reviews?: Review[];
  nodes: Changed<GraphNode & { kept?: number }>;
  edges: Changed<GraphEdge>;
  outline: Changed<OutlineItem>;
  notices: Changed<Notice>;
}

export const EMPTY: Snapshot = {
  ready: false,
  room: { title: "", language: "", createdAt: 0 },
  version: 0,
  members: new Map(),
  messages: [],
  messageById: new Map(),
  unread: 0,
  nodes: new Map(),
  edges: new Map(),
  outline: [],
  reviews: [],
  notices: [],
};

/** Whatever the patch leaves alone keeps its identity, the snapshot itself included. */
export function applyPatch(before: Snapshot, patch: Patch): Snapshot {
  const nodes = patchMap(before.nodes, {
    removed: patch.nodes.removed,
    set: patch.nodes.set?.map((node) => withKeptSources(withCapital(node), before.nodes.get(node.id))),
  });
  const messages = patchMessages(before, patch.messages ?? []);
  const after: Snapshot = {
    ready: true,
    room: shallow(before.room, patch.room) ? before.room : patch.room,
    version: patch.version,
    members: patchMap(before.members, { set: patch.members }),
    messages: messages.all,
    messageById: patchMap(before.messageById, { set: messages.changed }),
    unread: patch.unread,
    nodes,
    edges: patchMap(before.edges, patch.edges),
    outline: patchList(before.outline, patch.outline, (topic) => nodes.get(topic.id)?.clock ?? 0),
    reviews: patchList(before.reviews, { set: patch.reviews }, (review) => review.clock),
    notices: patchList(before.notices, patch.notices, (notice) => notice.clock),
    closed: shallow(before.closed, patch.closed) ? before.closed : patch.closed,
    summary: patch.summary,
  };
  return shallow(before, after) ? before : after;
}

function withCapital<Node extends GraphNode>(node: Node): Node {
  const name = node.type === "Person" || node.type === "Concept" ? node.name : sentenceCase(node.name);
  return name === node.name ? node : { ...node, name };
}

function withKeptSources(patched: GraphNode & { kept?: number }, had: GraphNode | undefined): GraphNode {
  if (!had || !patched.kept) return patched;
  const { kept, ...node } = patched;
  return { ...node, sources: [...had.sources.slice(0, kept), ...node.sources] };
}

function patchMap<Value extends { id: string }>(
  before: ReadonlyMap<string, Value>,
  { set = [], removed = [] }: Changed<Value>,
): ReadonlyMap<string, Value> {
  if (set.length + removed.length === 0) return before;
  const after = new Map(before);
  for (const id of removed) after.delete(id);
  for (const value of set) after.set(value.id, value);
  return after;
}

/** Keeps a list in order of clock, then id. */
function patchList<Value extends { id: string }>(
  before: readonly Value[],
  { set = [], removed = [] }: Changed<Value>,
  clockOf: (value: Value) => number,
): readonly Value[] {
  if (set.length + removed.length === 0) return before;
  const replaced = new Set([...removed, ...set.map((value) => value.id)]);
  return [...before.filter((value) => !replaced.has(value.id)), ...set]
    .map((value) => ({ value, clock: clockOf(value) }))
    .sort((a, b) => a.clock - b.clock || (a.value.id < b.value.id ? -1 : 1))
    .map(({ value }) => value);
}

/** A message that arrives from the past renumbers those after it. */
function patchMessages(before: Snapshot, patched: Message[]): { all: readonly Message[]; changed: Message[] } {
  const [first] = patched;
  if (!first) return { all: before.messages, changed: [] };
  const all = before.messages.slice(0, first.turn - 1);
  const changed: Message[] = [];
  let next = all.length;
  const keepUpTo = (turn: number): void => {
    for (let old; all.length < turn - 1 && (old = before.messages[next]); next++) {
      const message = old.turn === all.length + 1 ? old : { ...old, turn: all.length + 1 };
      if (message !== old) changed.push(message);
      all.push(message);
    }
  };
  for (const message of patched) {
    keepUpTo(message.turn);
    if (before.messageById.has(message.id)) next++;
    all.push(message);
    changed.push(message);
  }
  keepUpTo(Infinity);
  return { all, changed };
}
