import { useMemo } from "react";
import { useStore } from "zustand";
import type { Message } from "../core";
import { useRoom, useView } from "../room/useRoom";
import { useSession } from "../room/useSession";

interface Rows {
  /** The room's messages, and then those that are queued. */
  rows: readonly Message[];
  /** A row keeps its key when its message leaves the queue, so it is neither drawn nor read out twice. */
  keyOf: (message: Message) => string;
}

export function useRows(messages: readonly Message[]): Rows {
  const { me } = useRoom();
  const { store, origins } = useSession().queue;
  const queued = useStore(store);
  const messageById = useView((snapshot) => snapshot.messageById);
  const rows = useMemo(() => {
    if (queued.length === 0) return messages;
    const shown = new Set([...origins].flatMap(([message, origin]) => (messageById.has(message) ? origin : [])));
    const waiting = queued.filter(({ id }) => !shown.has(id));
    return messages.concat(waiting.map((message): Message => ({ ...message, author: me, turn: 0, state: "unread" })));
  }, [messages, messageById, queued, origins, me]);
  return { rows, keyOf: ({ id }) => origins.get(id) ?? id };
}
