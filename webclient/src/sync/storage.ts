import type { Chunk, StorageAdapterInterface, StorageKey } from "@automerge/automerge-repo/slim";
import { type IDBPDatabase, openDB } from "idb";
import { nanoid } from "nanoid";
import { tryStorage } from "../remembered";

const STORE = "chunks";
const OPEN_TIMEOUT_MS = 10_000;
const THIS_TAB = nanoid();

type Database = IDBPDatabase<{ [STORE]: { key: StorageKey; value: Chunk } }>;

let opened: Promise<Database | undefined> | undefined;

function database(): Promise<Database | undefined> {
  opened ??= tryStorage(
    () =>
      new Promise<Database>((resolve, reject) => {
        // The repo does not connect until storage has answered, and a browser may never answer.
        setTimeout(() => reject(new Error("IndexedDB did not open")), OPEN_TIMEOUT_MS);
        openDB<{ [STORE]: { key: StorageKey; value: Chunk } }>("synapse", 1, {
          upgrade: (db) => db.createObjectStore(STORE, { keyPath: "key" }),
        }).then(resolve, reject);
      }),
  );
  return opened;
}

/**
 * Runs an operation, and gives undefined if storage refuses it. A browser may close the connection, as iOS does
 * in a background tab, so an operation that fails is tried once more on a new one.
 */
async function attempt<T>(operation: (db: Database) => Promise<T>): Promise<T | undefined> {
  const first = database();
  const db = await first;
  try {
    return db && (await operation(db));
  } catch {
    db?.close();
    if (opened === first) opened = undefined;
    const reopened = await database();
    return reopened && tryStorage(() => operation(reopened));
  }
}

let askedToPersist = false;

/** Asks the browser, once for each page load, not to evict this site's storage. Plain HTTP has no way to ask. */
export function askToPersist(): void {
  if (!askedToPersist) navigator.storage?.persist().catch(() => undefined);
  askedToPersist = true;
}

const under = (prefix: StorageKey): IDBKeyRange => IDBKeyRange.bound(prefix, [...prefix, "\uffff"]);

/** Whether anything is stored under a room's id. */
export async function hasDocument(id: string): Promise<boolean> {
  return (await attempt((db) => db.getKey(STORE, under([id])))) !== undefined;
}

/** Erases all that is stored under a room's id. `instead` is stored in the same transaction. */
export async function eraseDocument(id: string, instead?: Chunk): Promise<void> {
  await attempt((db) => {
    const { store, done } = db.transaction(STORE, "readwrite");
    return Promise.all([store.delete(under([id])), instead && store.put(instead), done]);
  });
}

/**
 * Takes or renews this tab's lease on a key, and says whether it has it. Unlike localStorage, a transaction settles
 * which of two tabs came first, and unlike Web Locks it works over plain HTTP. Without storage every tab has the lease.
 */
export async function takeLease(key: StorageKey, forMs: number): Promise<boolean> {
  const taken = await attempt(async (db) => {
    const { store } = db.transaction(STORE, "readwrite");
    const [tab, takenAt] = new TextDecoder().decode((await store.get(key))?.data).split(" ");
    // The clock may have been put back since.
    if (tab !== THIS_TAB && Math.abs(Date.now() - Number(takenAt)) < forMs) return false;
    await store.put({ key, data: new TextEncoder().encode(`${THIS_TAB} ${Date.now()}`) });
    return true;
  });
  return taken ?? true;
}

/**
 * IndexedDB for automerge-repo, which never fails: blocked or full storage is reported and sync goes on.
 * (The stock adapter waits for ever on a full disk, which aborts a transaction without an error event,
 * and a repo whose storage rejects never connects.)
 */
export class DocumentStorage implements StorageAdapterInterface {
  #writing = true;

  /** Ignores all later writes, so that a throttled save cannot bring back an erased document. */
  close(): void {
    this.#writing = false;
  }

  async load(key: StorageKey): Promise<Uint8Array | undefined> {
    return (await attempt((db) => db.get(STORE, key)))?.data;
  }

  async loadRange(prefix: StorageKey): Promise<Chunk[]> {
    return (await attempt((db) => db.getAll(STORE, under(prefix)))) ?? [];
  }

  async save(key: StorageKey, data: Uint8Array): Promise<void> {
    // After a failed snapshot the repo would go on to remove the chunks that it was to replace.
    if (this.#writing && !(await attempt((db) => db.put(STORE, { key, data })))) this.close();
  }

  async remove(key: StorageKey): Promise<void> {
    if (this.#writing) await attempt((db) => db.delete(STORE, key));
  }

  async removeRange(prefix: StorageKey): Promise<void> {
    if (this.#writing) await attempt((db) => db.delete(STORE, under(prefix)));
  }
}
