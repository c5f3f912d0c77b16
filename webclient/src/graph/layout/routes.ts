import { EDGE_GAP, bottom, centre, distance, type Box, type Point } from "./geometry";

/** A cubic Bézier curve from the side of one card to the side of another. */
export type Curve = readonly [Point, Point, Point, Point];

export interface Ends {
  from: Box;
  to: Box;
}

type Side = "left" | "right" | "top" | "bottom";

const OUTWARD: Record<Side, Point> = {
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
  top: { x: 0, y: -1 },
  bottom: { x: 0, y: 1 },
};

/** The length of an arrowhead. A curve stops this far short of its card. */
export const HEAD = 9;
const PORT_PITCH = 13;

interface Port {
  box: Box;
  side: Side;
  /** The middle of the card at the other end. */
  towards: Point;
  offset: number;
}

/** Routes edges between cards. Those that share a side are spread along it, so that they neither cross nor hide each other's heads. */
export function route<Edge extends Ends>(edges: readonly Edge[]): [Edge, Curve][] {
  const byBox = new Map<Box, Partial<Record<Side, Port[]>>>();
  const port = (box: Box, side: Side, other: Box): Port => {
    const made = { box, side, towards: centre(other), offset: 0 };
    const sides = byBox.get(box) ?? {};
    (sides[side] ??= []).push(made);
    byBox.set(box, sides);
    return made;
  };
  const ported = edges.map((edge) => {
    const [leave, arrive] = sidesOf(edge);
    return { edge, from: port(edge.from, leave, edge.to), to: port(edge.to, arrive, edge.from) };
  });
  for (const sides of byBox.values()) Object.values(sides).forEach(spread);
  return ported.map(({ edge, from, to }) => [edge, curveBetween(from, to)]);
}

function sidesOf({ from, to }: Ends): [Side, Side] {
  if (to.x >= from.x + from.width + 2 * HEAD) return ["right", "left"];
  if (from.x >= to.x + to.width + 2 * HEAD) return ["left", "right"];
  const gap = Math.max(to.y - bottom(from), from.y - bottom(to));
  // In one column, an edge goes straight if it has room and no card can stand in its way; else round by the gutter.
  const straight = gap >= EDGE_GAP - 8 && (gap < 2 * EDGE_GAP || from.x !== to.x);
  if (!straight) return ["right", "right"];
  return to.y > from.y ? ["bottom", "top"] : ["top", "bottom"];
}

function spread(ports: Port[]): void {
  const [first] = ports;
  if (!first || ports.length === 1) return;
  const upright = OUTWARD[first.side].y === 0;
  const room = (upright ? first.box.height : first.box.width) - 28;
  const pitch = Math.min(PORT_PITCH, room / (ports.length - 1));
  ports.sort((a, b) => (upright ? a.towards.y - b.towards.y : a.towards.x - b.towards.x));
  ports.forEach((port, index) => (port.offset = (index - (ports.length - 1) / 2) * pitch));
}

function outside({ box, side, offset }: Port, by: number): Point {
  const [middle, out] = [centre(box), OUTWARD[side]];
  return {
    x: middle.x + out.x * (box.width / 2 + by) + Math.abs(out.y) * offset,
    y: middle.y + out.y * (box.height / 2 + by) + Math.abs(out.x) * offset,
  };
}

function curveBetween(from: Port, to: Port): Curve {
  const [start, end] = [outside(from, 0), outside(to, HEAD)];
  const across = Math.abs(OUTWARD[from.side].y === 0 ? end.x - start.x : end.y - start.y);
  const reach = from.side === to.side ? Math.min(100, 56 + distance(start, end) / 12) : Math.min(200, across / 2);
  return [start, outside(from, reach), outside(to, HEAD + reach), end];
}

export function pointOn([a, b, c, d]: Curve, t: number): Point {
  const u = 1 - t;
  const [wa, wb, wc, wd] = [u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t];
  return { x: wa * a.x + wb * b.x + wc * c.x + wd * d.x, y: wa * a.y + wb * b.y + wc * c.y + wd * d.y };
}

export function pathOf([a, b, c, d]: Curve): string {
  return `M${a.x} ${a.y}C${b.x} ${b.y} ${c.x} ${c.y} ${d.x} ${d.y}`;
}
