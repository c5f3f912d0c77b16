import type { StoreApi } from "zustand";

/** Resolves when a store changes to a state for which `holds` is true. */
export function until<State>(store: StoreApi<State>, holds: (state: State) => boolean): Promise<void> {
  return new Promise((resolve) => {
    const stop = store.subscribe((state) => {
      if (!holds(state)) return;
      stop();
      resolve();
    });
  });
}
