import { useEffect } from "react";
import { useRoom, useView } from "./useRoom";

/** Shows the decision or action that the address names with `?item=`, once the view has it, and then forgets it. */
export function useAskedItem(): void {
  const { showItem, jumpToMessage } = useRoom();
  const item = new URLSearchParams(location.search).get("item") ?? "";
  const isNode = useView(({ nodes }) => nodes.has(item));
  const message = useView(({ notes }) => item && notes.actions.find(({ id }) => id === item)?.sources[0]?.message);
  useEffect(() => {
    if (isNode) showItem(item);
    else if (message) jumpToMessage(message);
    else return;
    history.replaceState(null, "", location.pathname);
  }, [item, isNode, message, showItem, jumpToMessage]);
}
