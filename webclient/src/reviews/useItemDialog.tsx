import { useCallback, useState, type ReactNode } from "react";
import type { GraphNode, Snapshot, Task } from "../core";
import { useRoom, useView } from "../room/useRoom";
import { type DialogName, ItemDialog } from "./dialogs";

export type OpenDialog = (name: DialogName, item: string) => void;

export function nodeOrTask({ nodes, notes }: Snapshot, id: string): GraphNode | Task | undefined {
  return nodes.get(id) ?? notes.actions.find((task) => task.id === id);
}

/**
 * Gives the open dialog, to draw, and the way to open one. A whole panel holds it, so that what is typed in it
 * outlives the line that it was opened from.
 */
export function useItemDialog(): [dialog: ReactNode, open: OpenDialog] {
  const { view } = useRoom();
  const [opened, setOpened] = useState<{ name: DialogName; item: GraphNode | Task }>();
  const present = useView((snapshot) => opened && nodeOrTask(snapshot, opened.item.id));
  const open = useCallback<OpenDialog>(
    (name, id) => {
      const item = nodeOrTask(view.getSnapshot(), id);
      setOpened(item && { name, item });
    },
    [view],
  );
  const close = (): void => setOpened(undefined);
  return [opened && <ItemDialog name={opened.name} item={present ?? opened.item} onClose={close} />, open];
}
