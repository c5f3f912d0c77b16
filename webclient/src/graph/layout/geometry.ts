export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

// Cards stand in columns, so that the gutters stay free for edges and their labels.
export const CARD_WIDTH = 216;
export const GUTTER = 112;
export const COLUMN = CARD_WIDTH + GUTTER;

/** The least room between two cards. */
export const CARD_GAP = 16;
/** Room between two cards of one column for the edge that joins them, with its label. */
export const EDGE_GAP = 52;

export function columnOf(point: Point): number {
  return Math.round(point.x / COLUMN);
}

export function boxAt({ x, y }: Point, { width, height }: { width: number; height: number }): Box {
  return { x, y, width, height };
}

export function bottom(box: Box): number {
  return box.y + box.height;
}

export function centre(box: Box): Point {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < bottom(b) && b.y < bottom(a);
}

export function contains(outer: Box, inner: Box): boolean {
  return (
    inner.x >= outer.x &&
    inner.y >= outer.y &&
    inner.x + inner.width <= outer.x + outer.width &&
    bottom(inner) <= bottom(outer)
  );
}

export function padded(box: Box, by: number): Box {
  return { x: box.x - by, y: box.y - by, width: box.width + 2 * by, height: box.height + 2 * by };
}

export function bounds(boxes: Iterable<Box>): Box | undefined {
  let [left, top, right, low] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const box of boxes) {
    left = Math.min(left, box.x);
    top = Math.min(top, box.y);
    right = Math.max(right, box.x + box.width);
    low = Math.max(low, bottom(box));
  }
  return left === Infinity ? undefined : { x: left, y: top, width: right - left, height: low - top };
}
