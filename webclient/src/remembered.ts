import { create, type StoreApi, type UseBoundStore } from "zustand";
import { createJSONStorage, persist, type PersistStorage } from "zustand/middleware";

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

/** localStorage that never throws. What belongs to one room has a key that starts `synapse.KIND.ROOM`. */
export const local = {
  getItem: (key: string): string | null => guarded(() => localStorage.getItem(key)),
  /** Says whether the value was stored. */
  setItem: (key: string, value: string): boolean => guarded(() => localStorage.setItem(key, value)) !== null,
  keys: (): string[] => guarded(() => Object.keys(localStorage)) ?? [],
  removeItem: (key: string): void => void guarded(() => localStorage.removeItem(key)),
};

/** Wraps `local` for zustand's `persist`. */
export const jsonStorage = <T>(): PersistStorage<T> | undefined => createJSONStorage<T>(() => local);

/** A small store that outlives the page and follows what other tabs write to it. */
export function rememberedStore<T extends object>(name: string, initial: T): UseBoundStore<StoreApi<T>> {
  const store = create<T>()(persist(() => initial, { name, version: 1, storage: jsonStorage<T>() }));
  store.setState({}); // This stores the defaults, and so shows at once whether storage works.
  addEventListener("storage", (event) => {
    if (event.key === name) void store.persist.rehydrate();
  });
  return store;
}
