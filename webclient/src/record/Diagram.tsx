import type { ReactNode } from "react";
import { Picture } from "../graph/Picture";
import { vocabulary } from "../graph/vocabulary";
import { useStrings } from "../i18n";
import { readFlowchart } from "./flowchart";
import { strings } from "./strings";

const EDGE_LABELS = Object.values(vocabulary).map((words) => words.edge);

/** The record's Mermaid block, drawn with the graph's own cards, and its source. */
export function Diagram({ source }: { source: string }): ReactNode {
  const t = useStrings(strings);
  const chart = readFlowchart(source, EDGE_LABELS);
  if (!chart) return <pre>{source}</pre>;
  return (
    <figure>
      <div className="rounded-xl border bg-canvas p-2">
        <Picture label={t.diagram} {...chart} />
      </div>
      <details className="mt-1 text-xs text-muted print:hidden">
        <summary className="py-1">{t.diagramSource}</summary>
        <pre>{source}</pre>
      </details>
    </figure>
  );
}
