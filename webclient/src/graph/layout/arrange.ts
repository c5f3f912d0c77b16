import { Board, type Place, type Places } from "./board";
import {
  clustersOf,
  headOf,
  tiesOf,
  treeOf,
  type Card,
  type Cluster,
  type Link,
  type Tie,
  type Ties,
  type Tree,
} from "./clusters";
import { CARD_GAP, COLUMN, EDGE_GAP, boxAt, centre, columnOf, distance, type Box } from "./geometry";
import { tidy } from "./tidy";

/** A larger cluster reads better drawn whole on fresh ground than squeezed in among old cards. */
const LARGEST_SQUEEZED = 12;
/** A card with this many neighbours has no room left beside it. */
const MOST_AROUND = 30;

/** Columns to try beside a neighbour, each with the detour, in pixels, that it must save to be chosen. */
const SIDES = [
  { step: 1, handicap: 0 },
  { step: -1, handicap: 120 },
  { step: 0, handicap: 330 },
  { step: 2, handicap: 250 },
  { step: -2, handicap: 300 },
];

/**
 * Gives each card a place where it overlaps no other. A card that has a place keeps it, and new ones go beside their
 * neighbours. The board lasts from one update to the next, so only the cards that have changed are placed.
 */
export class Layout {
  private readonly board = new Board();
  /** The cards on the board. */
  private readonly cards = new Map<string, Card>();
  /** The places of cards that are not on it: a room may be half loaded, and a rejection may be undone. */
  private readonly absent: Map<string, Place>;

  constructor(known: Places) {
    this.absent = new Map(known);
  }

  placeOf(id: string): Place | undefined {
    return this.board.places.get(id);
  }

  /** All the places, with those of absent cards at the end. */
  places(): Places {
    return new Map([...this.board.places, ...this.absent]);
  }

  /** Takes all the cards, oldest first. One that is the same object as before has not changed. Says if any was new. */
  update(cards: readonly Card[], links: readonly Link[]): boolean {
    const changed = cards.filter((card) => this.cards.get(card.id) !== card);
    if (cards.length - changed.length < this.cards.size) this.liftOutdated(cards, changed);
    for (const card of changed) this.cards.set(card.id, card);
    this.putBack(changed);
    const fresh = changed.filter(({ id }) => !this.placeOf(id));
    if (fresh.length === 0) return false;

    this.board.plan(cards);
    const vacated = vacatedIn(this.absent);
    const ties = tiesOf(this.cards, linksNear(fresh, links));
    const isLoose = (card: Card): boolean => card.type === "Person" || (card.type === "Concept" && !ties.has(card.id));
    const points = fresh.filter((card) => !isLoose(card));
    for (const cluster of clustersOf(points, ties)) placeCluster(this.board, cluster, ties, vacated);
    for (const card of fresh.filter(isLoose)) this.board.shelve(card);
    return true;
  }

  /** Takes off the board the cards that have gone or changed their size. */
  private liftOutdated(cards: readonly Card[], changed: readonly Card[]): void {
    const known = changed.filter(({ id }) => this.cards.has(id));
    const lifted = known.filter(
      ({ id, width, height }) => width !== this.placeOf(id)?.width || height !== this.placeOf(id)?.height,
    );
    if (cards.length - changed.length + known.length < this.cards.size) {
      const present = new Set(cards.map(({ id }) => id));
      for (const card of this.cards.values()) if (!present.has(card.id)) lifted.push(card);
    }
    for (const { id } of lifted) {
      const place = this.placeOf(id)!;
      this.board.lift(id, place);
      this.cards.delete(id);
      this.absent.set(id, place);
    }
  }

  /** Gives cards the places that they had, or the nearest that are free. */
  private putBack(cards: readonly Card[]): void {
    if (!cards.some(({ id }) => this.absent.has(id))) return;
    const { board } = this;
    const displaced: [Card, Box][] = [];
    for (const [id, place] of this.absent) {
      const card = this.cards.get(id);
      if (!card) continue;
      this.absent.delete(id);
      if (card.height > place.height || card.width > place.width || board.space.blocker(place))
        displaced.push([card, place]);
      else board.put(card, place);
    }
    for (const [card, place] of displaced) board.put(card, board.space.nearestFree(boxAt(place, card), 0));
  }
}

/** Lays cards out once. The same arguments always give the same places. */
export function arrange(cards: readonly Card[], links: readonly Link[], known: Places): Places {
  const layout = new Layout(known);
  layout.update(cards, links);
  return layout.places();
}

/** The links of some cards and of their neighbours: all that placing those cards looks at. */
function linksNear(cards: readonly Card[], links: readonly Link[]): readonly Link[] {
  const touching = (ids: string[]): Link[] => {
    const ends = new Set(ids);
    return links.filter(({ from, to }) => ends.has(from) || ends.has(to));
  };
  return touching(touching(cards.map(({ id }) => id)).flatMap(({ from, to }) => [from, to]));
}

/** The places in the argument that have fallen vacant, by the message that their cards came from. */
function vacatedIn(absent: Places): Map<string, Box> {
  const vacated = new Map<string, Box>();
  for (const place of absent.values()) {
    if (place.message && place.y >= 0 && !vacated.has(place.message)) vacated.set(place.message, place);
  }
  return vacated;
}

function placeCluster(board: Board, cluster: Cluster, ties: Ties, vacated: ReadonlyMap<string, Box>): void {
  const grow = ({ card, children }: Tree): void => {
    if (!board.places.has(card.id)) board.put(card, besideNeighbours(board, card, ties));
    children.forEach(grow);
  };

  if (cluster.cards.length <= LARGEST_SQUEEZED) {
    const pullOf = (card: Card): number =>
      placedTies(board, card, ties).find((tie) => tie.earlier < MOST_AROUND)?.pull ?? 0;
    const anchor = cluster.cards.reduce((best, card) => (pullOf(card) > pullOf(best) ? card : best));
    if (pullOf(anchor) > 0) return grow(treeOf(cluster, anchor));

    // A model's reading often names a point otherwise than the provisional one did. It inherits the place.
    for (const card of cluster.cards) {
      const place = vacated.get(card.message ?? "");
      if (!place) continue;
      board.put(card, board.space.nearestFree(boxAt(place, card), CARD_GAP));
      return grow(treeOf(cluster, card));
    }
  }
  board.pack(tidy(treeOf(cluster, headOf(cluster))));
}

/** A card's ties to cards that have a place, the strongest first. A concept on a shelf draws nothing up to it. */
function placedTies(board: Board, card: Card, ties: Ties): (Tie & { place: Box })[] {
  return (ties.get(card.id) ?? []).flatMap((tie) => {
    const place = board.places.get(tie.other.id);
    return place && (place.y >= 0 || tie.other.type !== "Concept") ? [{ ...tie, place }] : [];
  });
}

/** The free place nearest to a card's placed neighbours, of which it must have one. */
function besideNeighbours(board: Board, card: Card, ties: Ties): Box {
  const neighbours = placedTies(board, card, ties);
  const main = neighbours.reduce((best, tie) => (tie.pull > best.pull ? tie : best));
  const y = Math.round(centre(main.place).y - card.height / 2);

  const options = SIDES.map(({ step, handicap }) => {
    // Arrows point leftwards where they can: a reason stands to the right of what it is a reason for.
    const x = (columnOf(main.place) + (main.outgoing ? step : -step)) * COLUMN;
    const wanted = boxAt({ x, y }, card);
    const box = board.space.nearestFree(wanted, step === 0 ? EDGE_GAP : CARD_GAP, Math.min(0, main.place.y));
    const lengths = neighbours.map(({ place, pull }) => distance(centre(box), centre(place)) * (pull / main.pull) ** 2);
    return { box, cost: lengths.reduce((sum, length) => sum + length, handicap) };
  });
  return options.reduce((best, option) => (option.cost < best.cost ? option : best)).box;
}
