import type { EdgeType } from "../core";
import type { Card, Drawing, Edge } from "./arrangement";
import { NOTE_SIZE, hasHeader, measureAt } from "./face";
import { COLUMN, centre, distance, overlap, type Box } from "./layout/geometry";
import { pointOn, route, type Curve } from "./layout/routes";
import { Space } from "./layout/space";

export interface RoutedEdge {
  edge: Edge;
  curve: Curve;
  long: boolean;
  /** Absent where every place for it is taken. */
  label?: Box;
}

const LONG_EDGE = 2.6 * COLUMN;
/** A card that the whole meeting refers to may have thousands. Its details list them all. */
const MOST_LONG_EDGES = 300;
const LABEL_HEIGHT = 16;
/** Places along an edge to try for its label. */
const STOPS = [0.5, 0.38, 0.62, 0.28, 0.72, 0.15, 0.85];

export function cardsIn({ cards }: Drawing, area: Box): Card[] {
  const found: Card[] = [];
  for (const card of cards.values()) if (overlap(card, area)) found.push(card);
  return found;
}

export function isLong(from: Box, to: Box): boolean {
  return distance(centre(from), centre(to)) > LONG_EDGE;
}

/** Routes the edges that touch the cards in sight and, if `words` are given, finds room for their labels. */
export function edgesOf(
  inSight: readonly Card[],
  { cards, edges }: Drawing,
  words: Record<EdgeType, string> | undefined,
): RoutedEdge[] {
  const near = new Map(inSight.map((card) => [card.node.id, card]));
  let spare = MOST_LONG_EDGES;
  const ends = edges.flatMap((edge) => {
    if (!near.has(edge.from) && !near.has(edge.to)) return [];
    const [from, to] = [edge.from, edge.to].map((id) => near.get(id) ?? cards.get(id));
    if (!from || !to || from === to) return [];
    const long = isLong(from, to);
    return long && spare-- <= 0 ? [] : [{ edge, from, to, long }];
  });
  const routed: RoutedEdge[] = route(ends).map(([{ edge, long }, curve]) => ({ edge, curve, long }));
  if (!words) return routed;

  const taken = new Space();
  for (const card of inSight) taken.add(card);
  const measure = measureAt(NOTE_SIZE);
  // Short edges choose first: a long one shows its label only when it is looked at.
  for (const item of routed.toSorted((a, b) => Number(a.long) - Number(b.long))) {
    const width = Math.ceil(measure(words[item.edge.type])) + 8;
    for (const stop of STOPS) {
      const { x, y } = pointOn(item.curve, stop);
      const box = { x: x - width / 2, y: y - LABEL_HEIGHT / 2, width, height: LABEL_HEIGHT };
      if (taken.blocker(box)) continue;
      taken.add((item.label = box));
      break;
    }
  }
  return routed;
}

/** The cards that come from the messages in which a concept recurs. Most concepts have no other neighbours. */
export function saidWith(concept: Card | undefined, cards: readonly Card[]): string[] {
  if (concept?.node.type !== "Concept") return [];
  const messages = new Set(concept.node.sources.flatMap(({ message }) => message ?? []));
  return cards
    .filter(({ node }) => hasHeader(node.type) && node.sources.some(({ message }) => message && messages.has(message)))
    .map(({ node }) => node.id);
}

/** An item with what it is joined to: a card's edges and neighbours, or an edge's two ends. */
export function withNeighbours(id: string, edges: readonly Edge[]): Set<string> {
  const found = new Set([id]);
  for (const edge of edges) {
    if (edge.id === id || edge.from === id || edge.to === id) found.add(edge.id).add(edge.from).add(edge.to);
  }
  return found;
}
