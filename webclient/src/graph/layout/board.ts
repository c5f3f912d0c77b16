import type { Card } from "./clusters";
import { CARD_GAP, CARD_WIDTH, COLUMN, bottom, columnOf, type Box, type Point } from "./geometry";
import { Space } from "./space";
import type { Slot } from "./tidy";

export interface Place extends Box {
  message?: string;
}

/** Places by node id. Where two overlap, the first has the better claim. */
export type Places = ReadonlyMap<string, Place>;

const CLUSTER_GAP = 48;
/** The shape that the whole graph aims for, and the share of it that cards come to fill. */
const ASPECT = 1.25;
const FILL = 0.55;
/** The newest cards are the ones that get answers, so the column on their right is kept free. */
const GROWING_CARDS = 5;
const ROOM_FOR_ANSWERS = 220;

/** The ground on which cards are laid. Arguments fill it from y = 0 downwards; people sit above. */
export class Board {
  readonly places = new Map<string, Place>();
  readonly space = new Space();
  /** For each column, where fresh ground begins. */
  private readonly floors = new Map<number, number>();
  private readonly columns: number;
  private readonly growing: Set<Card>;
  private lastColumn = 0;
  private seats = 0;

  constructor(cards: readonly Card[]) {
    const area = cards.reduce((sum, card) => sum + (card.height + CARD_GAP) * COLUMN, 0);
    this.columns = Math.max(3, Math.round(Math.sqrt((area / FILL) * ASPECT) / COLUMN));
    this.growing = new Set(cards.filter(({ type }) => type !== "Person" && type !== "Concept").slice(-GROWING_CARDS));
  }

  put(card: Card, { x, y }: Point): void {
    const place = { x, y, width: CARD_WIDTH, height: card.height, message: card.message };
    this.places.set(card.id, place);
    this.space.add(place);
    if (card.type === "Person") return;

    const column = columnOf(place);
    this.lower(column, bottom(place));
    if (this.growing.has(card)) this.lower(column + 1, card.type === "Question" ? y + ROOM_FOR_ANSWERS : bottom(place));
    this.lastColumn = column;
  }

  /** Lays a cluster on the highest fresh ground that is wide enough, near the cluster before it. */
  pack(slots: readonly Slot[]): void {
    const width = Math.max(...slots.map(({ card, column }) => column + (this.growing.has(card) ? 2 : 1)));
    let best = { column: 0, y: 0, cost: Infinity };
    for (let column = 0; column <= Math.max(0, this.columns - width); column++) {
      let y = 0;
      for (let under = column; under < column + width; under++) y = Math.max(y, this.floors.get(under) ?? 0);
      const cost = y + Math.abs(column - this.lastColumn) * 24;
      if (cost < best.cost) best = { column, y, cost };
    }
    for (const { card, column, y } of slots) {
      // A dragged card may reach into a column other than its own.
      const wanted = { x: (best.column + column) * COLUMN, y: best.y + y, width: CARD_WIDTH, height: card.height };
      this.put(card, this.space.nearestFree(wanted, 0, 0));
    }
  }

  /** Gives a person the next free seat in the rows above the argument. */
  seat(card: Card): void {
    const pitch = CARD_WIDTH + CARD_GAP;
    const perRow = Math.floor((this.columns * COLUMN) / pitch);
    for (;;) {
      const seat = this.seats++;
      const y = -CLUSTER_GAP - card.height - Math.floor(seat / perRow) * (card.height + CARD_GAP);
      const box = { x: (seat % perRow) * pitch, y, width: CARD_WIDTH, height: card.height };
      if (!this.space.blocker(box)) return this.put(card, box);
    }
  }

  private lower(column: number, to: number): void {
    this.floors.set(column, Math.max(this.floors.get(column) ?? 0, to + CLUSTER_GAP));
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
