import { centre, type Box, type Point } from "./geometry";

/** The box that an arrow key leads to: the nearest one ahead, and by choice one within 45° of the way it points. */
export function towards<T extends Box>(from: T, direction: Point, boxes: Iterable<T>): T | undefined {
  const origin = centre(from);
  let best: T | undefined;
  let least = Infinity;
  for (const box of boxes) {
    const [dx, dy] = [centre(box).x - origin.x, centre(box).y - origin.y];
    const ahead = dx * direction.x + dy * direction.y;
    const aside = Math.abs(dx * direction.y + dy * direction.x);
    const cost = (ahead + 2 * aside) * (aside > ahead ? 4 : 1);
    if (ahead > 0 && cost < least) [best, least] = [box, cost];
  }
  return best;
}
