import { useCallback, useState } from "react";
import type { Message } from "../core";
import { useRoom, useView } from "../room/useRoom";

interface Inserted {
  /** The ids of those that have not been in view yet. */
  unseen: string[];
  markSeen: (message: string) => void;
}

/** Notes other people's messages that arrive in the middle of the chat, as one that was written offline does. */
export function useInserted(messages: readonly Message[]): Inserted {
  const { me } = useRoom();
  const [before, setBefore] = useState(messages);
  const ready = useView((snapshot) => snapshot.ready);
  const [wasReady, setWasReady] = useState(ready);
  const [unseen, setUnseen] = useState<string[]>([]);
  /** Where the message that was last is now. It has moved down by one for each that was inserted. */
  const end = useView((snapshot) => snapshot.messageById.get(before.at(-1)?.id ?? "")?.turn ?? 0);
  if (before !== messages) {
    setBefore(messages);
    setWasReady(ready);
    if (wasReady && end > before.length) {
      const known = new Set(before.map(({ id }) => id));
      const inserted = messages.slice(0, end).filter(({ id, author }) => !known.has(id) && author !== me);
      setUnseen([...unseen, ...inserted.map(({ id }) => id)]);
    }
  }
  const markSeen = useCallback((message: string) => setUnseen((ids) => ids.filter((id) => id !== message)), []);
  return { unseen, markSeen };
}
