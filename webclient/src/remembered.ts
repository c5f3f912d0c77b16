import { create, type StoreApi, type UseBoundStore } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";

/** True once the browser has refused to store something. The app goes on in memory and says so. */
export const useStorageFailed = create<boolean>(() => false);

/** Runs a storage operation; a refusal (blocked or full) is noted, and gives undefined. */
export async function tryStorage<T>(operation: () => Promise<T>): Promise<T | undefined> {
  try {
    return await operation();
  } catch {
    useStorageFailed.setState(true);
    return undefined;
  }
}

function guarded<T>(operation: () => T): T | null {
  try {
    return operation();
  } catch {
    useStorageFailed.setState(true);
    return null;
  }
}

/** localStorage that never throws. */
export const local = {
  getItem: (key: string): string | null => guarded(() => localStorage.getItem(key)),
  setItem: (key: string, value: string): void => void guarded(() => localStorage.setItem(key, value)),
  removeItem: (key: string): void => void guarded(() => localStorage.removeItem(key)),
};

/** A small store that outlives the page and follows what other tabs write to it. */
export function rememberedStore<T extends object>(name: string, initial: T): UseBoundStore<StoreApi<T>> {
  const store = create<T>()(persist(() => initial, { name, version: 1, storage: createJSONStorage(() => local) }));
  addEventListener("storage", (event) => {
    if (event.key === name) void store.persist.rehydrate();
  });
  return store;
}
