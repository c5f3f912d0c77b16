import { useMemo } from "react";
import { itemsOf } from "../core";
import { useRoom, useSelection, useView } from "../room/useRoom";

/** The selected item, or the items that came from the selected message. */
export function useMarked(): ReadonlySet<string> {
  const { view } = useRoom();
  const { item, message } = useSelection();
  const nodes = useView((snapshot) => (message === undefined ? undefined : snapshot.nodes));
  return useMemo(() => {
    if (item !== undefined) return new Set([item]);
    const items = message === undefined ? [] : itemsOf(view.getSnapshot(), message);
    // A first message is also the source of its author's Person node, which is not something they said.
    return new Set(items.filter((id) => nodes?.get(id)?.type !== "Person"));
  }, [view, item, message, nodes]);
}
