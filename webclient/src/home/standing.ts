import { type Bookmark, unreadAfter } from "../chat/bookmark";
import type { Snapshot } from "../core";
import { type InboxItem, inboxOf } from "../inbox/waiting";
import { shownAs } from "../people/members";
import { decisionsOf, hasDeciders } from "../reviews/decisions";

/** Where a room stands for one person. */
export interface Standing {
  state: "open" | "signing" | "decided" | "closed";
  unread: number;
  waiting: Partial<Record<InboxItem["kind"], number>>;
}

export function standingOf(snapshot: Snapshot, me: string, bookmark: Bookmark | undefined): Standing {
  const isMe = (member: string): boolean => shownAs(snapshot.members, member) === shownAs(snapshot.members, me);
  const waiting: Standing["waiting"] = {};
  for (const { kind, done } of inboxOf(snapshot, me, isMe)) if (!done) waiting[kind] = (waiting[kind] ?? 0) + 1;
  return { state: stateOf(snapshot), unread: unreadAfter(bookmark, snapshot, isMe).length, waiting };
}

function stateOf(snapshot: Snapshot): Standing["state"] {
  const decisions = decisionsOf(snapshot);
  if (snapshot.closed) return "closed";
  if (decisions.some((node) => hasDeciders(node) && node.status !== "accepted")) return "signing";
  return decisions.some(({ status }) => status === "accepted") ? "decided" : "open";
}
