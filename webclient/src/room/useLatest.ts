import { useEffect, useState } from "react";
import type { Latest } from "../core";
import { useRooms } from "../rooms";
import { loadLatest } from "../sync/latest";

/** The room starts to load after this long, even if its latest messages have not come. */
const LONGEST_WAIT_MS = 500;

interface Early {
  latest?: Latest;
  /** Resolves once the latest messages have had their chance to be drawn. Loading the room would hold them up. */
  shown: Promise<void>;
  /** Call this once the room has loaded. From then on they could only be out of date. */
  dropLatest: () => void;
}

/** Fetches a room's latest messages, once. Without them the room only shows later. */
export function useLatest(id: string, token: string | undefined): Early {
  const [{ found, shown }] = useState(() => {
    const found = loadLatest(id, token, !!useRooms.getState().rooms[id]?.visitedAt).catch(() => undefined);
    const shown = new Promise<void>((resolve) => {
      setTimeout(resolve, LONGEST_WAIT_MS);
      void found.then((latest) => (latest ? requestAnimationFrame(() => setTimeout(resolve)) : resolve()));
    });
    return { found, shown };
  });
  const [latest, setLatest] = useState<Latest>();
  useEffect(() => void found.then(setLatest), [found]);
  return { latest, shown, dropLatest: () => setLatest(undefined) };
}
