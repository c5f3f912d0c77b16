import type { ReactNode } from "react";
import type { GraphNode } from "../core";
import { useStrings } from "../i18n";
import type { Card, Edge } from "./arrangement";
import { CardShape } from "./CardShape";
import { EdgeLabel, EdgeShape } from "./EdgeShape";
import { faceOf, useFont } from "./face";
import { arrange } from "./layout/arrange";
import { bounds, boxAt, padded } from "./layout/geometry";
import { pointOn } from "./layout/routes";
import { edgesOf } from "./scene";
import { vocabulary } from "./vocabulary";

interface PictureProps {
  label: string;
  nodes: readonly GraphNode[];
  edges: readonly Edge[];
}

const SMALLEST_SCALE = 0.7;
const LONGEST_NAME = 90;

function brief(name: string): string {
  return name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME).replace(/\s+\S*$/, "")}…` : name;
}

/** A small graph as a still image, in the cards and arrows of the live one. */
export function Picture({ label, nodes, edges }: PictureProps): ReactNode {
  const words = useStrings(vocabulary);
  if (!useFont()) return null;
  const sized = nodes.map((node) => ({ id: node.id, type: node.type, node, ...faceOf(node.type, brief(node.name)) }));
  const places = arrange(sized, edges, new Map());
  const cards = sized.flatMap((face): Card[] => {
    const place = places.get(face.id);
    return place ? [{ ...place, face, node: face.node }] : [];
  });
  const routes = edgesOf(cards, { cards: new Map(), edges }, words.edge);
  const bends = routes.map(({ curve, label }) => label ?? boxAt(pointOn(curve, 0.5), { width: 0, height: 0 }));
  const extent = bounds([...cards, ...bends]);
  if (!extent) return null;
  const { x, y, width, height } = padded(extent, 12);
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`${x} ${y} ${width} ${height}`}
      width={width}
      // On a narrow screen it scrolls sideways rather than shrink past reading. Paper has no scrolling.
      style={{ minWidth: width * SMALLEST_SCALE }}
      className="graph-drawing pointer-events-none mx-auto h-auto max-w-full print:min-w-0!"
    >
      {routes.map((routed) => (
        <EdgeShape key={routed.edge.id} routed={routed} lit />
      ))}
      {routes.map((routed) => (
        <EdgeLabel key={routed.edge.id} routed={routed} lit />
      ))}
      {cards.map((card) => (
        <CardShape key={card.node.id} card={card} />
      ))}
    </svg>
  );
}
