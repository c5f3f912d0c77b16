import { useMemo } from "react";
import { itemsOf } from "../core";
import { useSelection, useView } from "../room/useRoom";

/** The selected item, or the nodes that came from the selected message. */
export function useMarked(): ReadonlySet<string> {
  const { item, message } = useSelection();
  const snapshot = useView((snapshot) => (message === undefined ? undefined : snapshot));
  return useMemo(() => {
    if (item !== undefined) return new Set([item]);
    return new Set(snapshot && message !== undefined ? itemsOf(snapshot, message) : []);
  }, [item, message, snapshot]);
}
