import { Board, type Places } from "./board";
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
 * Gives each card a place where it overlaps no other. Cards in `known` stay where they are, and new ones go
 * beside their neighbours. The same arguments always give the same places.
 *
 * The result also keeps, at its end, the places of cards that are absent now: a room may be half loaded, and a
 * rejection may be undone.
 */
export function arrange(cards: readonly Card[], links: readonly Link[], known: Places): Places {
  const board = new Board(cards);
  const byId = new Map<string, Card>();
  for (const card of cards) byId.set(card.id, card);
  const vacated = keepKnown(board, byId, known);
  const fresh = cards.filter((card) => !board.places.has(card.id));

  if (fresh.length > 0) {
    const ties = tiesOf(byId, linksNear(fresh, links));
    const isLoose = (card: Card): boolean => card.type === "Person" || (card.type === "Concept" && !ties.has(card.id));
    const points = fresh.filter((card) => !isLoose(card));
    for (const cluster of clustersOf(points, ties)) placeCluster(board, cluster, ties, vacated);
    for (const card of fresh.filter(isLoose)) board.shelve(card);
  }

  const places = board.places;
  for (const [id, place] of known) if (!places.has(id)) places.set(id, place);
  return places;
}

/** The links of some cards and of their neighbours: all that placing those cards looks at. */
function linksNear(cards: readonly Card[], links: readonly Link[]): readonly Link[] {
  const touching = (ids: string[]): Link[] => {
    const ends = new Set(ids);
    return links.filter(({ from, to }) => ends.has(from) || ends.has(to));
  };
  return touching(touching(cards.map(({ id }) => id)).flatMap(({ from, to }) => [from, to]));
}

/** Puts known cards back, and returns the places that have fallen vacant, by the message they came from. */
function keepKnown(board: Board, byId: ReadonlyMap<string, Card>, known: Places): Map<string, Box> {
  const vacated = new Map<string, Box>();
  const displaced: [Card, Box][] = [];
  for (const [id, place] of known) {
    const card = byId.get(id);
    if (!card) {
      if (place.message && place.y >= 0 && !vacated.has(place.message)) vacated.set(place.message, place);
    } else if (card.height > place.height || card.width > place.width || board.space.blocker(place)) {
      displaced.push([card, place]);
    } else {
      board.put(card, place);
    }
  }
  for (const [card, place] of displaced) {
    board.put(card, board.space.nearestFree(boxAt(place, card), 0));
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
