import type { Message, Snapshot } from "../core";
import { local } from "../remembered";
import { useRooms } from "../rooms";

/** How far the person has read a room in this browser. */
export interface Bookmark {
  /** The last message that has been in view. It is empty if the room had none. */
  message: string;
  /** The clock of the last review that the room had then. */
  clock: number;
}

const keyOf = (room: string): string => `synapse.read.${room}`;

export function loadBookmark(room: string): Bookmark | undefined {
  const [clock, message] = local.getItem(keyOf(room))?.split(" ") ?? [];
  return message === undefined ? undefined : { message, clock: Number(clock) };
}

/** The turn that a bookmark is at. With no bookmark, or one whose message is gone, nothing counts as unread. */
export function turnOf(bookmark: Bookmark | undefined, { messages, messageById }: Snapshot): number {
  return bookmark?.message === "" ? 0 : (messageById.get(bookmark?.message ?? "")?.turn ?? messages.length);
}

export function unreadAfter(
  bookmark: Bookmark | undefined,
  snapshot: Snapshot,
  isMe: (member: string) => boolean,
): Message[] {
  return snapshot.messages.slice(turnOf(bookmark, snapshot)).filter(({ author }) => !isMe(author));
}

/** Notes that the chat has been in view up to a turn. A bookmark never moves back, nor while the tab is hidden. */
export function markRead(room: string, snapshot: Snapshot, turn: number): void {
  // A room that has just been left must leave no trace.
  if (!snapshot.ready || document.hidden || !useRooms.getState().rooms[room]) return;
  const before = loadBookmark(room);
  const message = snapshot.messages[Math.max(turn, turnOf(before, snapshot)) - 1]?.id ?? "";
  const clock = snapshot.reviews.at(-1)?.clock ?? 0;
  if (message !== before?.message || clock !== before.clock) local.setItem(keyOf(room), `${clock} ${message}`);
}
