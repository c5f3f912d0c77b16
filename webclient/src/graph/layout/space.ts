import { bottom, overlap, padded, type Box } from "./geometry";

const CELL = 256;

/** The boxes that are taken, on a grid, so that looking for room costs the same in a graph of any size. */
export class Space {
  private readonly cells = new Map<number, Box[]>();

  add(box: Box): void {
    findInCells(box, (key) => {
      const cell = this.cells.get(key);
      if (cell) cell.push(box);
      else this.cells.set(key, [box]);
      return undefined;
    });
  }

  remove(box: Box): void {
    findInCells(box, (key) => {
      this.cells.set(key, this.cells.get(key)?.filter((other) => other !== box) ?? []);
      return undefined;
    });
  }

  /** One of the boxes that are nearer than `gap` to this one. */
  blocker(box: Box, gap = 0): Box | undefined {
    const area = gap ? padded(box, gap) : box;
    return findInCells(area, (key) => this.cells.get(key)?.find((other) => overlap(area, other)));
  }

  /**
   * Slides a box up or down to the nearest free place, never above `ceiling`.
   * Coordinates must be whole numbers: rounding could leave a box touching its blocker for ever.
   */
  nearestFree(box: Box, gap: number, ceiling = -Infinity): Box {
    const down = { ...box, y: Math.max(box.y, ceiling) };
    for (let hit = this.blocker(down, gap); hit; hit = this.blocker(down, gap)) down.y = bottom(hit) + gap;

    // What comes later reads better below, so a place above must be clearly nearer.
    const highest = Math.max(ceiling, box.y - (down.y - box.y) * 0.7);
    const up = { ...box };
    while (up.y >= highest) {
      const hit = this.blocker(up, gap);
      if (!hit) return up;
      up.y = hit.y - gap - up.height;
    }
    return down;
  }
}

// Two far cells may share a key, which costs a comparison and nothing else.
function findInCells(box: Box, look: (key: number) => Box | undefined): Box | undefined {
  for (let x = Math.floor(box.x / CELL); x * CELL <= box.x + box.width; x++) {
    for (let y = Math.floor(box.y / CELL); y * CELL <= bottom(box); y++) {
      const found = look(x * 65536 + y);
      if (found) return found;
    }
  }
  return undefined;
}
