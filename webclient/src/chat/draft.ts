import { useMemo } from "react";
import { createStore, type StoreApi } from "zustand";
import { persist } from "zustand/middleware";
import { jsonStorage } from "../remembered";

export interface Draft {
  text: string;
  replyTo?: string;
}

/** What is in a room's composer. It outlives a reload; tabs that are open together each keep their own. */
export function useDraft(room: string): StoreApi<Draft> {
  return useMemo(() => {
    const storage = jsonStorage<Draft>();
    return createStore<Draft>()(
      persist((): Draft => ({ text: "" }), { name: `synapse.draft.${room}`, version: 1, storage }),
    );
  }, [room]);
}
