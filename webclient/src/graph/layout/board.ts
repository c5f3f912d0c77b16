import type { Card } from "./clusters";
import { CARD_GAP, CARD_WIDTH, COLUMN, bottom, boxAt, columnOf, type Box, type Point } from "./geometry";
import { Space } from "./space";
import type { Slot } from "./tidy";

export interface Place extends Box {
  message?: string;
}

/** Places by node id. Where two overlap, the first has the better claim. */
export type Places = ReadonlyMap<string, Place>;

const CLUSTER_GAP = 48;
const SHELF = 48;
/** The shape that the whole graph aims for, and the share of it that cards come to fill. */
const ASPECT = 1.25;
const FILL = 0.55;
/** The newest cards are the ones that get answers, so the ground on their right is kept free. */
const GROWING_CARDS = 5;
const ROOM_FOR_ANSWERS = 220;

/** The ground on which cards are laid. Arguments fill it from y = 0 downwards; people and loose concepts sit above. */
export class Board {
  readonly places = new Map<string, Place>();
  readonly space = new Space();
  /** For each column, where fresh ground begins. */
  private readonly floors = new Map<number, number>();
  private columns = 0;
  private growing: Card[] = [];
  private lastColumn = 0;
  /** For each shelf, how far along it is known to be full. */
  private shelves: number[] = [];

  /** Shapes the ground for these cards, oldest first. Call it before `pack` or `shelve` whenever they have changed. */
  plan(cards: readonly Card[]): void {
    const area = cards.reduce((sum, card) => sum + (card.height + CARD_GAP) * COLUMN, 0);
    this.columns = Math.max(3, Math.round(Math.sqrt((area / FILL) * ASPECT) / COLUMN));
    this.growing = cards.filter(({ type }) => type !== "Person" && type !== "Concept").slice(-GROWING_CARDS);
  }

  put(card: Card, { x, y }: Point): void {
    const place = { x, y, width: card.width, height: card.height, message: card.message };
    this.places.set(card.id, place);
    this.space.add(place);
    if (y < 0) return;

    this.lastColumn = columnOf(place);
    this.floors.set(this.lastColumn, Math.max(this.floors.get(this.lastColumn) ?? 0, bottom(place) + CLUSTER_GAP));
  }

  /** Takes a card off the board. Its place falls free, but is not fresh ground. */
  lift(id: string, place: Place): void {
    this.places.delete(id);
    this.space.remove(place);
    if (place.y < 0) this.shelves = [];
  }

  /** Lays a cluster on the highest fresh ground that is wide enough, near the cluster before it. */
  pack(slots: readonly Slot[]): void {
    const width = Math.max(...slots.map(({ card, column }) => column + 1 + this.columnsToGrow(card)));
    const floors = this.floorsWithRoomToGrow();
    let best = { column: 0, y: 0, cost: Infinity };
    for (let column = 0; column <= Math.max(0, this.columns - width); column++) {
      let y = 0;
      for (let under = column; under < column + width; under++) y = Math.max(y, floors.get(under) ?? 0);
      const cost = y + Math.abs(column - this.lastColumn) * 24;
      if (cost < best.cost) best = { column, y, cost };
    }
    for (const { card, column, y } of slots) {
      // A dragged card may reach into a column other than its own.
      const wanted = boxAt({ x: (best.column + column) * COLUMN, y: best.y + y }, card);
      this.put(card, this.space.nearestFree(wanted, 0, 0));
    }
  }

  /** Puts a card on the shelves above the argument: people from the first shelf, concepts from the second. */
  shelve(card: Card): void {
    const length = (this.columns - 1) * COLUMN + CARD_WIDTH;
    for (let shelf = card.type === "Person" ? 0 : 1; ; shelf++) {
      const y = -CLUSTER_GAP - shelf * SHELF - card.height;
      const box = boxAt({ x: this.shelves[shelf] ?? 0, y }, card);
      for (let hit = this.space.blocker(box, 1); hit; hit = this.space.blocker(box, 1)) {
        this.shelves[shelf] = box.x = hit.x + hit.width + CARD_GAP;
      }
      if (box.x + box.width <= length) return this.put(card, box);
    }
  }

  private columnsToGrow(card: Card): number {
    if (!this.growing.includes(card)) return 0;
    return card.type === "Question" ? 2 : 1;
  }

  private floorsWithRoomToGrow(): Map<number, number> {
    const floors = new Map(this.floors);
    for (const card of this.growing) {
      const place = this.places.get(card.id);
      if (!place || place.y < 0) continue;
      const reserved = (card.type === "Question" ? place.y + ROOM_FOR_ANSWERS : bottom(place)) + CLUSTER_GAP;
      for (let step = 1; step <= this.columnsToGrow(card); step++) {
        const column = columnOf(place) + step;
        floors.set(column, Math.max(floors.get(column) ?? 0, reserved));
      }
    }
    return floors;
  }
}

/** Moves a card to where a person dropped it, or as near to there as leaves it clear of the others. */
export function drop(places: Places, present: Iterable<string>, id: string, at: Point): Places {
  const place = places.get(id);
  if (!place) return places;
  const space = new Space();
  for (const other of present) {
    const box = places.get(other);
    if (box && other !== id) space.add(box);
  }
  const wanted = { ...place, x: Math.round(at.x), y: Math.round(at.y) };
  return new Map(places).set(id, { ...place, ...space.nearestFree(wanted, CARD_GAP / 2) });
}
