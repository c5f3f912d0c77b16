import { useEffect, useState, type ReactNode } from "react";
import type { GraphEdge, GraphNode } from "../core";
import { Picture } from "../graph/Picture";
import { useStrings } from "../i18n";
import { useRoom } from "../room/useRoom";
import { strings } from "./strings";

/** The record's Mermaid block, drawn with the graph's own cards, and its source. */
export function Diagram({ source }: { source: string }): ReactNode {
  const t = useStrings(strings);
  const { view } = useRoom();
  const [core, setCore] = useState<{ nodes: GraphNode[]; edges: GraphEdge[] }>();
  // The source changes whenever what it draws does.
  useEffect(() => {
    void view.diagram().then(
      (ids) => {
        const { nodes, edges } = view.getSnapshot();
        setCore({
          nodes: ids.nodes.flatMap((id) => nodes.get(id) ?? []),
          edges: ids.edges.flatMap((id) => edges.get(id) ?? []),
        });
      },
      () => setCore(undefined),
    );
  }, [view, source]);

  return (
    <figure>
      {core && (
        <div tabIndex={0} className="overflow-x-auto rounded-xl border bg-canvas p-2">
          <Picture label={t.diagram} {...core} />
        </div>
      )}
      <details className="mt-1 text-xs text-muted print:hidden">
        <summary className="py-1">{t.diagramSource}</summary>
        <pre>{source}</pre>
      </details>
    </figure>
  );
}
