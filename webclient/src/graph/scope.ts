import type { GraphEdge, GraphNode, Snapshot } from "../core";
import { topicOf } from "../topics/topics";

/** The part of a room that the graph lays out. */
export interface Scope {
  /** The id of one topic. Without it the graph has them all. */
  topic?: string;
  /** Whether it has what a second look set aside. */
  aside?: boolean;
}

/** The nodes and edges in a scope. A topic has what was said in it, and whatever that points at. */
export function inScope(snapshot: Snapshot, { topic, aside }: Scope): { nodes: GraphNode[]; edges: GraphEdge[] } {
  const wanted = (item: GraphNode | GraphEdge): boolean => item.status !== "rejected" && (aside || !item.aside);
  const [nodes, edges] = [[...snapshot.nodes.values()].filter(wanted), [...snapshot.edges.values()].filter(wanted)];
  if (topic === undefined) return { nodes, edges };

  const isOwn = ({ type, sources }: GraphNode): boolean =>
    type !== "Person" && type !== "Concept" && sources.some((source) => topicOf(snapshot, source)?.id === topic);
  const own = new Set(nodes.filter(isOwn).map(({ id }) => id));
  const outgoing = edges.filter(({ from }) => own.has(from));
  for (const { to } of outgoing) own.add(to);
  return { nodes: nodes.filter(({ id }) => own.has(id)), edges: outgoing };
}
