import { createContext, use, useSyncExternalStore } from "react";
import { type StoreApi, useStore } from "zustand";
import type { Role } from "../api";
import type { ReviewAction, RoomView, Snapshot } from "../core";

export type Tab = "chat" | "graph" | "outline" | "inbox" | "record";

/** A pointer in graph coordinates. Dragging is private, so it also gives its offset from the nearest item. */
export interface Cursor {
  x: number;
  y: number;
  near?: { item: string; dx: number; dy: number };
}

export interface PeerCursor {
  /** Each tab is a peer of its own. */
  peer: string;
  member: string;
  name: string;
  cursor: Cursor;
}

/** An item, whose details are shown, or a message, whose items are highlighted. */
export interface Selection {
  item?: string;
  message?: string;
}

/** What the panels of a room share. It changes only with the person's role: what moves has a hook of its own. */
export interface Room {
  id: string;
  /** The member id that this browser signs for. See `useIsMe` too. */
  me: string;
  role: Role;
  view: RoomView;
  /** Writes a review, and resolves with its id once it is in the view. It is kept until the server has it. */
  review: (action: ReviewAction) => Promise<string>;
  selection: StoreApi<Selection>;
  select: (selection: Selection) => void;
  /** Brings the chat forward and scrolls to a message. */
  jumpToMessage: (message: string) => void;
  /** Brings the graph or the outline forward, whichever was used last. */
  showPicture: () => void;
  /** Selects an item and calls `showPicture`. */
  showItem: (item: string) => void;
  showTab: (tab: Tab) => void;
  cursors: StoreApi<PeerCursor[]>;
  /** It may be called on every move of the pointer. Pass null when the pointer leaves the graph. */
  moveCursor: (cursor: Cursor | null) => void;
  /** The heads, in hex, of the document whose entries the view has been given. */
  heads: () => string[];
  /** The whole document, as a `.automerge` file. */
  save: () => Promise<Uint8Array>;
}

export const RoomContext = createContext<Room | null>(null);

export function useRoom(): Room {
  const room = use(RoomContext);
  if (!room) throw new Error("useRoom needs a RoomContext");
  return room;
}

/** A part of the view. `pick` must return something that the snapshot holds, or a primitive. */
export function useView<T>(pick: (snapshot: Snapshot) => T): T {
  const { view } = useRoom();
  return useSyncExternalStore(view.subscribe, () => pick(view.getSnapshot()));
}

export function useSelection(): Selection {
  return useStore(useRoom().selection);
}

/** Other people's pointers. */
export function useCursors(): PeerCursor[] {
  return useStore(useRoom().cursors);
}
