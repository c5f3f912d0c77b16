import { pack, type RoomView } from "../core";
import type { RoomDocument } from "./document";
import { DocumentStorage } from "./storage";

// A head start is a plain copy of a long room's entries, which the view's worker folds while Automerge is still
// loading the document. It only saves time: the document is the truth.

/** With fewer new entries than this, a copy saves less time than it takes to write. */
export const WORTH_A_HEAD_START = 1000;

const storage = new DocumentStorage();

/** It is under the room's key, so that erasing the document erases it too. The heads that it was made at follow. */
const keyOf = (room: string): string[] => [room, "head-start"];

/** Gives the view the room's head start, if there is one, and returns the heads that it reaches. */
export async function feedHeadStart(room: string, view: RoomView): Promise<string[] | undefined> {
  const [stored] = await storage.loadRange(keyOf(room));
  if (!stored?.data) return undefined;
  void view.add(stored.data as Uint8Array<ArrayBuffer>);
  return stored.key.slice(keyOf(room).length);
}

export function saveHeadStart(room: string, document: RoomDocument): void {
  // IndexedDB runs these in order. It would store the array's whole buffer.
  void storage.removeRange(keyOf(room));
  void storage.save([...keyOf(room), ...document.heads()], pack(document.entries()).slice());
}
