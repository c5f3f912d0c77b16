import { useCallback, useMemo, useState } from "react";
import { useStore } from "zustand";
import type { Message } from "../core";
import { useRoom, useView } from "../room/useRoom";
import { useSession } from "../room/useSession";
import { sentFrom } from "../sync/queue";

interface Rows {
  /** The room's messages, and then those that are queued. */
  rows: readonly Message[];
  /** A row keeps its key when its message leaves the queue, so it is neither drawn nor read out twice. */
  keyOf: (message: Message) => string;
  /** True for the first rows of the loaded room, which have the history above those that were shown before. */
  historyArrived: boolean;
}

export function useRows(messages: readonly Message[]): Rows {
  const { me } = useRoom();
  const { store, origins } = useSession().queue;
  const queued = useStore(store);
  const rows = useMemo(() => {
    const waiting = queued.filter((one) => !sentFrom(one, me, messages));
    if (waiting.length === 0) return messages;
    return messages.concat(waiting.map((message): Message => ({ ...message, author: me, turn: 0, state: "unread" })));
  }, [messages, queued, me]);
  const keyOf = useCallback(({ id }: Message) => origins.get(id) ?? id, [origins]);
  const ready = useView((snapshot) => snapshot.ready);
  const [last, setLast] = useState({ rows, ready, historyArrived: false });
  if (last.rows !== rows) setLast({ rows, ready, historyArrived: ready && !last.ready });
  return { rows, keyOf, historyArrived: last.historyArrived };
}
