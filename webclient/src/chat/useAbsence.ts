import { useEffect, useMemo, useState } from "react";
import { useIsMe } from "../people/members";
import { useRoom, useView } from "../room/useRoom";
import { type Bookmark, loadBookmark, markRead, unreadAfter } from "./bookmark";

/** What the reader missed before they came back to the room, or to its tab. It ends when they write. */
export interface Absence {
  bookmark: Bookmark;
  returnedAt: number;
  /** The id of the first unread message. */
  first: string;
  count: number;
}

export function useAbsence(): Absence | undefined {
  const { id, view } = useRoom();
  const isMe = useIsMe();
  const [{ bookmark, returnedAt }, setReturn] = useState(() => ({
    bookmark: loadBookmark(id),
    returnedAt: Date.now(),
  }));
  useEffect(() => {
    const changed = (): void => {
      if (!document.hidden) setReturn({ bookmark: loadBookmark(id), returnedAt: Date.now() });
    };
    document.addEventListener("visibilitychange", changed);
    return () => document.removeEventListener("visibilitychange", changed);
  }, [id]);
  // This also gives a room its first bookmark, while it is still empty.
  const reviews = useView((snapshot) => snapshot.reviews);
  useEffect(() => markRead(id, view.getSnapshot(), 0), [id, view, reviews]);

  // The device's own copy shows first, so what was missed arrives after the return. Its time tells it from live talk.
  const messages = useView((snapshot) => snapshot.messages);
  const missed = useMemo(() => {
    const hasAnswered = (messages.findLast(({ author }) => isMe(author))?.sentAt ?? 0) >= returnedAt;
    const unread = hasAnswered || !view.getSnapshot().ready ? [] : unreadAfter(bookmark, view.getSnapshot(), isMe);
    return unread.filter(({ sentAt }) => sentAt < returnedAt);
  }, [bookmark, view, messages, isMe, returnedAt]);
  const [first, count] = [missed[0]?.id, missed.length];
  return useMemo(
    () => (bookmark && first ? { bookmark, returnedAt, first, count } : undefined),
    [bookmark, returnedAt, first, count],
  );
}
