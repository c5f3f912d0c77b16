import { Check, TriangleAlert } from "lucide-react";
import { memo, useState, type ReactNode } from "react";
import { useStrings } from "../i18n";
import { memberColor } from "../ui";
import type { Card } from "./arrangement";
import { LINE_HEIGHT, NOTE_SIZE, PADDING, hasHeader, measureAt } from "./face";
import { wrap } from "./layout/wrap";
import { Glyph, outlineOf } from "./symbols";
import { describe, vocabulary } from "./vocabulary";

interface CardShapeProps {
  card: Card;
  author?: string;
  /** Too small to read: only the outline and the name are drawn. */
  far?: boolean;
  lit?: boolean;
  marked?: boolean;
  /** 0 for the one card that Tab reaches, -1 for the rest, absent in a picture. */
  tabIndex?: number;
}

const AUTHOR_WIDTH = 96;
const NEW_FOR_MS = 1000;

export const CardShape = memo(function CardShape({
  card,
  author,
  far,
  lit,
  marked,
  tabIndex,
}: CardShapeProps): ReactNode {
  const words = useStrings(vocabulary);
  const { node, face, width, height } = card;
  // Culling mounts old cards too, and those must not fade in.
  const [isNew] = useState(() => card.arrived !== undefined && performance.now() - card.arrived < NEW_FOR_MS);
  const outline = outlineOf(node.type, width, height);

  return (
    <g
      data-item={node.id}
      data-type={node.type}
      data-status={node.status}
      data-provisional={node.provisional || undefined}
      data-aside={node.aside || undefined}
      data-lit={lit || undefined}
      data-marked={marked || undefined}
      data-new={isNew || undefined}
      role={tabIndex === undefined ? undefined : "button"}
      aria-description={describe(words, node) || undefined}
      tabIndex={tabIndex}
      transform={`translate(${card.x} ${card.y})`}
      style={node.member ? { color: memberColor(node.member) } : undefined}
    >
      {marked && <path className="graph-halo" d={outline} />}
      <path className="graph-shape" d={outline} />
      {!far && hasHeader(node.type) && (
        <>
          <Glyph type={node.type} x={PADDING} y={10} />
          <text x={PADDING + 17} y={20.5}>
            {`${words.node[node.type]} `}
          </text>
          {node.assistant && (
            <text x={width - PADDING} y={20.5} textAnchor="end">
              {`${words.assistant} `}
            </text>
          )}
          {!node.assistant && author && node.proposedBy && (
            <text x={width - PADDING} y={20.5} textAnchor="end" style={{ color: memberColor(node.proposedBy) }}>
              {`${shortened(author)} `}
            </text>
          )}
        </>
      )}
      {!far && !hasHeader(node.type) && <Glyph type={node.type} x={16} y={12} />}
      <text className="graph-name">
        {face.lines.map((line, row) => (
          <tspan key={row} x={face.x} y={face.baseline + row * LINE_HEIGHT}>
            {line}
          </tspan>
        ))}
      </text>
      {(node.status === "confirmed" || node.status === "accepted") && <Seal x={width - 8} good />}
      {!!node.objections?.length && <Seal x={width - 28} good={false} />}
    </g>
  );
});

function Seal({ x, good }: { x: number; good: boolean }): ReactNode {
  const Icon = good ? Check : TriangleAlert;
  return (
    <>
      <circle cx={x} cy={0} r={8.5} className={good ? "fill-good" : "fill-danger"} />
      <Icon aria-hidden x={x - 5.5} y={-5.5} size={11} strokeWidth={3} className="text-on-accent" />
    </>
  );
}

function shortened(name: string): string {
  const [first = "", ...rest] = wrap(name, AUTHOR_WIDTH, measureAt(NOTE_SIZE));
  return rest.length > 0 ? `${first.trimEnd()}…` : first;
}
