import type { Role } from "./api";
import { local, rememberedStore } from "./remembered";
import { eraseDocument } from "./sync/storage";

/** Why the server does not let this browser into a room. A `missing` room is one that it has never heard of. */
export type Ending = "revoked" | "deleted" | "missing";

/** What this browser remembers of a room, beside its document. */
export interface KnownRoom {
  title?: string;
  /** A title given in this browser that the server's list of rooms does not have yet. */
  unlistedTitle?: string;
  /** The strongest token of a link that the server has accepted, and what it allows. */
  token?: string;
  role?: Role;
  /** The token of a link that has just been opened, which the server has yet to check. */
  offered?: string;
  /** An owner token that this browser has asked the server to adopt, while the answer has not come. */
  renewal?: string;
  /** True if the person has chosen to use the server key in this room. */
  byKey?: boolean;
  ended?: Ending;
  /** True if the room was entered as someone else, so that it stays out of the present person's list of rooms. */
  unshared?: boolean;
  /** Whether the room was in the team's log, and announced by webhooks, when the server was last asked. */
  listed?: boolean;
  announced?: boolean;
  /** When the person last had the room open. It is unset until they join. */
  visitedAt?: number;
}

export const useRooms = rememberedStore<{ rooms: Partial<Record<string, KnownRoom>> }>("synapse.rooms", { rooms: {} });

export function rememberRoom(id: string, change: KnownRoom): void {
  useRooms.setState(({ rooms }) => ({ rooms: { ...rooms, [id]: { ...rooms[id], ...change } } }));
}

/** Removes every trace of a room from this browser. */
export async function forgetRoom(id: string): Promise<void> {
  useRooms.setState(({ rooms }) => ({
    rooms: Object.fromEntries(Object.entries(rooms).filter(([key]) => key !== id)),
  }));
  for (const key of local.keys()) if (key.split(".")[2] === id) local.removeItem(key);
  await eraseDocument(id);
}
