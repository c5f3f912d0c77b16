import type { Card, Tree } from "./clusters";
import { CARD_GAP, EDGE_GAP } from "./geometry";

/** Where a card stands in its cluster. The leftmost column and the top are 0. */
export interface Slot {
  card: Card;
  column: number;
  y: number;
}

/** Beyond this column, a branch goes on downwards. */
const LAST_COLUMN = 3;
/** A head with more branches than this has them on both sides. */
const MOST_ON_ONE_SIDE = 5;

/** Draws a tree as an argument map: the head, its options in the next column, their reasons in the one after. */
export function tidy(tree: Tree): Slot[] {
  const { card, children } = tree;
  const onRight = children.length > MOST_ON_ONE_SIDE ? Math.ceil(children.length / 2) : children.length;
  const slots = [
    { card, column: 0, y: 0 },
    ...wing({ card, children: children.slice(0, onRight) }, 1),
    ...wing({ card, children: children.slice(onRight) }, -1),
  ];
  const left = Math.min(...slots.map((slot) => slot.column));
  const top = Math.min(...slots.map((slot) => slot.y));
  return slots.map((slot) => ({ ...slot, column: slot.column - left, y: slot.y - top }));
}

/** The branches on one side of a head, measured from the head. */
function wing(tree: Tree, side: 1 | -1): Slot[] {
  const slots: Slot[] = [];
  const floors: number[] = [];

  function place({ card, children }: Tree, column: number, highest: number): Slot {
    // A chain of replies runs down its column, or it would make the cluster as wide as it is long.
    const downwards = column === LAST_COLUMN || (column >= 2 && children.length === 1);
    const slot = { card, column, y: Math.max(highest, floors[column] ?? 0) };
    if (!downwards && children.length > 0) {
      const branches = children.map((child) => place(child, column + 1, slot.y));
      const middles = branches.map((branch) => branch.y + branch.card.height / 2);
      slot.y = Math.max(slot.y, Math.round((Math.min(...middles) + Math.max(...middles) - card.height) / 2));
    }
    slots.push(slot);
    floors[column] = slot.y + card.height + CARD_GAP;
    if (downwards) for (const child of children) place(child, column, slot.y + card.height + EDGE_GAP);
    return slot;
  }

  const head = place(tree, 0, 0);
  return slots
    .filter((slot) => slot !== head)
    .map((slot) => ({ card: slot.card, column: slot.column * side, y: slot.y - head.y }));
}
