// What this browser still has to write in other rooms. A claim to supersede a decision changes no status: that takes a
// review in the older decision's own room, which may be out of reach just now. This file is in a room's first load.
import { create } from "zustand";
import type { GraphNode, Snapshot } from "../core";
import { usePreferences } from "../preferences";
import { local, useStorageFailed } from "../remembered";
import { useRooms } from "../rooms";

/** A decision in the room `from` claims to supersede the decision `item` of `room`. */
export interface Claim {
  room: string;
  item: string;
  from: string;
  /** The claiming decision's id, and then the ids of those that were merged into it. */
  by: string[];
  /** The id of the review that makes the claim. */
  review: string;
  author: string;
  accepted: boolean;
}

export interface Errand extends Claim {
  /** An errand that awaits acceptance becomes a `supersede` once the claiming decision is accepted. */
  step: "awaitAcceptance" | "supersede" | "restore";
}

const PREFIX = "synapse.errand.";

/** A later errand about the same two rooms and decision takes the place of an earlier one. */
export function errandKey({ room, item, from }: Claim): string {
  return `${PREFIX}${room}.${from}.${item}`;
}

function read(key: string): Errand[] {
  try {
    return key.startsWith(PREFIX) ? [JSON.parse(local.getItem(key) ?? "") as Errand] : [];
  } catch {
    return [];
  }
}

/** A tab takes on the errands that it makes and those that it finds at its start, so two open tabs do not run the same. */
export const useErrands = create<readonly Errand[]>(() => local.keys().flatMap(read));

const without = (claim: Claim): Errand[] => useErrands.getState().filter((e) => errandKey(e) !== errandKey(claim));

export function setErrand(claim: Claim, step: Errand["step"]): void {
  const errand = { ...claim, step };
  local.setItem(errandKey(errand), JSON.stringify(errand));
  useErrands.setState([...without(errand), errand], true);
}

/** Whether another tab has run it, or stored a later errand in its place. */
export function isReplaced(errand: Errand): boolean {
  const [stored] = read(errandKey(errand));
  return !useStorageFailed.getState() && (stored?.step !== errand.step || stored.review !== errand.review);
}

export function endErrand(errand: Errand): void {
  if (!useErrands.getState().includes(errand)) return;
  if (!isReplaced(errand)) local.removeItem(errandKey(errand));
  useErrands.setState(without(errand), true);
}

/** Whether this browser held an edit or owner link for a room when it last asked. A missing room may come back. */
export function mayEdit(room: string): boolean {
  const known = useRooms.getState().rooms[room];
  if (!known || (known.ended && known.ended !== "missing")) return false;
  return (!!known.byKey && !!usePreferences.getState().key) || known.role === "edit" || known.role === "owner";
}

/** The reviews that stand, and that give a node a successor in a room under one of some ids. Two tabs may each have written one. */
export function supersessions(
  { reviews }: Snapshot,
  node: GraphNode | undefined,
  room: string,
  ids: string[],
): string[] {
  return reviews
    .filter((review) => review.action === "supersede" && !review.undone && node?.reviews?.includes(review.id))
    .filter((review) => review.room === room && ids.includes(review.by ?? ""))
    .map(({ id }) => id);
}

export function claimsOf(from: string, { id, merged = [], citations = [], status }: GraphNode): Claim[] {
  return citations
    .filter(({ supersedes }) => supersedes && status !== "rejected")
    .map(({ room, id: item, review, author }) => {
      return { room, item, from, by: [id, ...merged], review, author, accepted: status === "accepted" };
    });
}

export function claimsIn(from: string, { reviews, nodes }: Pick<Snapshot, "reviews" | "nodes">): Claim[] {
  if (!reviews.some(({ action }) => action === "cite")) return [];
  return [...nodes.values()].flatMap((node) => (node.citations ? claimsOf(from, node) : []));
}

/**
 * Carries a person's own reviews over to the other rooms that they may edit. A claim that they make, or bring back,
 * supersedes the older decision once its successor is accepted. One that they end, by an undo or a rejection, restores it.
 */
export function followClaims(from: string, me: string, before: Snapshot, after: Snapshot): void {
  const [were, are] = [claimsIn(from, before), claimsIn(from, after)];
  const absentFrom = (claims: Claim[]) => (claim: Claim) =>
    mayEdit(claim.room) && !claims.some((other) => errandKey(other) === errandKey(claim));
  for (const claim of were.filter(absentFrom(are))) setErrand(claim, "restore");
  for (const claim of are.filter(absentFrom(were)))
    if (claim.author === me) setErrand(claim, claim.accepted ? "supersede" : "awaitAcceptance");
}
