import type { Answer, GraphNode, Snapshot } from "../core";

/** A decision that is in the record, and that no other has replaced. */
export function isInForce({ type, status, aside }: GraphNode): boolean {
  return type === "Decision" && status !== "rejected" && status !== "superseded" && !aside;
}

/** The node with an id, or the one that it was merged into. */
export function nodeNamed({ nodes }: Snapshot, id: string): GraphNode | undefined {
  return nodes.get(id) ?? [...nodes.values()].find(({ merged }) => merged?.includes(id));
}

export function hasDeciders({ signOff }: GraphNode): boolean {
  return !!signOff?.deciders.length;
}

/** A decider's answer to the decision's present wording. */
export function answerOf({ signOff }: GraphNode, member: string): Answer | undefined {
  return signOff?.answers?.findLast(({ author, outdated }) => author === member && !outdated);
}

const known = new WeakMap<Snapshot["nodes"], GraphNode[]>();

/** The decisions in force, oldest first. */
export function decisionsOf({ nodes }: Pick<Snapshot, "nodes">): readonly GraphNode[] {
  let decisions = known.get(nodes);
  if (!decisions) {
    decisions = [...nodes.values()].filter(isInForce).sort((a, b) => a.clock - b.clock);
    known.set(nodes, decisions);
  }
  return decisions;
}
