import type { EdgeType, GraphNode, Member, NodeType } from "../core";
import type { Drawing, Edge } from "./arrangement";

export interface Filters {
  hidden: ReadonlySet<NodeType | EdgeType>;
  /** The members whose cards are shown; none means everyone. */
  people: ReadonlySet<string>;
}

/** Each card names its author, so authorship edges start hidden. They still show for the card that is pointed at. */
export const UNFILTERED: Filters = { hidden: new Set(["PROPOSED_BY"]), people: new Set() };

export function passes({ hidden, people }: Filters, node: GraphNode): boolean {
  if (hidden.has(node.type)) return false;
  if (people.size === 0) return true;
  const owner = node.proposedBy ?? node.member;
  return owner === undefined ? node.sources.some(({ author }) => people.has(author)) : people.has(owner);
}

/** The part of a drawing that passes the filters. Nothing moves. */
export function filtered(drawing: Drawing, filters: Filters): Drawing {
  if (filters === UNFILTERED) return drawing;
  const cards = new Map([...drawing.cards].filter(([, card]) => passes(filters, card.node)));
  const edges = drawing.edges.filter(
    ({ type, from, to }) => !filters.hidden.has(type) && cards.has(from) && cards.has(to),
  );
  return { cards, edges };
}

/** The PROPOSED_BY edges that the view leaves implicit: all of them, or those that end at one card. */
export function authorship({ cards }: Drawing, members: ReadonlyMap<string, Member>, only?: string): Edge[] {
  const edges: Edge[] = [];
  for (const [from, { node }] of cards) {
    const to = members.get(node.proposedBy ?? "")?.person;
    if (to === undefined || !cards.has(to) || (only !== undefined && only !== from && only !== to)) continue;
    edges.push({ id: `${from} by`, type: "PROPOSED_BY", from, to });
  }
  return edges;
}
