// The sections of a node's details that lead to other items.
import { useEffect, useState, type ReactNode } from "react";
import type { GraphEdge, GraphNode } from "../core";
import { vocabulary } from "../graph/vocabulary";
import { useStrings } from "../i18n";
import { useRoom, useView } from "../room/useRoom";
import { EndedBadge } from "./attribution";
import { NodeButton, Section } from "./parts";
import { strings } from "./strings";

const counts = (item?: GraphNode | GraphEdge): boolean => !!item && item.status !== "rejected" && !item.aside;

/** A node's edges. This is also the keyboard's way to an edge. */
export function Relations({ node: { id, aside } }: { node: GraphNode }): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(vocabulary);
  const room = useRoom();
  const nodes = useView((snapshot) => snapshot.nodes);
  const edges = useView((snapshot) => snapshot.edges);
  const own = [...edges.values()]
    .filter(({ from, to, status }) => (from === id || to === id) && status !== "rejected")
    .filter((edge) => aside || [edge, nodes.get(edge.from), nodes.get(edge.to)].every(counts));
  return (
    <Section title={t.relations} items={own} first={8}>
      {(edge) => {
        const relation = (edge.from === id ? words.edge : words.edgeBackwards)[edge.type];
        return (
          <>
            <button
              type="button"
              data-type={edge.type}
              aria-label={t.reviewRelation(relation)}
              title={t.reviewRelation(relation)}
              onClick={() => room.select({ item: edge.id })}
              className="min-h-6 rounded text-xs font-medium hover:underline"
            >
              {relation}
            </button>{" "}
            <EndedBadge edge={edge} />
            <NodeButton id={edge.from === id ? edge.to : edge.from} />
          </>
        );
      }}
    </Section>
  );
}

export function Proposals({ member }: { member: string | undefined }): ReactNode {
  const t = useStrings(strings);
  const nodes = useView((snapshot) => snapshot.nodes);
  const own = [...nodes.values()].filter((node) => node.proposedBy === member && counts(node));
  return (
    <Section title={t.proposals} items={own.sort((a, b) => a.clock - b.clock)} first={12}>
      {(node) => <NodeButton id={node.id} />}
    </Section>
  );
}

/** The statements that mention a concept. */
export function Mentions({ concept }: { concept: GraphNode }): ReactNode {
  const t = useStrings(strings);
  const { view } = useRoom();
  const nodes = useView((snapshot) => snapshot.nodes);
  const [ids, setIds] = useState<readonly string[]>([]);
  // A core that has stopped is reported by the room's page.
  useEffect(() => void view.about(concept.id).then(setIds, () => undefined), [view, concept]);
  return (
    <Section title={t.about} items={ids.filter((id) => counts(nodes.get(id)))} first={8}>
      {(id) => <NodeButton id={id} />}
    </Section>
  );
}
