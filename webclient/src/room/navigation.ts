import { createStore, type StoreApi } from "zustand";
import type { Room, Selection, Tab } from "./useRoom";

export interface Place {
  /** What a phone shows. A wide screen always shows the chat, beside `panel`. */
  tab: Tab;
  panel: Exclude<Tab, "chat">;
  /** Which picture of the argument was used last. */
  picture: "graph" | "outline";
  /** The message to scroll to. It is a new object for each request. */
  jump?: { message: string };
}

export type Navigation = Pick<
  Room,
  "selection" | "select" | "jumpToMessage" | "showPicture" | "showItem" | "showTab"
> & {
  place: StoreApi<Place>;
};

/** Where a person is looking in a room, and the ways to send them elsewhere. */
export function createNavigation(phone: boolean): Navigation {
  const first = phone ? "outline" : "graph";
  const place = createStore<Place>(() => ({ tab: "chat", panel: first, picture: first }));
  const selection = createStore<Selection>(() => ({}));
  const select = (next: Selection): void => selection.setState(next, true);
  const showPicture = (): void => showTab(place.getState().picture);

  function showTab(tab: Tab): void {
    place.setState({ tab });
    if (tab !== "chat") place.setState({ panel: tab });
    if (tab === "graph" || tab === "outline") place.setState({ picture: tab });
  }

  return {
    place,
    selection,
    select,
    showTab,
    showPicture,
    jumpToMessage: (message) => place.setState({ tab: "chat", jump: { message } }),
    showItem: (item) => {
      showPicture();
      select({ item });
    },
  };
}
