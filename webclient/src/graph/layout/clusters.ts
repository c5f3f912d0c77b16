import type { EdgeType, NodeType } from "../../core/types";

/** A node, as far as the layout cares. */
export interface Card {
  id: string;
  type: NodeType;
  width: number;
  height: number;
  /** The message that it first came from. */
  message?: string;
}

export interface Link {
  from: string;
  to: string;
  type: EdgeType;
}

/** A link as one of its ends sees it. */
export interface Tie {
  other: Card;
  /** How much it matters that the two ends are close. */
  pull: number;
  /** The edge points at `other`. */
  outgoing: boolean;
  /** How many ties `other` had before this one. */
  earlier: number;
}

export type Ties = ReadonlyMap<string, readonly Tie[]>;

export interface Tree {
  card: Card;
  children: Tree[];
}

/** Cards that are laid out together, in the order given, with the ties that span them. */
export interface Cluster {
  cards: Card[];
  ties: Ties;
}

const PULL: Record<EdgeType, number> = {
  RESOLVES: 5,
  ANSWERS: 5,
  CONTRADICTS: 4,
  SUPPORTS: 4,
  ELABORATES: 3,
  PROPOSED_BY: 0,
};

// A concept recurs all through a meeting. It gathers a few loose cards, and must not chain the debates into one.
const CONCEPT_PULL = 1;
const LARGEST_AROUND_CONCEPT = 8;
const LARGEST_CLUSTER = 40;

/** Each card's ties, the strongest first. */
export function tiesOf(byId: ReadonlyMap<string, Card>, links: readonly Link[]): Ties {
  const ties = new Map<string, Tie[]>();
  for (const link of links) {
    const [from, to] = [byId.get(link.from), byId.get(link.to)];
    if (!from || !to || from === to || from.type === "Person" || to.type === "Person") continue;
    const pull = from.type === "Concept" || to.type === "Concept" ? CONCEPT_PULL : PULL[link.type];
    join(ties, from, { other: to, pull, outgoing: true, earlier: ties.get(to.id)?.length ?? 0 });
  }
  for (const list of ties.values()) list.sort((a, b) => b.pull - a.pull);
  return ties;
}

function join(ties: Map<string, Tie[]>, card: Card, tie: Tie): void {
  const add = (end: Card, seen: Tie): void => {
    const list = ties.get(end.id);
    if (list) list.push(seen);
    else ties.set(end.id, [seen]);
  };
  const earlier = ties.get(card.id)?.length ?? 0;
  add(card, tie);
  add(tie.other, { other: card, pull: tie.pull, outgoing: !tie.outgoing, earlier });
}

/** Splits cards into the trees of a maximum spanning forest (Kruskal), each of a size that can be read. */
export function clustersOf(cards: readonly Card[], ties: Ties): Cluster[] {
  const groups = new Map(cards.map((card) => [card, [card]]));
  const spanning = new Map<string, Tie[]>();
  const candidates = cards
    .flatMap((card) => (ties.get(card.id) ?? []).filter((tie) => tie.outgoing).map((tie) => ({ card, tie })))
    .sort((a, b) => b.tie.pull - a.tie.pull);

  for (const { card, tie } of candidates) {
    const [own, other] = [groups.get(card), groups.get(tie.other)];
    if (!own || !other || own === other) continue;
    if (own.length + other.length > (tie.pull === CONCEPT_PULL ? LARGEST_AROUND_CONCEPT : LARGEST_CLUSTER)) continue;
    other.push(...own);
    for (const member of own) groups.set(member, other);
    join(spanning, card, tie);
  }

  const clusters = new Map<Card[], Cluster>();
  for (const [card, group] of groups) {
    const cluster = clusters.get(group) ?? { cards: [], ties: spanning };
    cluster.cards.push(card);
    clusters.set(group, cluster);
  }
  return [...clusters.values()];
}

/** The card that a cluster is about: its first question, or else the first card that leans on no other. */
export function headOf({ cards, ties }: Cluster): Card {
  const leans = (card: Card): boolean => (ties.get(card.id) ?? []).some((tie) => tie.outgoing);
  const rank = (card: Card): number => (card.type === "Question" ? 0 : 2) + (leans(card) ? 1 : 0);
  return cards.reduce((best, card) => (rank(card) < rank(best) ? card : best));
}

/** The cluster hung from one of its cards, with siblings in the order in which they were said. */
export function treeOf(cluster: Cluster, card: Card, parent?: Card): Tree {
  const children = (cluster.ties.get(card.id) ?? [])
    .map((tie) => tie.other)
    .filter((other) => other !== parent)
    .sort((a, b) => cluster.cards.indexOf(a) - cluster.cards.indexOf(b));
  return { card, children: children.map((child) => treeOf(cluster, child, card)) };
}
