import { createContext } from "react";
import { createStore, type StoreApi } from "zustand";
import { persist } from "zustand/middleware";
import { jsonStorage } from "../remembered";

export interface Draft {
  text: string;
  replyTo?: string;
}

const empty = (): Draft => ({ text: "" });

/** What is in a room's composer. It outlives a reload; tabs that are open together each keep their own. */
export function createDraft(room: string): StoreApi<Draft> {
  return createStore<Draft>()(persist(empty, { name: `synapse.draft.${room}`, version: 1, storage: jsonStorage() }));
}

/** Held above the room's screen, so that the draft outlives a fresh copy of the room even where nothing can be stored. */
export const DraftContext = createContext(createStore(empty));
