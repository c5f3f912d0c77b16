import type { StoreApi } from "zustand";
import type { Draft } from "../chat/draft";
import type { Snapshot } from "../core";
import { loadPlaces, savePlaces } from "../graph/savedPlaces";

/** A shorter text, such as "yes", could be in a draft by chance. */
const SHORTEST_QUOTE = 8;

/** Removes what a redaction leaves outside the room's copy. `before` and `after` are the view on each side of it. */
export function dropTraces(room: string, draft: StoreApi<Draft>, before: Snapshot, after: Snapshot): void {
  for (const { id, text } of before.messages) {
    if (text.length >= SHORTEST_QUOTE && after.messageById.get(id)?.redacted)
      draft.setState((typed) => ({ text: typed.text.replaceAll(text, "") }));
  }
  // A card's id is made from its words, so it would confirm a guess at them.
  savePlaces(room, new Map([...loadPlaces(room)].filter(([id]) => after.nodes.has(id))));
}
