import type { ReactNode } from "react";
import type { EdgeType, NodeType } from "../core";
import "./graph.css";
import type { Point } from "./layout/geometry";
import { HEAD, pathOf, type Curve } from "./layout/routes";

// No type is told by colour alone. A node has its outline, icon and name; an edge its dash, head and label.
// Colours and dashes are in graph.css, under [data-type].

// Icons and heads are bare paths with no transform or nested <svg>. Chromium pays for each of those on every frame of a pan.

/** Relative path data, in a square of 12. */
const GLYPHS: Record<NodeType, string> = {
  Claim: "m4.4 11.6h3.2m-3.2-2.2c0-1.6-2.2-2.2-2.2-4.9a3.8 3.8 0 0 1 7.6 0c0 2.7-2.2 3.3-2.2 4.9z",
  Concept: "m1 4h10m-10 4h10m-6.2-7.2l-1.2 10.4m4.8-10.4l-1.2 10.4",
  Question: "m.4 6a5.6 5.6 0 1 0 11.2 0a5.6 5.6 0 1 0-11.2 0m4-1.4a1.6 1.6 0 1 1 2.4 1.4c-.5.3-.8.5-.8.9m0 2v.01",
  Evidence: "m.8 .8v10.4h10.4m-7.4-2.2v-2m3 2v-6.5m3 6.5v-4",
  Person:
    "m3.5 3.5a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0m-1.7 7.8v-.5a2.5 2.5 0 0 1 2.5-2.5h3.4a2.5 2.5 0 0 1 2.5 2.5v.5",
  Decision: "m7.2 .5l4.3 4.3l-2.8 2.8l-4.3-4.3zm-.7 5l-5.8 5.8m5.8 .2h5",
};

/** A type's icon inside a drawing, by its top left corner. */
export function Glyph({ type, x, y }: { type: NodeType } & Point): ReactNode {
  return <path className="graph-glyph" d={`M${x} ${y}${GLYPHS[type]}`} />;
}

/** A type's icon in running text. */
export function NodeIcon({ type, className }: { type: NodeType; className: string }): ReactNode {
  return (
    <svg aria-hidden data-type={type} viewBox="-1 -1 14 14" className={`shrink-0 ${className}`}>
      <Glyph type={type} x={0} y={0} />
    </svg>
  );
}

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

/** Path data from `at`, which gives the point so far along the edge from its end, and so far to the side. */
const HEADS: Record<EdgeType, (at: (along: number, aside: number) => string) => string> = {
  SUPPORTS: (at) => `M${at(0, -4)}L${at(8, 0)}L${at(0, 4)}Z`,
  CONTRADICTS: (at) => `M${at(0, -4)}L${at(7, 4)}M${at(7, -4)}L${at(0, 4)}`,
  ELABORATES: (at) => `M${at(0, 0)}A3 3 0 1 0 ${at(6, 0)}A3 3 0 1 0 ${at(0, 0)}`,
  ANSWERS: (at) => `M${at(0, 0)}L${at(8, 0)}M${at(3, -4.5)}L${at(8, 0)}L${at(3, 4.5)}`,
  PROPOSED_BY: (at) => `M${at(1, -3)}L${at(7, -3)}L${at(7, 3)}L${at(1, 3)}Z`,
  RESOLVES: (at) => `M${at(-2, 0)}L${at(3, -4.5)}L${at(8, 0)}L${at(3, 4.5)}Z`,
};

/** The line and head of an edge, inside an element that has its `data-type`. */
export function Arrow({ type, curve }: { type: EdgeType; curve: Curve }): ReactNode {
  // A curve meets its card square on.
  const [, , before, end] = curve;
  const [dx, dy] = [Math.sign(end.x - before.x), Math.sign(end.y - before.y)];
  const at = (along: number, aside: number): string =>
    `${end.x + along * dx + aside * dy} ${end.y + along * dy + aside * dx}`;
  return (
    <>
      <path className="graph-line" d={pathOf(curve)} />
      <path className="graph-head" d={HEADS[type](at)} />
    </>
  );
}

/** A small card of one type. Its name must stand beside it. */
export function NodeSample({ type }: { type: NodeType }): ReactNode {
  return (
    <svg aria-hidden data-type={type} viewBox="-1 -1 34 22" width={34} height={22} className="shrink-0">
      <path className="graph-shape" d={outlineOf(type, 32, 20, 0.45)} />
      <Glyph type={type} x={10} y={4} />
    </svg>
  );
}

/** A short edge of one type. Its name must stand beside it. */
export function EdgeSample({ type }: { type: EdgeType }): ReactNode {
  const at = (x: number): Point => ({ x, y: 7 });
  return (
    <svg aria-hidden data-type={type} width={38} height={14} className="shrink-0">
      <Arrow type={type} curve={[at(1), at(8), at(16), at(37 - HEAD)]} />
    </svg>
  );
}
