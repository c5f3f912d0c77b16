import type { GraphNode, Snapshot } from "./types";

const NONE: readonly string[] = [];
const indexes = new WeakMap<Snapshot["nodes"], Map<string, string[]>>();

/** The ids of the nodes that quote a message, other than Persons and those that are rejected or set aside. */
export function itemsOf(snapshot: Pick<Snapshot, "nodes">, message: string): readonly string[] {
  let index = indexes.get(snapshot.nodes);
  if (!index) indexes.set(snapshot.nodes, (index = byMessage(snapshot.nodes.values())));
  return index.get(message) ?? NONE;
}

function byMessage(nodes: Iterable<GraphNode>): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const node of nodes) {
    if (node.type === "Person" || node.status === "rejected" || node.aside) continue;
    for (const { message } of node.sources) {
      if (message !== undefined) index.set(message, [...(index.get(message) ?? NONE), node.id]);
    }
  }
  return index;
}
