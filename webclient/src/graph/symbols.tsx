import { ChartColumn, CircleHelp, Gavel, Hash, Lightbulb, type LucideIcon, User } from "lucide-react";
import type { ReactNode } from "react";
import type { EdgeType, NodeType } from "../core";
import "./graph.css";
import { HEAD, pathOf, type Curve } from "./layout/routes";

// No type is told by colour alone. A node has its outline, icon and name; an edge its dash, head and label.
// Colours and dashes are in graph.css, under [data-type].

export const NODE_ICONS: Record<NodeType, LucideIcon> = {
  Claim: Lightbulb,
  Concept: Hash,
  Question: CircleHelp,
  Evidence: ChartColumn,
  Person: User,
  Decision: Gavel,
};

/** The outline of a card, as path data. `unit` scales its corners. */
export function outlineOf(type: NodeType, w: number, h: number, unit = 1): string {
  const rounded = (r: number, tail = r): string =>
    `M${r} 0H${w - r}a${r} ${r} 0 0 1 ${r} ${r}V${h - r}a${r} ${r} 0 0 1 ${-r} ${r}` +
    `H${tail}a${tail} ${tail} 0 0 1 ${-tail} ${-tail}V${r}a${r} ${r} 0 0 1 ${r} ${-r}Z`;
  const cut = 12 * unit;
  switch (type) {
    case "Claim":
      return rounded(7 * unit);
    case "Question":
      return rounded(20 * unit, 0);
    case "Person":
      return rounded(Math.min(h / 2, 20));
    case "Evidence":
      return `M0 0H${w}V${h - cut}L${w - cut} ${h}H0ZM${w - cut} ${h}v${-cut}h${cut}`;
    case "Decision":
      return `M${cut} 0H${w - cut}L${w} ${cut}V${h - cut}L${w - cut} ${h}H${cut}L0 ${h - cut}V${cut}Z`;
    case "Concept":
      return `M${cut} 0H${w - cut}L${w} ${h / 2}L${w - cut} ${h}H${cut}L0 ${h / 2}Z`;
  }
}

/** Each points right, from the origin to x = HEAD. */
const HEADS: Record<EdgeType, string> = {
  SUPPORTS: "M0-4L8 0L0 4Z",
  CONTRADICTS: "M0-4l7 8m0-8l-7 8",
  ELABORATES: "M0 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  ANSWERS: "M0 0h8M3-4.5L8 0L3 4.5",
  PROPOSED_BY: "M1-3h6v6h-6Z",
  RESOLVES: "M-2 0l5-4.5l5 4.5l-5 4.5Z",
};

/** The line and head of an edge, inside an element that has its `data-type`. */
export function Arrow({ type, curve }: { type: EdgeType; curve: Curve }): ReactNode {
  const [, , before, end] = curve;
  const degrees = (Math.atan2(end.y - before.y, end.x - before.x) * 180) / Math.PI;
  return (
    <>
      <path className="graph-line" d={pathOf(curve)} />
      <path className="graph-head" d={HEADS[type]} transform={`translate(${end.x} ${end.y}) rotate(${degrees})`} />
    </>
  );
}

/** A small card of one type. Its name must stand beside it. */
export function NodeSample({ type }: { type: NodeType }): ReactNode {
  const Icon = NODE_ICONS[type];
  return (
    <svg aria-hidden data-type={type} viewBox="-1 -1 34 22" width={34} height={22} className="shrink-0">
      <path className="graph-shape" d={outlineOf(type, 32, 20, 0.45)} />
      <Icon x={10} y={4} size={12} />
    </svg>
  );
}

/** A short edge of one type. Its name must stand beside it. */
export function EdgeSample({ type }: { type: EdgeType }): ReactNode {
  const at = (x: number): Curve[0] => ({ x, y: 7 });
  return (
    <svg aria-hidden data-type={type} width={38} height={14} className="shrink-0">
      <Arrow type={type} curve={[at(1), at(8), at(16), at(37 - HEAD)]} />
    </svg>
  );
}
