import { shallow } from "zustand/vanilla/shallow";
import type { Changed, Patch, PatchNode } from "./graphcore.gen";
import type { GraphEdge, GraphNode, Message, Snapshot } from "./types";

export const EMPTY: Snapshot = {
  ready: false,
  room: { title: "", language: "", createdAt: 0 },
  version: 0,
  members: new Map(),
  messages: [],
  messageById: new Map(),
  unread: 0,
  unlooked: 0,
  notes: { topics: [], actions: [], suggestions: [] },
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
    set: patch.nodes.set?.map((node) => withKeptSources(node, before.nodes.get(node.id))),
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
    unlooked: patch.unlooked,
    notes: patch.notes ?? before.notes,
    nodes,
    edges: patchMap(before.edges, patch.edges as Changed<GraphEdge>),
    outline: patchList(before.outline, patch.outline, (tree) => nodes.get(tree.id)?.clock ?? 0),
    reviews: patchList(before.reviews, { set: patch.reviews }, (review) => review.clock),
    notices: patchList(before.notices, patch.notices, (notice) => notice.clock),
    closed: shallow(before.closed, patch.closed) ? before.closed : patch.closed,
    summary: patch.summary,
  };
  return shallow(before, after) ? before : after;
}

function withKeptSources(patched: PatchNode, had: GraphNode | undefined): GraphNode {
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
function patchMessages(before: Snapshot, patched: readonly Message[]): { all: readonly Message[]; changed: Message[] } {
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
